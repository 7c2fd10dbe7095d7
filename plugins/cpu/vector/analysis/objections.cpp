#include "vector/analysis/objections.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

constexpr std::uint64_t most_local_bytes = std::uint64_t{512} << 10;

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
        local != nullptr &&
        (!local->isStaticAlloca() || *local->getAllocationSize(local->getDataLayout()) > most_local_bytes)) {
        return "it has a local array that is larger than a GPU allows, or whose size is not a constant";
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

/// Lanes in lock step hang if one waits for a lock or a flag that another holds.
bool may_spin(const llvm::Loop& loop) {
    llvm::SetVector<const llvm::Instruction*> seen;
    // A fence makes a plain read fresh.
    const bool has_fence = llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) {
        return llvm::any_of(*block, llvm::IsaPred<llvm::FenceInst>);
    });
    for (const llvm::BasicBlock* block : loop.blocks()) {
        for (const llvm::Instruction& instruction : *block) {
            if (instruction.isAtomic() || instruction.isVolatile() || (has_fence && instruction.mayReadFromMemory())) {
                seen.insert(&instruction);
            }
        }
    }
    for (std::size_t next = 0; next < seen.size(); ++next) {
        if (seen[next]->isTerminator()) {
            return true;
        }
        for (const llvm::User* user : seen[next]->users()) {
            if (const auto* instruction = llvm::cast<llvm::Instruction>(user); loop.contains(instruction)) {
                seen.insert(instruction);
            }
        }
    }
    return false;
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
    if (llvm::any_of(loops.getLoopsInPreorder(), [](const llvm::Loop* loop) { return may_spin(*loop); })) {
        return "a loop branches on an atomic or volatile value, and so may wait for another thread";
    }
    return {};
}

}  // namespace heddle::cpu::plugin
