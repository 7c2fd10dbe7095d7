#include "vector/emit/absences.hpp"

#include "vector/calls.hpp"

namespace heddle::cpu::plugin {

Absences::Absences(Values& values, const Divergence& divergence) : values_(values) {
    const auto exchanges_apart = [&](const Block* block) {
        return divergence.is_divided(block) &&
               llvm::any_of(*block, [](const llvm::Instruction& one) { return is_warp_exchange(call_kind(one)); });
    };
    if (llvm::any_of(divergence.schedule().order(), exchanges_apart)) {
        absent_ = values.turns.new_variable(values.lanes.mask->getType());
        ahead_ = values.turns.new_variable(values.lanes.mask->getType());
        forget();
    }
}

void Absences::meet(const Value* members) {
    if (absent_ == nullptr) {
        return;
    }
    Lanes& lanes = values_.lanes;
    Value* none = lanes.getIntN(lanes.width, 0);
    Value* masks = values_.narrowest(members);
    const auto named_by = [&](Value* naming) -> Value* {
        return masks->getType()->isVectorTy() ? lanes.CreateOrReduce(lanes.blend(naming, masks, lanes.splat(none)))
                                              : masks;
    };
    Value* absent = lanes.CreateLoad(none->getType(), absent_);
    Value* ahead = lanes.CreateLoad(none->getType(), ahead_);
    Value* late = lanes.CreateAnd(absent, lanes.mask);
    llvm::BasicBlock* suspect = lanes.new_block("late");
    llvm::BasicBlock* missed = lanes.new_block("missed");
    llvm::BasicBlock* in_step = lanes.new_block("in_step");
    lanes.expect(lanes.CreateIsNull(late), in_step, suspect);
    lanes.SetInsertPoint(suspect);
    lanes.CreateCondBr(lanes.CreateIsNull(lanes.CreateAnd(named_by(late), ahead)), in_step, missed);
    lanes.SetInsertPoint(missed);
    values_.turns.stop_out_of_step();

    lanes.SetInsertPoint(in_step);
    if (!lanes.are_all_on()) {
        Value* left_out = lanes.CreateAnd(named_by(lanes.mask), lanes.CreateNot(lanes.mask));
        lanes.CreateStore(lanes.CreateOr(absent, left_out), absent_);
        lanes.CreateStore(lanes.CreateOr(ahead, lanes.CreateSelect(lanes.CreateIsNull(left_out), none, lanes.mask)),
                          ahead_);
    }
}

void Absences::forget() {
    if (absent_ != nullptr) {
        values_.lanes.CreateStore(values_.lanes.getIntN(values_.lanes.width, 0), absent_);
        values_.lanes.CreateStore(values_.lanes.getIntN(values_.lanes.width, 0), ahead_);
    }
}

}  // namespace heddle::cpu::plugin
