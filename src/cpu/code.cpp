#include "cpu/code.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/float_mode.hpp"
#include "core/thread_pool.hpp"
#include "cpu/plugin.hpp"

namespace heddle::cpu {
namespace {

using Code = std::shared_ptr<void>;

class Function final : public core::Function {
public:
    Function(Code code, const plugin::KernelRecord& record, std::string name)
        : code_(std::move(code)), record_(record), name_(std::move(name)) {}

    const std::string& name() const override { return name_; }
    const core::FunctionLimits& limits() const override { return limits_; }
    const plugin::KernelRecord& record() const { return record_; }

private:
    Code code_;
    const plugin::KernelRecord& record_;
    std::string name_;
    core::FunctionLimits limits_{static_cast<std::uint32_t>(record_.max_block_threads), record_.static_shared_bytes};
};

class Variable final : public core::Memory {
public:
    Variable(Code code, void* start, std::uint64_t size) : code_(std::move(code)), start_(start), size_(size) {}

    std::uint64_t address() const override { return std::bit_cast<std::uint64_t>(start_); }
    std::uint64_t size() const override { return size_; }
    std::byte* host() const override { return static_cast<std::byte*>(start_); }

private:
    Code code_;
    void* start_;
    std::uint64_t size_;
};

class LoadedCode final : public core::LoadedCode {
public:
    explicit LoadedCode(const std::string& image) {
        void* loaded = nullptr;
        reply_of(
            [&](plugin::Reply into) { return plugin_functions().load(image.data(), image.size(), &loaded, into); });
        code_ = Code(loaded, plugin_functions().unload);
    }

    std::shared_ptr<core::Function> function(const std::string& symbol, const std::string& name) override {
        return std::make_shared<Function>(code_, *find<plugin::KernelRecord>(symbol + plugin::kernel_suffix), name);
    }

    std::shared_ptr<core::Memory> variable(const std::string& symbol) override {
        return std::make_shared<Variable>(code_, find<void>(symbol),
                                          *find<std::uint64_t>(symbol + plugin::size_suffix));
    }

private:
    template <class T>
    T* find(const std::string& symbol) const {
        void* address = plugin_functions().address_of(code_.get(), symbol.c_str());
        if (address == nullptr) {
            core::fail(HEDDLE_ERROR_INTERNAL, "The code that was compiled for the CPU has no {}.", symbol);
        }
        return static_cast<T*>(address);
    }

    Code code_;
};

}  // namespace

std::shared_ptr<core::LoadedCode> load_code(const std::string& image) {
    return std::make_shared<LoadedCode>(image);
}

void run_kernel(const core::Function& function, const core::LaunchShape& shape, void** parameters,
                std::uint32_t threads) {
    // Enough to even out blocks of unlike cost.
    constexpr std::uint64_t tasks_per_thread = 16;
    const std::uint64_t total = std::uint64_t{shape.grid[0]} * shape.grid[1] * shape.grid[2];
    const std::uint64_t per_task = ((total - 1) / (tasks_per_thread * threads)) + 1;
    const core::StandardFloatMode float_mode;
    try {
        core::parallel_for(((total - 1) / per_task) + 1, threads, [&](std::uint64_t task, std::uint32_t) {
            const plugin::Blocks blocks{.kernel = &static_cast<const Function&>(function).record(),
                                        .parameters = parameters,
                                        .grid = shape.grid,
                                        .block = shape.block,
                                        .shared_bytes = shape.shared_bytes,
                                        .first = task * per_task,
                                        .count = std::min(per_task, total - (task * per_task))};
            reply_of([&](plugin::Reply into) { return plugin_functions().run(&blocks, into); });
        });
    } catch (const core::Error& error) {
        core::fail(error.status(), "The kernel {} stopped on the CPU. {}", function.name(), error.what());
    }
}

}  // namespace heddle::cpu
