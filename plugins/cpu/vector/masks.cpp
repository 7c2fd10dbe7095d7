#include "vector/masks.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace heddle::cpu::plugin {

void hide_origins_of_masks(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::Instruction& cast : llvm::instructions(function)) {
            if (llvm::isa<llvm::BitCastInst>(cast) && cast.getType()->isIntOrIntVectorTy(1) &&
                llvm::isa<llvm::BinaryOperator>(cast.getOperand(0))) {
                llvm::Value* bits = cast.getOperand(0);
                auto* type = llvm::FunctionType::get(bits->getType(), bits->getType(), false);
                llvm::CallInst* same =
                    llvm::IRBuilder<>(&cast).CreateCall(llvm::InlineAsm::get(type, "", "=r,0", false), bits);
                same->setDoesNotAccessMemory();
                cast.setOperand(0, same);
            }
        }
    }
}

}  // namespace heddle::cpu::plugin
