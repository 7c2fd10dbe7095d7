#include "vector/emit/bases.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>

#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Instruction;
using Rule = Shape::Rule;

std::vector<Value*> bases_of_inputs(Values& values, const Instruction& instruction) {
    std::vector<Value*> bases;
    for (const Value* input : inputs_of(instruction)) {
        bases.push_back(values.base(input));
    }
    return bases;
}

/// The base of an exact value, as a number that has not wrapped even if the first lane is off.
Value* widened(Values& values, const Value* value, llvm::Type* type) {
    const Shape shape = values.shapes[value];
    if (!shape.is_exact || values.shapes.is_within(shape, value->getType()->getScalarSizeInBits() - 1)) {
        return values.lanes.CreateSExt(values.base(value), type);
    }
    const auto* operation = llvm::cast<llvm::BinaryOperator>(value);
    Value* left = widened(values, operation->getOperand(0), type);
    Value* right = widened(values, operation->getOperand(1), type);
    return values.lanes.CreateBinOp(
        operation->getOpcode() == Instruction::Or ? Instruction::Add : operation->getOpcode(), left, right);
}

bool reads_as_signed(const Instruction& instruction) {
    if (const auto* comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction)) {
        return comparison->isSigned();
    }
    if (const auto* bound = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction)) {
        return bound->isSigned();
    }
    return llvm::is_contained(
        std::initializer_list<unsigned>{Instruction::SExt, Instruction::SDiv, Instruction::SRem, Instruction::AShr},
        instruction.getOpcode());
}

/// These operations are monotonic, or the remainders of one that is. So if their input does not wrap among the lanes,
/// what holds between the first lane and the last holds of all.
Value* test_ends(Values& values, const Instruction& instruction) {
    Lanes& lanes = values.lanes;
    std::vector<Value*> inputs = bases_of_inputs(values, instruction);
    const unsigned which = values.shapes[instruction.getOperand(0)].stride != 0 ? 0 : 1;
    const Shape input = values.shapes[instruction.getOperand(which)];
    const std::int64_t span = values.shapes.span(input);
    llvm::Type* type = inputs[which]->getType();
    Value* first = inputs[which];
    Value* last = lanes.CreateAdd(first, llvm::ConstantInt::getSigned(type, span));
    Value* least = span > 0 ? first : last;
    Value* most = span > 0 ? last : first;
    if (llvm::isa<llvm::ICmpInst>(instruction) && llvm::cast<llvm::ICmpInst>(instruction).isEquality()) {
        return lanes.CreateICmpUGT(lanes.CreateSub(inputs[1 - which], least),
                                   llvm::ConstantInt::get(type, std::abs(span)));
    }
    Value* is_in_order = values.shapes.is_within(input, type->getScalarSizeInBits() - 1) ? lanes.getTrue()
                         : reads_as_signed(instruction) ? lanes.CreateICmpSLT(least, most)
                                                        : lanes.CreateICmpULT(least, most);
    if (instruction.isCast()) {
        return is_in_order;
    }
    inputs[which] = last;
    Value* rise =
        lanes.CreateSub(emit_copy(lanes, instruction, inputs, instruction.getType()), values.base(&instruction));
    const std::int64_t expected = values.shapes.span(values.shapes[&instruction]);
    return lanes.CreateAnd(lanes.CreateICmpEQ(rise, llvm::ConstantInt::getSigned(rise->getType(), expected)),
                           is_in_order);
}

}  // namespace

Value* emit_copy(Lanes& lanes, const Instruction& instruction, llvm::ArrayRef<Value*> inputs, llvm::Type* type) {
    Instruction* copy = instruction.clone();
    for (unsigned index = 0; index < inputs.size(); ++index) {
        copy->setOperand(index, inputs[index]);
    }
    copy->mutateType(type);
    copy->dropPoisonGeneratingAnnotations();
    copy->dropUBImplyingAttrsAndUnknownMetadata();
    lanes.Insert(copy);
    if (llvm::Constant* folded = llvm::ConstantFoldInstruction(copy, lanes.function.getDataLayout())) {
        copy->eraseFromParent();
        return folded;
    }
    return copy;
}

Value* emit_base(Values& values, const Instruction& instruction) {
    if (const std::optional<unsigned> which = index_asked(instruction)) {
        return values.turns.index(*which);
    }
    if (call_kind(instruction) == Call::shared) {
        return values.turns.shared_memory();
    }
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        return values.turns.local_array(*local);
    }
    switch (values.shapes[&instruction].rule) {
        case Rule::widened: return widened(values, instruction.getOperand(0), instruction.getType());
        case Rule::true_arm: return values.base(instruction.getOperand(1));
        case Rule::false_arm: return values.base(instruction.getOperand(2));
        default: break;
    }
    const std::vector<Value*> inputs = bases_of_inputs(values, instruction);
    const auto* bits = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&instruction);
    if (bits != nullptr && bits->isDisjoint() && instruction.getType()->getScalarSizeInBits() > 1) {
        return values.lanes.CreateAdd(inputs[0], inputs[1]);
    }
    return emit_copy(values.lanes, instruction, inputs, instruction.getType());
}

Value* emit_flag(Values& values, const Instruction& instruction) {
    Lanes& lanes = values.lanes;
    std::vector<Value*> tests;
    const Rule rule = values.shapes[&instruction].rule;
    if (rule == Rule::true_arm || rule == Rule::false_arm) {
        Value* condition = values.base(instruction.getOperand(0));
        tests = {values.flag(instruction.getOperand(0)),
                 rule == Rule::true_arm ? condition : lanes.CreateNot(condition),
                 values.flag(instruction.getOperand(rule == Rule::true_arm ? 1 : 2))};
    } else {
        for (const Value* input : inputs_of(instruction)) {
            tests.push_back(values.flag(input));
        }
        if (rule == Rule::ends) {
            tests.push_back(test_ends(values, instruction));
        }
    }
    // A base whose flag is false may be poison, so each test counts only if the earlier ones pass.
    std::erase(tests, lanes.getTrue());
    Value* all = tests.empty() ? lanes.getTrue() : tests.front();
    for (std::size_t next = 1; next < tests.size(); ++next) {
        all = lanes.CreateLogicalAnd(all, tests[next]);
    }
    return all;
}

}  // namespace heddle::cpu::plugin
