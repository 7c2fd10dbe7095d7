#include "cuda/backend.hpp"

#include <mutex>
#include <optional>
#include <vector>

#include "core/dealing.hpp"
#include "core/error.hpp"
#include "core/process.hpp"
#include "cuda/code.hpp"
#include "cuda/compiler.hpp"
#include "cuda/driver.hpp"
#include "cuda/foreign_memory.hpp"
#include "cuda/queue.hpp"

namespace heddle::cuda {
namespace {

class Partition final : public core::Partition {
public:
    Partition(Resources& resources, const Reach& reach) : resources_(resources), reach_(reach) {}

    std::uint32_t units() const override { return reach_.units; }
    std::shared_ptr<core::Queue> create_queue() override { return make_queue(resources_, reach_); }

private:
    Resources& resources_;
    Reach reach_;
};

class Device final : public core::Device {
public:
    Device(const Driver& driver, std::uint32_t ordinal) : driver_(driver) {
        const Api& api = driver.api;
        const auto check = [&](Result result) {
            if (result != success) {
                core::fail(HEDDLE_ERROR_NO_DEVICE, "Cannot describe gpu:{}: {}. Check that `nvidia-smi` lists it.",
                           ordinal, driver.describe(result));
            }
        };
        const auto attribute = [&](int which) {
            int value = 0;
            check(api.cuDeviceGetAttribute(&value, which, handle_));
            return static_cast<std::uint32_t>(value);
        };
        std::array<char, 256> name{};
        std::size_t memory_bytes = 0;
        check(api.cuDeviceGet(&handle_, static_cast<int>(ordinal)));
        check(api.cuDeviceGetName(name.data(), name.size() - 1, handle_));
        check(api.cuDeviceTotalMem(&memory_bytes, handle_));
        Uuid uuid{};
        check(api.cuDeviceGetUuid(&uuid, handle_));
        const auto digits = [&](std::size_t first, std::size_t count) {
            return fmt::format("{:02x}", fmt::join(std::span(uuid).subspan(first, count), ""));
        };
        info_ = {
            .kind = HEDDLE_DEVICE_GPU,
            .id = fmt::format("gpu:{}", ordinal),
            .name = name.data(),
            .architecture =
                fmt::format("sm_{}{}", attribute(device_capability_major), attribute(device_capability_minor)),
            .uuid =
                fmt::format("{}-{}-{}-{}-{}", digits(0, 4), digits(4, 2), digits(6, 2), digits(8, 2), digits(10, 6)),
            .units = attribute(device_multiprocessors),
            .memory_bytes = memory_bytes,
            .max_shared_bytes = attribute(device_max_shared_bytes),
            .max_block_threads = attribute(device_max_block_threads),
            .max_block = {attribute(device_max_block_x), attribute(device_max_block_y), attribute(device_max_block_z)},
            .max_grid = {attribute(device_max_grid_x), attribute(device_max_grid_y), attribute(device_max_grid_z)},
        };
    }

    const core::DeviceInfo& info() const override { return info_; }

    std::shared_ptr<core::Queue> default_queue() override {
        start();
        return default_queue_;
    }

    std::shared_ptr<core::Queue> create_queue(std::uint32_t units) override {
        if (units != 0 && units != info_.units) {
            return partition(false, core::deal(info_, groups(false), {&units, 1}).front())->create_queue();
        }
        Resources& resources = start();
        return make_queue(resources, resources.context.whole_device());
    }

    core::Groups groups(bool finest) override { return start().green_contexts.groups(finest); }

    std::shared_ptr<core::Partition> partition(bool finest, const core::Range& range) override {
        Resources& resources = start();
        return std::make_shared<Partition>(resources, resources.green_contexts.reach_of(finest, range));
    }

    std::shared_ptr<core::Queue> wrap(void* stream) override {
        return wrap_stream(start(), static_cast<StreamHandle>(stream));
    }

    std::shared_ptr<core::Memory> wrap_memory(std::uint64_t address, std::uint64_t bytes) override {
        return foreign_memory(start().context, address, bytes);
    }

    void trim() override {
        require_usable();
        if (context() != nullptr) {
            Resources& resources = start();
            const Context::Scope scope(resources.context);
            resources.device_memory.free_idle();
            resources.host_memory.free_idle();
        }
    }

    bool has_yet_to_start() const override { return !has_started_; }

