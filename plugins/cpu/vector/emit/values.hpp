// What stands for each of the kernel's values in the gang's code.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "vector/analysis/shape.hpp"
#include "vector/emit/turns.hpp"

namespace heddle::cpu::plugin {

enum class Form : std::uint8_t {
    base,    ///< Of a value that is stepped or likely.
    flag,    ///< Whether a likely value is stepped this time.
    vector,  ///< Of any value. Only a varying value and a likely phi keep one: for the rest it is made at each use.
};

class Values {
public:
    /// `lanes.function` takes the kernel's arguments first.
    Values(Lanes& builder, Turns& block_turns, const Shapes& known, bool kernel_pauses)
        : lanes(builder), turns(block_turns), shapes(known), kernel_pauses_(kernel_pauses) {}

    Lanes& lanes;
    Turns& turns;
    const Shapes& shapes;

    Value* get(const Value* value, Form form);
    Value* base(const Value* value) { return get(value, Form::base); }
    Value* flag(const Value* value) { return get(value, Form::flag); }
    Value* vector(const Value* value) { return get(value, Form::vector); }
    /// The base if it is uniform, and otherwise the vector.
    Value* narrowest(const Value* value) { return shapes[value].is_uniform() ? base(value) : vector(value); }

    void set(const llvm::Instruction& instruction, Form form, Value* result);
    llvm::SmallVector<Form, 3> kept_forms(const llvm::Instruction& instruction) const;
    llvm::Type* type_of(const Value& value, Form form) const;

    /// Whether each use computes it anew, so that it needs no code where it stands, and no place in the frame.
    bool is_redone(const Value* value) { return cost_to_redo(value) <= most_to_redo; }

    /// Call it where earlier code may not have run: from there on, values are read from their variables.
    void forget() { at_hand_.clear(); }
    /// For code that later code cannot count on.
    void aside(llvm::function_ref<void()> emit);
    /// Runs `stepped` if `value` is, and otherwise `general`. Gives the result of the one that ran, if they have any.
    Value* if_stepped(const Value* value, llvm::function_ref<Value*()> stepped, llvm::function_ref<Value*()> general);

private:
    using Key = std::pair<const Value*, Form>;
    static constexpr unsigned most_to_redo = 12;

    Value* make(const Value* value, Form form);
    llvm::AllocaInst* variable_for(const Value* value, Form form);
    unsigned cost_to_redo(const Value* value);

    bool kernel_pauses_;
    llvm::DenseMap<Key, Value*> at_hand_;
    llvm::DenseMap<Key, llvm::AllocaInst*> variables_;
    llvm::DenseMap<const Value*, unsigned> costs_;
};

}  // namespace heddle::cpu::plugin
