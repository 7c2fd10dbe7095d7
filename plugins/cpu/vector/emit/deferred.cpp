#include "vector/emit/deferred.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "runtime/gangs.hpp"
#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::AtomicRMWInst;
using llvm::Instruction;

constexpr const char* place_note = "heddle.deferred";

/// Whether it is all the same which of the two is done first.
bool commutes(const AtomicRMWInst& atomic, const Instruction& later) {
    const auto* other = llvm::dyn_cast<AtomicRMWInst>(&later);
    if (other == nullptr) {
        return !later.mayReadOrWriteMemory() || call_kind(later) == Call::ignored;
    }
    return other->use_empty() && other->getOperation() == atomic.getOperation() && other->getType() == atomic.getType();
}

/// Shared and local memory are another block's by the time that it is applied.
bool outlives_the_block(const Value* address) {
    llvm::SmallVector<const Value*> objects;
    llvm::getUnderlyingObjects(address, objects, nullptr, 0);
    return llvm::all_of(objects, llvm::IsaPred<llvm::Argument, llvm::GlobalVariable>);
}

bool is_unobserved(const AtomicRMWInst& atomic, const llvm::DominatorTree& dominators) {
    const auto is_blind = [&](const Instruction& later) { return commutes(atomic, later); };
    if (!std::all_of(atomic.getIterator(), atomic.getParent()->end(), is_blind)) {
        return false;
    }
    for (const llvm::BasicBlock* next : llvm::successors(atomic.getParent())) {
        for (const llvm::BasicBlock* block : llvm::depth_first(next)) {
            if (!llvm::all_of(*block, is_blind)) {
                return false;
            }
        }
    }
    // A thread's end lets the others past a barrier.
    return llvm::all_of(llvm::instructions(atomic.getFunction()), [&](const Instruction& other) {
        return call_kind(other) != Call::barrier || dominators.dominates(&other, &atomic);
    });
}

Value* field(llvm::IRBuilder<>& builder, Value* deferred, std::size_t offset) {
    return builder.CreatePtrAdd(deferred, builder.getInt64(offset));
}

llvm::Function* applier_of(const AtomicRMWInst& atomic, llvm::Module& module) {
    llvm::IRBuilder<> builder(module.getContext());
    auto* apply = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
                                         llvm::Function::InternalLinkage, "heddle.apply", module);
    apply->setDoesNotThrow();
    builder.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", apply));
    Value* address = builder.CreateLoad(atomic.getPointerOperand()->getType(),
                                        field(builder, apply->getArg(0), offsetof(Deferred, address)));
    Value* operand =
        builder.CreateLoad(atomic.getType(), field(builder, apply->getArg(0), offsetof(Deferred, operand)));
    builder.CreateAtomicRMW(atomic.getOperation(), address, operand, atomic.getAlign(), atomic.getOrdering());
    builder.CreateRetVoid();
    return apply;
}

}  // namespace

void mark_deferrable_atomics(llvm::Function& kernel) {
    const llvm::DominatorTree dominators(kernel);
    llvm::IRBuilder<> builder(kernel.getContext());
    std::size_t places = 0;
    for (Instruction& instruction : llvm::instructions(kernel)) {
        const auto* atomic = llvm::dyn_cast<AtomicRMWInst>(&instruction);
        if (atomic != nullptr && places < BlockView::most_deferred &&
            atomic->getType()->getScalarSizeInBits() <= 8 * sizeof(Deferred::operand) &&
            outlives_the_block(atomic->getPointerOperand()) && is_unobserved(*atomic, dominators)) {
            llvm::Constant* offset = builder.getInt64(offsetof(BlockView, deferred) + (places++ * sizeof(Deferred)));
            instruction.setMetadata(place_note,
                                    llvm::MDNode::get(kernel.getContext(), llvm::ConstantAsMetadata::get(offset)));
        }
    }
}

bool emit_deferred(Lanes& lanes, Turns& turns, const AtomicRMWInst& atomic, Value* address, Value* operand) {
    const llvm::MDNode* note = atomic.getMetadata(place_note);
    if (note == nullptr) {
        return false;
    }
    Value* deferred = lanes.CreatePtrAdd(turns.view(), llvm::mdconst::extract<llvm::Constant>(note->getOperand(0)));
    Value* kept_address = field(lanes, deferred, offsetof(Deferred, address));
    Value* kept_operand = field(lanes, deferred, offsetof(Deferred, operand));
    Value* kept_apply = field(lanes, deferred, offsetof(Deferred, apply));
    llvm::BasicBlock* same = lanes.new_block("same_address");
    llvm::BasicBlock* other = lanes.new_block("other_address");
    llvm::BasicBlock* after = lanes.new_block();
    lanes.CreateCondBr(lanes.CreateICmpEQ(lanes.CreateLoad(address->getType(), kept_address), address), same, other);

    lanes.SetInsertPoint(same);
    const auto combine = atomic.getOperation() == AtomicRMWInst::Sub ? AtomicRMWInst::Add : atomic.getOperation();
    Value* kept = lanes.CreateLoad(atomic.getType(), kept_operand);
    lanes.CreateStore(llvm::buildAtomicRMWValue(combine, lanes, kept, operand), kept_operand);
    lanes.CreateBr(after);

    lanes.SetInsertPoint(other);
    llvm::Function* apply = applier_of(atomic, *lanes.function.getParent());
    lanes.CreateCall(apply->getFunctionType(), lanes.CreateLoad(lanes.getPtrTy(), kept_apply), deferred);
    lanes.CreateStore(address, kept_address);
    lanes.CreateStore(operand, kept_operand);
    lanes.CreateStore(apply, kept_apply);
    lanes.CreateBr(after);
    lanes.SetInsertPoint(after);
    return true;
}

}  // namespace heddle::cpu::plugin
