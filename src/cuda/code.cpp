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
    check(api.cuModuleGetFunction(&function, handle_, symbol.c_str()));
    check(api.cuFuncGetAttribute(&threads, function_max_block_threads, function));
    check(api.cuFuncGetAttribute(&static_bytes, function_static_shared_bytes, function));
    // A kernel gets more than 48 KiB only if it asks. A launch still takes no more than it names.
    const auto most_bytes = static_cast<int>(context_.device().info().max_shared_bytes);
    check(api.cuFuncSetAttribute(function, function_max_dynamic_shared_bytes, most_bytes - static_bytes));
    const core::FunctionLimits limits{.max_block_threads = static_cast<std::uint32_t>(threads),
                                      .static_shared_bytes = static_cast<std::uint64_t>(static_bytes)};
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

}  // namespace heddle::cuda
