#include "vector/emit/body.hpp"

#include "vector/calls.hpp"
#include "vector/emit/bases.hpp"
#include "vector/emit/exchanges.hpp"
#include "vector/emit/memory.hpp"
#include "vector/emit/operations.hpp"

namespace heddle::cpu::plugin {
namespace {

/// Gives what `pause` gives. The gang's other values are in their variables already.
Value* across_turns(Values& values, llvm::function_ref<Value*()> pause) {
    Lanes& lanes = values.lanes;
    llvm::AllocaInst* mask = lanes.are_all_on() ? nullptr : values.turns.new_variable(lanes.mask->getType());
    if (mask != nullptr) {
        lanes.CreateStore(lanes.mask, mask);
    }
    Value* result = pause();
    values.forget();
    if (mask != nullptr) {
        lanes.mask = lanes.CreateLoad(mask->getAllocatedType(), mask);
    }
    return result;
}

Value* emit_barrier(Values& values, const llvm::CallInst& call) {
    Lanes& lanes = values.lanes;
    Value* votes = nullptr;
    if (!call.use_empty()) {
        votes = lanes.CreateUnaryIntrinsic(llvm::Intrinsic::ctpop, emit_votes(values, call.getArgOperand(0)));
        votes = lanes.CreateZExtOrTrunc(votes, lanes.getInt32Ty());
    }
    return across_turns(values, [&] { return values.turns.barrier(votes); });
}

void emit_stop(Values& values, const llvm::CallInst& call) {
    std::vector<Value*> cause;
    for (const Value* part : call.args()) {
        Value* vector = values.vector(part);
        cause.push_back(values.lanes.CreateExtractElement(vector, values.lanes.first_on()));
    }
    values.turns.stop(cause);
}

/// Gives the first of its kept forms, or null if it has no value or none that is used.
Value* emit(Values& values, const llvm::Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    switch (call_kind(instruction)) {
        case Call::ignored: return nullptr;
        case Call::prefetch: emit_prefetch(values, *call); return nullptr;
        case Call::barrier: return emit_barrier(values, *call);
        case Call::give_way:
            return across_turns(values, [&] {
                values.turns.give_way();
                return nullptr;
            });
        case Call::shuffle: return emit_shuffle(values, *call);
        case Call::ballot: return emit_ballot(values, *call);
        case Call::active_mask: return values.lanes.mask;
        default: break;
    }
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        emit_store(values, *store);
        return nullptr;
    }
    if (const auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
        return emit_atomic(values, *atomic);
    }
    if (llvm::isa<llvm::FenceInst>(instruction)) {
        values.lanes.Insert(instruction.clone());
        return nullptr;
    }
    if (!values.shapes[&instruction].is_varying()) {
        return emit_base(values, instruction);
    }
    if (const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        return emit_load(values, *load);
    }
    return instruction.isAtomic() ? emit_by_lane(values, instruction) : emit_vector(values, instruction);
}

}  // namespace

bool emit_body(Values& values, Absences& absences, const llvm::BasicBlock& block) {
    for (const llvm::Instruction& instruction :
         llvm::make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
        if (call_kind(instruction) == Call::stop) {
            emit_stop(values, llvm::cast<llvm::CallInst>(instruction));
            return false;
        }
        if (is_warp_exchange(call_kind(instruction))) {
            absences.meet(instruction.getOperand(0));
        } else if (call_kind(instruction) == Call::barrier) {
            absences.forget();
        }
        if (values.is_redone(&instruction)) {
            continue;
        }
        if (Value* result = emit(values, instruction)) {
            values.set(instruction, values.kept_forms(instruction).front(), result);
        }
        if (values.shapes[&instruction].is_likely()) {
            values.set(instruction, Form::flag, emit_flag(values, instruction));
        }
    }
    return true;
}

}  // namespace heddle::cpu::plugin
