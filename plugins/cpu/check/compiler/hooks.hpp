#pragma once

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <string>

namespace heddle::cpu::plugin::check {

inline bool is_in_device_header(const llvm::DIScope& scope) {
    return scope.getFilename().starts_with("/heddle/headers/");
}

inline bool calls(const llvm::Instruction& instruction, llvm::StringRef function) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr && call->getCalledOperand()->getName() == function;
}

/// Inserts calls of the run time's checks.
class Hooks : public llvm::IRBuilder<> {
public:
    explicit Hooks(llvm::Instruction* before) : IRBuilder(before), module_(*before->getModule()) {}

    llvm::Value* generic(llvm::Value* pointer) { return CreatePointerBitCastOrAddrSpaceCast(pointer, getPtrTy()); }

    llvm::Constant* address(std::uint64_t number) {
        return llvm::ConstantExpr::getIntToPtr(getInt64(number), getPtrTy());
    }

    /// `result` is null for none.
    llvm::Value* call(const char* hook, llvm::ArrayRef<llvm::Value*> arguments, llvm::Type* result = nullptr) {
        llvm::SmallVector<llvm::Value*> values;
        llvm::SmallVector<llvm::Type*> types;
        for (llvm::Value* argument : arguments) {
            values.push_back(argument->getType()->isPointerTy() ? generic(argument) : argument);
            types.push_back(values.back()->getType());
        }
        auto* type = llvm::FunctionType::get(result == nullptr ? getVoidTy() : result, types, false);
        return CreateCall(module_.getOrInsertFunction(hook, type), values);
    }

    /// There is one copy of each.
    llvm::Constant* text(const std::string& words) {
        const std::string name = "heddle.text." + words;
        llvm::GlobalVariable* known = module_.getNamedGlobal(name);
        return known != nullptr ? known : CreateGlobalString(words, name);
    }

    /// "FILE:LINE", in the caller's own source.
    llvm::Constant* place_of(const llvm::Instruction& instruction) {
        const llvm::DILocation* at = instruction.getDebugLoc();
        while (at != nullptr && at->getInlinedAt() != nullptr &&
               (at->getLine() == 0 || is_in_device_header(*at->getScope()))) {
            at = at->getInlinedAt();
        }
        if (at != nullptr && at->getLine() != 0) {
            return text(at->getFilename().str() + ':' + std::to_string(at->getLine()));
        }
        const llvm::DISubprogram* function = instruction.getFunction()->getSubprogram();
        return text(function == nullptr ? "an unknown line"
                                        : function->getFilename().str() + ':' + std::to_string(function->getLine()));
    }

private:
    llvm::Module& module_;
};

}  // namespace heddle::cpu::plugin::check
