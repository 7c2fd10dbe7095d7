#include "cuda/code.hpp"

#include "cuda/memory.hpp"

namespace heddle::cuda {
namespace {

class Variable final : public Memory {
public:
    Variable(std::shared_ptr<Code> code, Address address, std::uint64_t size)
        : code_(std::move(code)), address_(address), size_(size) {}

    std::uint64_t address() const override { return address_; }
    std::uint64_t size() const override { return size_; }
    std::byte* host() const override { return nullptr; }
    void prepare_for(Stream& /*stream*/) override {}

private:
    std::shared_ptr<Code> code_;
    Address address_;
    std::uint64_t size_;
};

}  // namespace

Code::Code(Context& context, const std::string& image) : context_(context) {
    const Context::Scope scope(context_);
    context_.check(context_.api().cuModuleLoadData(&handle_, image.c_str()), "load compiled code");
}

Code::~Code() {
    context_.quietly([&] {
        context_.wait_for_all();
        context_.api().cuModuleUnload(handle_);
    });
}

std::shared_ptr<core::Function> Code::function(const std::string& symbol, const std::string& name) {
    const Context::Scope scope(context_);
    const Api& api = context_.api();
    const auto check = [&](Result result) { context_.check(result, "load the kernel", name); };
    FunctionHandle function = nullptr;
    int threads = 0;
    int static_bytes = 0;
    int registers = 0;
    check(api.cuModuleGetFunction(&function, handle_, symbol.c_str()));
    check(api.cuFuncGetAttribute(&threads, function_max_block_threads, function));
    check(api.cuFuncGetAttribute(&static_bytes, function_static_shared_bytes, function));
    check(api.cuFuncGetAttribute(&registers, function_registers, function));
    // A kernel gets more than 48 KiB only if it asks. A launch still takes no more than it names.
    const auto most_bytes = static_cast<int>(context_.device().info().max_shared_bytes);
    check(api.cuFuncSetAttribute(function, function_max_dynamic_shared_bytes, most_bytes - static_bytes));
    const core::FunctionLimits limits{.max_block_threads = static_cast<std::uint32_t>(threads),
                                      .static_shared_bytes = static_cast<std::uint64_t>(static_bytes),
                                      .registers = static_cast<std::uint32_t>(registers)};
    return std::make_shared<Function>(shared_from_this(), function, context_.remember(name), limits);
}

std::shared_ptr<core::Memory> Code::variable(const std::string& symbol) {
    const Context::Scope scope(context_);
    Address address = 0;
    std::size_t size = 0;
    context_.check(context_.api().cuModuleGetGlobal(&address, &size, handle_, symbol.c_str()), "find the variable",
                   symbol);
    return std::make_shared<Variable>(shared_from_this(), address, size);
}

double Function::occupancy(const core::LaunchShape& shape) const {
    constexpr std::uint32_t warp = 32;
    const std::uint32_t warps = ((shape.block[0] * shape.block[1] * shape.block[2]) + warp - 1) / warp;
    const std::uint32_t key = (shape.shared_bytes * 2 * warp) + warps;
    Occupancy known = latest_occupancy_.load(std::memory_order_relaxed);
    if (known.shape != key) {
        Context& context = code_->context();
        int blocks = 0;
        int threads = 0;
        context.check(context.api().cuOccupancyMaxActiveBlocksPerMultiprocessor(
                          &blocks, handle_, static_cast<int>(warps * warp), shape.shared_bytes),
                      "find the occupancy of", name_);
        context.check(context.api().cuDeviceGetAttribute(&threads, device_max_unit_threads, context.ordinal()),
                      "find the occupancy of", name_);
        known = {key, static_cast<float>(blocks * warps * warp) / static_cast<float>(threads)};
        latest_occupancy_.store(known, std::memory_order_relaxed);
    }
    return known.share;
}

}  // namespace heddle::cuda
