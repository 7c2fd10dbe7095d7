#include "compiler/variant.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/guard.hpp"
#include "compiler/scalar.hpp"
#include "core/error.hpp"
#include "vector/vectorise.hpp"

namespace heddle::cpu::plugin {
namespace {

constexpr const char* scalar_passes = "default<O2>";

void publish(llvm::Module& module, const llvm::Twine& name, llvm::Constant* value) {
    llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name.str(), value->getType()))->setInitializer(value);
}

void hide_functions(llvm::Module& module, const llvm::Function* but) {
    for (llvm::Function& function : module) {
        if (!function.isDeclaration() && &function != but) {
            function.setLinkage(llvm::GlobalValue::InternalLinkage);
        }
    }
}

/// A function that takes the addresses of the first `count` arguments of `kernel` in an array, and the rest as they
/// are.
llvm::Function* entry_for(llvm::Function& kernel, std::size_t count) {
    llvm::IRBuilder<> builder(kernel.getContext());
    const std::vector<llvm::Type*> pointers(1 + kernel.arg_size() - count, builder.getPtrTy());
    auto* entry = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), pointers, false),
                                         llvm::Function::ExternalLinkage, "heddle.entry", kernel.getParent());
    builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", entry));
    std::vector<llvm::Value*> arguments;
    for (const llvm::Argument& parameter : llvm::make_range(kernel.arg_begin(), kernel.arg_begin() + count)) {
        llvm::Value* bytes = builder.CreateLoad(
            builder.getPtrTy(), builder.CreateConstGEP1_32(builder.getPtrTy(), entry->getArg(0), parameter.getArgNo()));
        if (llvm::Type* type = parameter.getParamByRefType()) {
            // The caller's struct need not be aligned.
            llvm::AllocaInst* copy = builder.CreateAlloca(type);
            copy->setAlignment(parameter.getParamAlign().valueOrOne());
            builder.CreateMemCpy(copy, copy->getAlign(), bytes, {}, kernel.getDataLayout().getTypeAllocSize(type));
            arguments.push_back(copy);
        } else {
            arguments.push_back(builder.CreateAlignedLoad(parameter.getType(), bytes, llvm::Align()));
        }
    }
    for (llvm::Argument& other : llvm::drop_begin(entry->args())) {
        arguments.push_back(&other);
    }
    builder.CreateCall(&kernel, arguments)
        ->setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
    builder.CreateRetVoid();
    hide_functions(*kernel.getParent(), entry);
    return entry;
}

std::uint64_t bytes_on_stack(const llvm::Module& module) {
    std::uint64_t bytes = 0;
    for (const llvm::Function& function : module) {
        for (const llvm::Instruction& instruction : llvm::instructions(function)) {
            if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
                bytes += local->getAllocationSize(module.getDataLayout()).value_or(llvm::TypeSize::getZero()) +
                         local->getAlign().value();
            }
        }
    }
    return bytes;
}

/// A module with one kernel, on its way to an object file.
class Variant {
public:
    Variant(const VariantRequest& request, const Target& target) : request_(request), target_(target) {
        guard(context_);
        auto read = llvm::parseBitcodeFile({request.bitcode, "kernels"}, context_);
        if (!read) {
            core::fail(HEDDLE_ERROR_INTERNAL, "Cannot read a compiled kernel: {}", llvm::toString(read.takeError()));
        }
        module_ = std::move(*read);
        kernel_ = module_->getFunction(request.kernel.symbol);
        hide_functions(*module_, kernel_);
        target.run_passes(*module_, "globaldce");
    }

    std::string on_scalar_path() {
        bind_to_running_thread(*module_);
        llvm::Function* run_thread = entry_for(*kernel_, kernel_->arg_size());
        target_.run_passes(*module_, scalar_passes);
        poll_at_atomics(*module_);
        return emit(run_thread, none_, bytes_on_stack(*module_), request_.kernel.threads_cooperate);
    }

    std::optional<std::string> on_vector_path() {
        const std::optional<BlockFunction> block = vectorise(*kernel_, request_.block, target_);
        if (!block) {
            return std::nullopt;
        }
        llvm::Function* run_block = entry_for(*block->function, kernel_->arg_size());
        finish_vectorised(*module_, target_);
        return emit(none_, run_block, block->frame_bytes, !block->runs_across_blocks);
    }

private:
    std::string emit(llvm::Constant* run_thread, llvm::Constant* run_block, std::uint64_t local_bytes,
                     bool threads_cooperate) {
        llvm::IRBuilder<> builder(context_);
        publish(*module_, variant_symbol,
                llvm::ConstantStruct::getAnon(
                    {run_thread, run_block, builder.getInt64(request_.kernel.dynamic_shared_start),
                     builder.getInt64(local_bytes), builder.getInt64(threads_cooperate ? 1 : 0)}));
        return target_.emit(*module_);
    }

    const VariantRequest& request_;
    const Target& target_;
    llvm::LLVMContext context_;
    llvm::Constant* none_ = llvm::Constant::getNullValue(llvm::PointerType::getUnqual(context_));
    std::unique_ptr<llvm::Module> module_;
    llvm::Function* kernel_ = nullptr;
};

}  // namespace

std::string split_off_variables(llvm::Module& module, std::span<llvm::GlobalVariable* const> variables,
                                const Target& target) {
    if (variables.empty()) {
        return {};
    }
    const std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
    llvm::IRBuilder<> builder(module.getContext());
    for (llvm::GlobalVariable* variable : variables) {
        publish(*copy, variable->getName() + size_suffix,
                builder.getInt64(module.getDataLayout().getTypeAllocSize(variable->getValueType())));
        variable->setInitializer(nullptr);
        variable->setDSOLocal(false);
    }
    bind_to_running_thread(*copy);
    hide_functions(*copy, nullptr);
    target.run_passes(*copy, "globaldce");
    if (std::ranges::any_of(*copy, [](const llvm::Function& function) { return !function.isDeclaration(); })) {
        target.run_passes(*copy, scalar_passes);
        poll_at_atomics(*copy);
    }
    return target.emit(*copy);
}

std::string make_variant(const VariantRequest& request) {
    const Target target;
    if (request.block != Extent{}) {
        if (std::optional<std::string> object = Variant(request, target).on_vector_path()) {
            return *std::move(object);
        }
    }
    return Variant(request, target).on_scalar_path();
}

}  // namespace heddle::cpu::plugin