    std::shared_ptr<const core::Compiler> compiler() override {
        require_usable();
        const std::scoped_lock lock(compiler_mutex_);
        if (!compiler_) {
            compiler_ = compiler_for(info_.architecture, driver_.report.version);
        }
        return compiler_;
    }

    std::shared_ptr<core::LoadedCode> load(const std::string& image) override {
        return std::make_shared<Code>(start().context, image);
    }

    /// Null until the device has started.
    const Context* context() const { return has_started_ ? &resources_->context : nullptr; }

    void require_usable() const {
        if (generation_ != core::fork_generation()) {
            refuse_forked_child();
        }
        if (const Context* running = context()) {
            running->require_usable();
        }
    }

private:
    /// A start that fails, as on a GPU whose memory is full, is tried again by the next call. What it made stays, since
    /// the trace may know of it.
    Resources& start() {
        require_usable();
        if (!has_started_) {
            const std::scoped_lock lock(start_mutex_);
            if (!resources_) {
                resources_.emplace(driver_, *this, handle_);
            }
            if (!has_started_) {
                default_queue_ = make_queue(*resources_, resources_->context.whole_device());
                has_started_ = true;
            }
        }
        return *resources_;
    }

    const Driver& driver_;
    int handle_ = 0;
    core::DeviceInfo info_;
    std::uint32_t generation_ = core::fork_generation();

    std::mutex start_mutex_;
    std::optional<Resources> resources_;
    std::shared_ptr<core::Queue> default_queue_;
    std::atomic<bool> has_started_ = false;

    std::mutex compiler_mutex_;
    std::shared_ptr<const core::Compiler> compiler_;
};

/// The driver and its GPUs, each made at first use.
class Platform {
public:
    std::uint32_t version() {
        const std::scoped_lock lock(mutex_);
        return opened().report.version;
    }

    const Driver& started() {
        const std::scoped_lock lock(mutex_);
        if (!has_started_) {
            opened().start();
            devices_.resize(driver_->device_count);
            has_started_ = true;
        }
        return *driver_;
    }

    /// `ordinal` is below the started driver's count.
    Device& device(std::uint32_t ordinal) {
        const std::scoped_lock lock(mutex_);
        if (!devices_[ordinal]) {
            devices_[ordinal] = std::make_unique<Device>(*driver_, ordinal);
        }
        return *devices_[ordinal];
    }

    /// Null until GPU 0 has started.
    const Context* first_context() {
        if (!has_started_) {
            return nullptr;  // And does not wait for a thread that is starting the driver.
        }
        const std::scoped_lock lock(mutex_);
        return devices_.empty() || !devices_.front() ? nullptr : devices_.front()->context();
    }

private:
    Driver& opened() { return driver_ ? *driver_ : driver_.emplace(Driver::open()); }

    std::mutex mutex_;
    std::optional<Driver> driver_;
    std::atomic<bool> has_started_ = false;
    std::vector<std::unique_ptr<Device>> devices_;
};

core::PerProcess<Platform> platform;

}  // namespace

std::uint32_t device_count() {
    return platform.get().started().device_count;
}

core::Device& device(std::uint32_t ordinal) {
    const Driver& driver = platform.get().started();
    const DriverReport& report = driver.report;
    if (!report.usable) {
        const std::string tried =
            report.path.empty() ? fmt::format(" Tried {}.", fmt::join(report.tried, ", and ")) : "";
        core::fail(HEDDLE_ERROR_NO_DEVICE, "{}{} {}", report.problem, tried, report.remedy);
    }
    if (ordinal >= driver.device_count) {
        core::fail(HEDDLE_ERROR_NO_DEVICE, "There is no gpu:{}: the last GPU is gpu:{}. `heddle devices` lists them.",
                   ordinal, driver.device_count - 1);
    }
    Device& found = platform.get().device(ordinal);
    found.require_usable();
    return found;
}

bool is_warm() {
    const Context* context = platform.get().first_context();
    return context != nullptr && context->fault() == nullptr;
}

std::uint32_t driver_version() {
    return platform.get().version();
}

DriverReport driver_report() {
    DriverReport report = platform.get().started().report;
    if (const Context* context = platform.get().first_context(); context != nullptr && context->fault() != nullptr) {
        report.usable = false;
        report.problem = *context->fault();
        report.remedy = fault_remedy;
    }
    return report;
}

}  // namespace heddle::cuda
