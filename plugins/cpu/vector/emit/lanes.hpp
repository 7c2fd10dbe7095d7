// An IRBuilder for code that a gang runs, with some or all of its lanes on.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

namespace llvm {
class TargetTransformInfo;
}

namespace heddle::cpu::plugin {

using llvm::Value;

/// A lane that is off may hold anything, poison too.
class Lanes : public llvm::IRBuilder<> {
public:
    Lanes(llvm::Function& into, unsigned lanes, const llvm::TargetTransformInfo& machine, unsigned vector_bits);

    llvm::Function& function;
    const unsigned width;
    const llvm::TargetTransformInfo& target;
    const unsigned register_bits;
    /// A bit for each lane that is on. Code runs only if there is one.
    Value* mask;

    bool are_all_on() const { return mask == all_on(); }
    llvm::ConstantInt* all_on() const;
    Value* first_on();
    Value* last_on();

    llvm::BasicBlock* new_block(const llvm::Twine& name = "") const;
    llvm::AllocaInst* new_local(llvm::Type* type) const;
    /// Branches, and tells LLVM that `condition` nearly always holds.
    void expect(Value* condition, llvm::BasicBlock* usual, llvm::BasicBlock* rare);

    /// A struct becomes a struct of vectors.
    llvm::Type* widen(llvm::Type* type) const;
    Value* splat(Value* value);
    /// 0, stride, 2 * stride and so on.
    llvm::Constant* steps(llvm::Type* type, std::int64_t stride) const;
    /// Between a vector of i1 and an integer with a bit for each lane.
    Value* to_bits(Value* flags);
    Value* to_flags(Value* bits);
    /// `chosen` in the lanes of `bits`, and `other` in the rest.
    Value* blend(Value* bits, Value* chosen, Value* other);

    using LaneWork = llvm::function_ref<Value*(llvm::ArrayRef<Value*> inputs)>;
    /// Does `work` for each lane that is on, in order, and gathers its results, which are of `type`. An input that is
    /// no vector goes to each lane as it is. `work` may not branch.
    Value* each_lane(llvm::ArrayRef<Value*> inputs, llvm::Type* type, LaneWork work, unsigned unrolled = 1);

private:
    struct Column;
    Column column(std::size_t index, llvm::Type* element);

    std::vector<llvm::AllocaInst*> scratch_;
};

}  // namespace heddle::cpu::plugin
