#include "compiler/normalise.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

llvm::Value* read_index(llvm::IRBuilder<>& builder, unsigned which) {
    llvm::FunctionCallee index = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
        index_function, builder.getInt32Ty(), builder.getInt32Ty());
    if (auto* function = llvm::dyn_cast<llvm::Function>(index.getCallee())) {
        function->setDoesNotAccessMemory();
        function->setDoesNotThrow();
        function->setWillReturn();
    }
    return builder.CreateCall(index, builder.getInt32(which));
}

/// Nearly every use is a load of one member.
void replace_loads(llvm::Value& address, unsigned first, const llvm::DataLayout& layout) {
    for (llvm::User* user : llvm::make_early_inc_range(address.users())) {
        auto* load = llvm::dyn_cast<llvm::LoadInst>(user);
        if (llvm::isa<llvm::ConstantExpr>(user)) {
            replace_loads(*user, first, layout);
        } else if (load != nullptr && load->getType()->isIntegerTy(32)) {
            llvm::APInt offset(layout.getIndexTypeSizeInBits(address.getType()), 0);
            if (llvm::isa<llvm::GlobalVariable>(address.stripAndAccumulateConstantOffsets(layout, offset, true)) &&
                offset.ult(12) && offset.urem(4) == 0) {
                llvm::IRBuilder<> builder(load);
                load->replaceAllUsesWith(read_index(builder, first + static_cast<unsigned>(offset.getZExtValue()) / 4));
                load->eraseFromParent();
            }
        }
    }
}

void define_index(llvm::Module& module, llvm::StringRef name, unsigned first) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable == nullptr || !variable->isDeclaration()) {
        return;
    }
    replace_loads(*variable, first, module.getDataLayout());
    // Each other use gets a copy of its own.
    llvm::convertUsersOfConstantsToInstructions({variable});
    for (llvm::Use& use : llvm::make_early_inc_range(variable->uses())) {
        if (auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser())) {
            llvm::IRBuilder<> builder(&user->getFunction()->getEntryBlock().front());
            llvm::Value* copy = builder.CreateAlloca(llvm::ArrayType::get(builder.getInt32Ty(), 3));
            for (unsigned axis = 0; axis < 3; ++axis) {
                builder.CreateStore(read_index(builder, first + axis),
                                    builder.CreateConstGEP1_32(builder.getInt32Ty(), copy, axis));
            }
            if (llvm::isa<llvm::AddrSpaceCastInst>(user) && user->getType() == copy->getType()) {
                user->replaceAllUsesWith(copy);
                user->eraseFromParent();
            } else {
                use.set(builder.CreatePointerCast(copy, variable->getType()));
            }
        }
    }
    if (variable->use_empty()) {
        variable->eraseFromParent();
    }
}

/// `asm volatile("" ::: "memory")` only restrains the compiler.
void replace_empty_assembly(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
        const auto* assembly = call == nullptr ? nullptr : llvm::dyn_cast<llvm::InlineAsm>(call->getCalledOperand());
        if (assembly != nullptr && call->getType()->isVoidTy() &&
            llvm::StringRef(assembly->getAsmString()).trim().empty()) {
            llvm::IRBuilder<>(call).CreateFence(llvm::AtomicOrdering::SequentiallyConsistent,
                                                llvm::SyncScope::SingleThread);
            call->eraseFromParent();
        }
    }
}

}  // namespace

void normalise(llvm::Module& module) {
    define_index(module, "threadIdx", thread_index);
    define_index(module, "blockIdx", block_index);
    define_index(module, "blockDim", block_size);
    define_index(module, "gridDim", grid_size);
    if (llvm::Function* absent = module.getFunction("__cxa_pure_virtual")) {
        absent->replaceAllUsesWith(module.getOrInsertFunction("__heddle_trap", absent->getFunctionType()).getCallee());
    }
    module.setModuleInlineAsm("");
    for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals())) {
        if (global.hasAppendingLinkage()) {
            global.eraseFromParent();
        } else {
            global.setSection("");
        }
    }
    for (llvm::Function& function : module) {
        function.setSection("");
        function.removeFnAttr(llvm::Attribute::Naked);
        replace_empty_assembly(function);
    }
}

}  // namespace heddle::cpu::plugin
