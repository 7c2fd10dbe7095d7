#include "cpu/backend.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/os/memory.hpp"
#include "core/thread_pool.hpp"
#include "cpu/code.hpp"
#include "cpu/compiler.hpp"
#include "cpu/model_name.hpp"
#include "cpu/queue.hpp"
#include "cpu/simd_level.hpp"
#include "cpu/topology.hpp"

namespace heddle::cpu {
namespace {

class Partition final : public core::Partition {
public:
    explicit Partition(std::span<const std::uint32_t> cpus)
        : team_(std::make_shared<core::Team>(std::vector(cpus.begin(), cpus.end()))) {}

    std::uint32_t units() const override { return static_cast<std::uint32_t>(team_->cpus().size()); }
    const core::Team* team() const override { return team_.get(); }
    std::shared_ptr<core::Queue> create_queue() override { return make_queue(units(), team_); }

private:
    std::shared_ptr<const core::Team> team_;
};

class Device final : public core::Device {
public:
    const core::DeviceInfo& info() const override { return info_; }
    std::shared_ptr<core::Queue> default_queue() override { return default_queue_; }

    std::shared_ptr<core::Queue> create_queue(std::uint32_t units) override {
        if (units > info_.units) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot make a queue of {} units: this process may use {} CPU threads.",
                       units, info_.units);
        }
        return make_queue(units == 0 ? info_.units : units);
    }

    core::Groups groups(bool /*finest*/) override {
        return {.count = std::min(info_.units, static_cast<std::uint32_t>(cpus().size())), .units_each = 1};
    }

    std::shared_ptr<core::Partition> partition(bool /*finest*/, const core::Range& range) override {
        return std::make_shared<Partition>(cpus().subspan(range.first, range.count));
    }

    void trim() override {}
    std::shared_ptr<const core::Compiler> compiler() override { return make_compiler(); }
    std::shared_ptr<core::LoadedCode> load(const std::string& image) override { return load_code(image); }

private:
    static std::span<const std::uint32_t> cpus() {
        static const auto* const in_order = new std::vector(allowed_cpus());
        return *in_order;
    }

    // The launch limits are those of every CUDA GPU, so that a launch that passes here passes there.
    core::DeviceInfo info_{
        .kind = HEDDLE_DEVICE_CPU,
        .id = "cpu",
        .name = model_name(),
        .architecture = name_of(simd_levels().front()),
        .units = core::hardware_threads(),
        .memory_bytes = core::physical_memory_bytes(),
        .max_shared_bytes = std::uint64_t{48} * 1024,
        .max_block_threads = 1024,
        .max_block = {1024, 1024, 64},
        .max_grid = {std::numeric_limits<std::int32_t>::max(), 65535, 65535},
    };
    std::shared_ptr<core::Queue> default_queue_ = make_queue(info_.units);
};

}  // namespace

core::Device& device() {
    static auto* const instance = new Device;
    return *instance;
}

}  // namespace heddle::cpu
