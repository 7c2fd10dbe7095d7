#include "cpu/queue.hpp"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <mutex>

#include "core/process.hpp"
#include "core/thread_pool.hpp"
#include "core/trace/trace.hpp"
#include "cpu/backend.hpp"
#include "cpu/code.hpp"
#include "cpu/host_memory.hpp"

namespace heddle::cpu {
namespace {

namespace trace = core::trace;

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

/// A lock that is free in a forked child, where its holder is gone.
class Turn {
public:
    void lock() {
        const std::uint32_t ours = core::fork_generation() + 1;
        while (holder_.exchange(ours) == ours) {
            holder_.wait(ours);
        }
    }
    void unlock() {
        holder_ = 0;
        holder_.notify_one();
    }

private:
    std::atomic<std::uint32_t> holder_ = 0;
};

class Queue final : public core::Queue {
public:
    Queue(std::uint32_t units, std::shared_ptr<const core::Team> team) : units_(units), team_(std::move(team)) {}

    core::Device& device() const override { return cpu::device(); }
    std::uint32_t units() const override { return units_; }
    const core::Team* team() const override { return team_.get(); }

    std::shared_ptr<core::Memory> allocate(std::uint64_t bytes, core::Residence /*residence*/) override {
        return std::make_shared<HostMemory>(bytes);
    }
    void upload(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> source) override {
        copy("upload", source, memory.host() + offset);
    }
    void download(core::Memory& memory, std::uint64_t offset, std::span<std::byte> destination) override {
        copy("download", {memory.host() + offset, destination.size()}, destination.data());
    }
    void download_by_wait(std::shared_ptr<core::Memory> memory, std::uint64_t offset,
                          std::span<std::byte> destination) override {
        download(*memory, offset, destination);
    }

    void copy(core::Memory& from, std::uint64_t from_offset, core::Memory& to, std::uint64_t to_offset,
              std::uint64_t bytes) override {
        copy("copy", {from.host() + from_offset, bytes}, to.host() + to_offset);
    }

    void fill(core::Memory& memory, std::uint64_t offset, std::span<const std::byte> pattern,
              std::uint64_t count) override {
        const std::scoped_lock turn(turn_);
        const core::Team::Scope scope(team());
        const trace::Span span([&] { return trace::copy_on(*this, "fill", count * pattern.size()); });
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
        const std::scoped_lock turn(turn_);
        const core::Team::Scope scope(team());
        const trace::Span span([&] {
            function.prepare(shape);  // Or the launch would seem to take as long as its compile.
            return trace::launch_on(*this, function, shape);
        });
        run_kernel(function, shape, parameters, sizes, units_);
    }

    std::shared_ptr<core::Event> record() override { return std::make_shared<Event>(); }
    void after(core::Event& /*event*/) override {}
    void wait() override {}

private:
    static constexpr std::uint64_t piece_bytes = std::uint64_t{1} << 20;

    void copy(const char* name, std::span<const std::byte> source, std::byte* destination) {
        const std::scoped_lock turn(turn_);
        const core::Team::Scope scope(team());
        const trace::Span span([&] { return trace::copy_on(*this, name, source.size()); });
        const std::uint64_t pieces = (source.size() + piece_bytes - 1) / piece_bytes;
        core::parallel_for(pieces, units_, [&](std::uint64_t piece, std::uint32_t) {
            const std::uint64_t first = piece * piece_bytes;
            std::memcpy(destination + first, source.data() + first, std::min(piece_bytes, source.size() - first));
        });
    }

    Turn turn_;  ///< The work of several threads runs one piece at a time, as on a stream.
    std::uint32_t units_;
    std::shared_ptr<const core::Team> team_;
};

}  // namespace

std::shared_ptr<core::Queue> make_queue(std::uint32_t units, std::shared_ptr<const core::Team> team) {
    return std::make_shared<Queue>(units, std::move(team));
}

}  // namespace heddle::cpu
