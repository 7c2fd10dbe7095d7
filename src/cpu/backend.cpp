#include "cpu/backend.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <limits>

#include "core/error.hpp"
#include "core/thread_pool.hpp"
#include "cpu/code.hpp"
#include "cpu/compiler.hpp"
#include "cpu/host_memory.hpp"
#include "cpu/simd_level.hpp"

namespace heddle::cpu {
namespace {

class Event final : public core::Event {
public:
    core::Device& device() const override { return cpu::device(); }
    void wait() override {}
    bool is_done() override { return true; }
    double milliseconds_since(core::Event& start) override {
        return std::chrono::duration<double, std::milli>(time_ - dynamic_cast<Event&>(start).time_).count();
    }

private:
    std::chrono::steady_clock::time_point time_ = std::chrono::steady_clock::now();
};

class Queue final : public core::Queue {
public:
    explicit Queue(std::uint32_t units) : units_(units) {}

    core::Device& device() const override { return cpu::device(); }
    std::uint32_t units() const override { return units_; }

    std::shared_ptr<core::Memory> allocate(std::uint64_t bytes, core::Residence /*residence*/) override {
        return std::make_shared<HostMemory>(bytes);
    }
    void upload(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> source) override {
        copy(source, memory.host() + offset);
    }
    void download(core::Memory& memory, std::uint64_t offset, std::span<std::byte> destination) override {
        copy({memory.host() + offset, destination.size()}, destination.data());
    }
    void download_by_wait(std::shared_ptr<core::Memory> memory, std::uint64_t offset,
                          std::span<std::byte> destination) override {
        download(*memory, offset, destination);
    }

    void copy(core::Memory& from, std::uint64_t from_offset, core::Memory& to, std::uint64_t to_offset,
              std::uint64_t bytes) override {
        copy({from.host() + from_offset, bytes}, to.host() + to_offset);
    }

    void fill(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> pattern,
              std::uint64_t count) override {
        const std::uint64_t per_piece = std::max<std::uint64_t>(1, piece_bytes / pattern.size());
        core::parallel_for((count + per_piece - 1) / per_piece, units_, [&](std::uint64_t piece, std::uint32_t) {
            std::byte* start = memory.host() + offset + (piece * per_piece * pattern.size());
            const std::uint64_t bytes = std::min(per_piece, count - (piece * per_piece)) * pattern.size();
            std::ranges::copy(pattern, start);
            for (std::uint64_t done = pattern.size(); done < bytes; done *= 2) {
                std::memcpy(start + done, start, std::min(done, bytes - done));
            }
        });
    }

    void launch(core::Function& function, const core::LaunchShape& shape, void** parameters,
                std::span<core::Memory* const> /*used*/, std::span<const core::ArraySize> sizes) override {
        run_kernel(function, shape, parameters, sizes, units_);
    }

    std::shared_ptr<core::Event> record() override { return std::make_shared<Event>(); }
    void after(core::Event& /*event*/) override {}
    void wait() override {}

private:
    static constexpr std::uint64_t piece_bytes = std::uint64_t{1} << 20;

    void copy(std::span<const std::byte> source, std::byte* destination) const {
        const std::uint64_t pieces = (source.size() + piece_bytes - 1) / piece_bytes;
        core::parallel_for(pieces, units_, [&](std::uint64_t piece, std::uint32_t) {
            const std::uint64_t first = piece * piece_bytes;
            std::memcpy(destination + first, source.data() + first, std::min(piece_bytes, source.size() - first));
        });
    }

    std::uint32_t units_;
};

std::string model_name() {
    std::ifstream facts("/proc/cpuinfo");
    for (std::string line; std::getline(facts, line);) {
        if (const auto colon = line.find(": "); line.starts_with("model name") && colon != std::string::npos) {
            return line.substr(colon + 2);
        }
    }
    return "CPU";
}

class Device final : public core::Device {
public:
    const core::DeviceInfo& info() const override { return info_; }
    std::shared_ptr<core::Queue> default_queue() override { return default_queue_; }

    std::shared_ptr<core::Queue> create_queue(std::uint32_t units) override {
        if (units > info_.units) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot make a queue of {} units: this process may use {} CPU threads.",
                       units, info_.units);
        }
        return std::make_shared<Queue>(units == 0 ? info_.units : units);
    }

    void trim() override {}
    std::shared_ptr<const core::Compiler> compiler() override { return make_compiler(); }
    std::shared_ptr<core::LoadedCode> load(const std::string& image) override { return load_code(image); }

private:
    // The launch limits are those of every CUDA GPU, so that a launch that passes here passes there.
    core::DeviceInfo info_{
        .kind = HEDDLE_DEVICE_CPU,
        .id = "cpu",
        .name = model_name(),
        .architecture = name_of(simd_levels().front()),
        .units = core::hardware_threads(),
        .memory_bytes = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)),
        .max_shared_bytes = std::uint64_t{48} * 1024,
        .max_block_threads = 1024,
        .max_block = {1024, 1024, 64},
        .max_grid = {std::numeric_limits<std::int32_t>::max(), 65535, 65535},
    };
    std::shared_ptr<core::Queue> default_queue_ = std::make_shared<Queue>(info_.units);
};

}  // namespace

core::Device& device() {
    static auto* const instance = new Device;
    return *instance;
}

}  // namespace heddle::cpu
