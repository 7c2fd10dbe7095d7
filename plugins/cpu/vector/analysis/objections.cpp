#include "vector/analysis/objections.hpp"

#include <llvm/ADT/PostOrderIterator.h>

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "vector/analysis/spinning.hpp"
#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

bool fits_a_lane(const llvm::Type* type) {
    return type->isPointerTy() || type->isFloatingPointTy() ||
           (type->isIntegerTy() && type->getScalarSizeInBits() <= 128);
}

/// Some intrinsics give a pair.
bool can_widen(const llvm::Type* type) {
    return type->isVoidTy() || type->isLabelTy() || type->isMetadataTy() || fits_a_lane(type) ||
           (type->isStructTy() && llvm::all_of(type->subtypes(), fits_a_lane));
}

std::string objection_to(const llvm::Instruction& instruction) {
    const Call kind = call_kind(instruction);
    if (kind == Call::other) {
        const llvm::Function* callee = llvm::cast<llvm::CallBase>(instruction).getCalledFunction();
        if (callee == nullptr) {
            return "it calls a function through a pointer";
        }
        return "it calls " + llvm::demangle(callee->getName()) +
               (callee->isDeclaration() ? ", which has no vector form" : ", which is recursive or too large to inline");
    }
    if (kind == Call::index && !llvm::isa<llvm::ConstantInt>(instruction.getOperand(0))) {
        return "it picks one of its indices at run time";
    }
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
        local != nullptr && !local->isStaticAlloca()) {
        return "it calls alloca";
    }
    if (instruction.isTerminator() &&
        !llvm::isa<llvm::BranchInst, llvm::ReturnInst, llvm::UnreachableInst>(instruction)) {
        return "it has a computed goto";
    }
    const auto is_fit = [](const llvm::Value* value) { return can_widen(value->getType()); };
    if (!is_fit(&instruction) || !llvm::all_of(instruction.operand_values(), is_fit)) {
        return "it has a value that does not fit a lane of a vector";
    }
    return {};
}

}  // namespace

std::string objection_to_form(llvm::Function& kernel) {
    for (const llvm::Instruction& instruction : llvm::instructions(kernel)) {
        if (std::string objection = objection_to(instruction); !objection.empty()) {
            return objection;
        }
    }
    const llvm::DominatorTree dominators(kernel);
    const llvm::LoopInfo loops(dominators);
    llvm::ReversePostOrderTraversal<const llvm::Function*> order(&kernel);
    if (llvm::containsIrreducibleCFG<const llvm::BasicBlock*>(order, loops)) {
        return "it jumps into the middle of a loop";
    }
    if (may_spin(loops, dominators)) {
        return "a loop branches on an atomic or volatile value, and so may wait for another thread";
    }
    return {};
}

}  // namespace heddle::cpu::plugin
