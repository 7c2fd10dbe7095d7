#include "vector/emit/values.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "runtime/symbols.hpp"
#include "vector/calls.hpp"
#include "vector/emit/bases.hpp"
#include "vector/emit/operations.hpp"

namespace heddle::cpu::plugin {

Value* Values::get(const Value* value, Form form) {
    if (Value* ready = at_hand_.lookup({value, form})) {
        return ready;
    }
    Value* made = make(value, form);
    at_hand_[{value, form}] = made;
    return made;
}

Value* Values::make(const Value* value, Form form) {
    const Shape shape = shapes[value];
    if (form == Form::flag && !shape.is_likely()) {
        return lanes.getTrue();
    }
    if (form == Form::vector && shape.kind == Shape::Kind::stepped) {
        if (shape.is_uniform()) {
            return lanes.splat(base(value));
        }
        return value->getType()->isPointerTy()
                   ? lanes.CreatePtrAdd(base(value), lanes.steps(lanes.getInt64Ty(), shape.stride))
                   : lanes.CreateAdd(lanes.splat(base(value)), lanes.steps(value->getType(), shape.stride));
    }
    if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value)) {
        return lanes.function.getArg(argument->getArgNo());
    }
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (instruction == nullptr) {
        return const_cast<Value*>(value);
    }
    if (!is_redone(value) && llvm::is_contained(kept_forms(*instruction), form)) {
        return lanes.CreateLoad(type_of(*value, form), variable_for(value, form));
    }
    if (form == Form::vector) {
        return emit_vector(*this, *instruction);
    }
    return form == Form::base ? emit_base(*this, *instruction) : emit_flag(*this, *instruction);
}

void Values::set(const llvm::Instruction& instruction, Form form, Value* result) {
    lanes.CreateStore(result, variable_for(&instruction, form));
    at_hand_[{&instruction, form}] = result;
}

llvm::SmallVector<Form, 3> Values::kept_forms(const llvm::Instruction& instruction) const {
    const Shape shape = shapes[&instruction];
    if (!shape.is_likely()) {
        return {shape.is_varying() ? Form::vector : Form::base};
    }
    if (llvm::isa<llvm::PHINode>(instruction)) {
        return {Form::base, Form::flag, Form::vector};
    }
    return {Form::base, Form::flag};
}

llvm::Type* Values::type_of(const Value& value, Form form) const {
    if (form == Form::flag) {
        return lanes.getInt1Ty();
    }
    return form == Form::base ? value.getType() : lanes.widen(value.getType());
}

llvm::AllocaInst* Values::variable_for(const Value* value, Form form) {
    llvm::AllocaInst*& variable = variables_[{value, form}];
    if (variable == nullptr) {
        variable = turns.new_variable(type_of(*value, form));
    }
    return variable;
}

/// 0 for what follows from the lane's number alone: it folds to a constant, which a shuffle wants to see.
unsigned Values::cost_to_redo(const Value* value) {
    constexpr unsigned too_much = most_to_redo + 1;
    const auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (llvm::isa<llvm::ConstantInt>(value) || index_asked(*value) == lane_index) {
        return 0;
    }
    if (instruction == nullptr || llvm::isa<llvm::AllocaInst>(value) || call_kind(*value) == Call::index ||
        call_kind(*value) == Call::shared) {
        return 1;
    }
    if (llvm::isa<llvm::PHINode>(value) || instruction->mayReadOrWriteMemory() || !value->getType()->isIntOrPtrTy() ||
        !llvm::isSafeToSpeculativelyExecute(instruction)) {
        return too_much;
    }
    if (!costs_.contains(value)) {
        unsigned cost = 0;
        for (const Value* input : inputs_of(*instruction)) {
            cost += cost_to_redo(input);
        }
        const bool is_worth_it = kernel_pauses_ && !shapes[value].is_varying();
        costs_[value] = cost == 0 ? 0 : std::min(is_worth_it ? cost + 1 : too_much, too_much);
    }
    return costs_[value];
}

void Values::aside(llvm::function_ref<void()> emit) {
    auto before = at_hand_;
    emit();
    at_hand_ = std::move(before);
}

Value* Values::if_stepped(const Value* value, llvm::function_ref<Value*()> stepped,
                          llvm::function_ref<Value*()> general) {
    if (!shapes[value].is_likely()) {
        return shapes[value].is_varying() ? general() : stepped();
    }
    const std::array ways{std::pair(lanes.new_block("stepped"), stepped),
                          std::pair(lanes.new_block("general"), general)};
    llvm::BasicBlock* after = lanes.new_block();
    lanes.expect(lanes.CreateFreeze(flag(value)), ways[0].first, ways[1].first);
    llvm::PHINode* either = nullptr;
    for (const auto& way : ways) {
        lanes.SetInsertPoint(way.first);
        aside([&] {
            if (Value* result = way.second()) {
                either = either != nullptr ? either : llvm::PHINode::Create(result->getType(), 2, "", after);
                either->addIncoming(result, lanes.GetInsertBlock());
            }
        });
        lanes.CreateBr(after);
    }
    lanes.SetInsertPoint(after);
    return either;
}

}  // namespace heddle::cpu::plugin
