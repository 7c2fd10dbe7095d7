#include "cpu/code.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <utility>

#include "core/float_mode.hpp"
#include "core/thread_pool.hpp"
#include "cpu/host_memory.hpp"
#include "cpu/plugin.hpp"
#include "cpu/task_homes.hpp"
#include "cpu/variants.hpp"

namespace heddle::cpu {
namespace {

class Function final : public core::Function {
public:
    Function(std::shared_ptr<const LoadedImage> image, const plugin::Image::Kernel& kernel, std::string name)
        : variants_(std::move(image), kernel),
          name_(std::move(name)),
          limits_{kernel.max_block_threads, kernel.static_shared_bytes},
          is_checked_(kernel.is_checked) {}

    const std::string& name() const override { return name_; }
    const core::FunctionLimits& limits() const override { return limits_; }
    /// A checked launch that stops leaves the caller's arrays as they were.
    bool works_in_place() const override { return !is_checked_; }
    void prepare(const core::LaunchShape& shape) override { variant_for(shape.block); }
    bool is_checked() const { return is_checked_; }
    const plugin::KernelRecord& variant_for(const plugin::Extent& block) const { return variants_.find(block); }

    /// Whether its latest launch was so short that handing out many tasks would be much of its time.
    mutable std::atomic<bool> was_brief = false;

private:
    mutable Variants variants_;
    std::string name_;
    core::FunctionLimits limits_;
    bool is_checked_;
};

class Variable final : public core::Memory {
public:
    Variable(std::shared_ptr<const LoadedImage> image, void* start, std::uint64_t size)
        : image_(std::move(image)), start_(start), size_(size) {}

    std::uint64_t address() const override { return std::bit_cast<std::uint64_t>(start_); }
    std::uint64_t size() const override { return size_; }
    std::byte* host() const override { return static_cast<std::byte*>(start_); }

private:
    std::shared_ptr<const LoadedImage> image_;
    void* start_;
    std::uint64_t size_;
};

class LoadedCode final : public core::LoadedCode {
public:
    explicit LoadedCode(const std::string& image) : image_(std::make_shared<const LoadedImage>(image)) {}

    std::shared_ptr<core::Function> function(const std::string& symbol, const std::string& name) override {
        return std::make_shared<Function>(
            image_, *std::ranges::find(image_->image.kernels, symbol, &plugin::Image::Kernel::symbol), name);
    }

    std::shared_ptr<core::Memory> variable(const std::string& symbol) override {
        const Object& variables = *image_->variables;
        return std::make_shared<Variable>(
            image_, variables.address_of(symbol),
            *static_cast<const std::uint64_t*>(variables.address_of(symbol + plugin::size_suffix)));
    }

private:
    std::shared_ptr<const LoadedImage> image_;
};

std::span<const std::byte> find_buffer(const std::byte* address) {
    return live_buffers.find(address);
}

/// Keeps the failure of the lowest block, so that the message does not depend on which thread was quickest.
class FirstFailure {
public:
    void note(std::uint64_t block, const core::Error& error) {
        const std::scoped_lock lock(mutex_);
        if (block < block_) {
            error_ = error;
            block_ = block;
        }
    }

    bool lies_before(std::uint64_t block) const { return block_.load(std::memory_order_relaxed) < block; }
    const std::optional<core::Error>& error() const { return error_; }

private:
    std::mutex mutex_;
    std::optional<core::Error> error_;
    std::atomic<std::uint64_t> block_ = UINT64_MAX;
};

}  // namespace

std::shared_ptr<core::LoadedCode> load_code(const std::string& image) {
    return std::make_shared<LoadedCode>(image);
}

void run_kernel(const core::Function& function, const core::LaunchShape& shape, void** parameters,
                std::span<const core::ArraySize> sizes, std::uint32_t threads) {
    const auto& kernel = static_cast<const Function&>(function);
    // Many even out blocks of unlike cost.
    const std::uint64_t tasks_per_thread = kernel.was_brief.load(std::memory_order_relaxed) ? 1 : 16;
    const std::uint64_t total = std::uint64_t{shape.grid[0]} * shape.grid[1] * shape.grid[2];
    const std::uint64_t per_task = ((total - 1) / (tasks_per_thread * threads)) + 1;
    const core::StandardFloatMode float_mode;
    const plugin::KernelRecord& variant = kernel.variant_for(shape.block);
    FirstFailure failure;
    const std::uint64_t tasks = ((total - 1) / per_task) + 1;
    TaskHomes homes(tasks, threads);
    const auto run_task = [&](std::uint64_t, std::uint32_t) {
        const std::uint64_t task = homes.take();
        if (failure.lies_before(task * per_task)) {
            return;
        }
        const plugin::Blocks blocks{.kernel = &variant,
                                    .parameters = parameters,
                                    .grid = shape.grid,
                                    .block = shape.block,
                                    .shared_bytes = shape.shared_bytes,
                                    .first = task * per_task,
                                    .count = std::min(per_task, total - (task * per_task)),
                                    .is_checked = kernel.is_checked(),
                                    .sizes = sizes,
                                    .find_buffer = find_buffer};
        try {
            reply_of([&](plugin::Reply into) { return plugin_functions().run(&blocks, into); });
        } catch (const core::Error& error) {
            failure.note(blocks.first, error);
        }
    };
    const auto start = std::chrono::steady_clock::now();
    core::parallel_for(tasks, threads, std::cref(run_task));
    if (const std::optional<core::Error>& error = failure.error()) {
        core::fail(error->status(), "The kernel {} stopped on the CPU. {}", function.name(), error->what());
    }
    kernel.was_brief.store(std::chrono::steady_clock::now() - start < std::chrono::microseconds(100),
                           std::memory_order_relaxed);
}

}  // namespace heddle::cpu
