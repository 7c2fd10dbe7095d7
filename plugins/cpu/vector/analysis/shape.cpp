#include "vector/analysis/shape.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/KnownBits.h>

#include <algorithm>
#include <bit>

#include "runtime/symbols.hpp"
#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Instruction;
using Kind = Shape::Kind;
using Rule = Shape::Rule;

constexpr Shape uniform{.kind = Kind::stepped};
constexpr Shape varying{};
/// Products of two such numbers cannot overflow.
constexpr std::int64_t most_stride = std::int64_t{1} << 24;
constexpr unsigned most_cost = 48;
constexpr const char* interleaved_note = "heddle.interleaved";

unsigned bits_of(const llvm::Value& value) {
    return value.getType()->isPointerTy() ? 64 : value.getType()->getScalarSizeInBits();
}

/// Null unless operand 1 is a constant of at most 64 bits.
const llvm::APInt* constant_operand(const Instruction& instruction) {
    const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
    return constant != nullptr && constant->getBitWidth() <= 64 ? &constant->getValue() : nullptr;
}

bool may_not_overflow(const Instruction& instruction) {
    return instruction.getOpcode() == Instruction::Or ||
           (llvm::isa<llvm::BinaryOperator>(instruction) && llvm::isa<llvm::OverflowingBinaryOperator>(instruction) &&
            instruction.hasNoSignedWrap());
}

}  // namespace

llvm::User::const_op_range inputs_of(const Instruction& instruction) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    return call != nullptr ? call->args() : instruction.operands();
}

Shape meet(const Shape& first, const Shape& second) {
    if (first.is_varying() || second.is_varying() || first.stride != second.stride) {
        return varying;
    }
    return {.kind = std::max(first.kind, second.kind),
            .stride = first.stride,
            .zeros = std::min(first.zeros, second.zeros)};
}

bool Shapes::knows(const llvm::Value* value) const {
    return !llvm::isa<Instruction>(value) || known_.contains(value);
}

Shape Shapes::operator[](const llvm::Value* value) const {
    if (const auto* constant = llvm::dyn_cast<llvm::ConstantInt>(value)) {
        return {.kind = Kind::stepped, .zeros = constant->getValue().countr_zero()};
    }
    return llvm::isa<Instruction>(value) ? known_.lookup(value) : uniform;
}

bool Shapes::set(const Instruction& instruction, const Shape& shape) {
    const auto [place, is_new] = known_.try_emplace(&instruction, shape);
    return std::exchange(place->second, shape) != shape || is_new;
}

bool Shapes::is_within(const Shape& shape, unsigned bits) const {
    return shape.stride > 0 && span(shape) >> std::min({shape.zeros, bits, 62U}) == 0;
}

Shape Shapes::derive(const Instruction& instruction) const {
    Shape shape = of_any(instruction);
    if (shape.is_uniform() && instruction.getType()->isIntegerTy()) {
        shape.zeros = llvm::computeKnownBits(&instruction, instruction.getDataLayout()).countMinTrailingZeros();
    }
    const unsigned bits = bits_of(instruction);
    const bool is_too_steep = shape.stride != 0 && (std::abs(shape.stride) > most_stride || bits > 64 ||
                                                    std::abs(span(shape)) >> (bits - 1) != 0);
    if (shape.cost > most_cost) {
        shape.is_exact = false;
    }
    return is_too_steep || (shape.is_likely() && shape.cost > most_cost) ? varying : shape;
}

Shape Shapes::of_any(const Instruction& instruction) const {
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        const auto stride = static_cast<std::int64_t>(bytes_between_lanes(*local));
        return width_ == 0 ? varying : Shape{.kind = Kind::stepped, .stride = stride};
    }
    if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(instruction)) {
        return varying;
    }
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (call != nullptr && (call_kind(*call) != Call::library || !call->doesNotAccessMemory())) {
        return of_call(*call);
    }
    const auto all_inputs = [&](const auto& test) {
        return llvm::all_of(inputs_of(instruction), [&](const llvm::Value* input) { return test((*this)[input]); });
    };
    if (all_inputs([](const Shape& input) { return input.is_uniform(); })) {
        return uniform;
    }
    if (instruction.mayReadOrWriteMemory() || !instruction.getType()->isIntOrPtrTy()) {
        return varying;
    }
    if (llvm::isa<llvm::SelectInst>(instruction)) {
        return of_select(instruction);
    }
    // The base of a likely divisor may be zero where no lane's value is.
    if (!all_inputs([](const Shape& input) { return !input.is_varying(); }) ||
        (instruction.isIntDivRem() && !(*this)[instruction.getOperand(1)].is_uniform())) {
        return varying;
    }
    if (all_inputs([](const Shape& input) { return input.stride == 0; })) {
        return of_linear(instruction, 0, 0);
    }
    return of_stepping(instruction);
}

/// Some operand has a stride, and none varies.
Shape Shapes::of_stepping(const Instruction& instruction) const {
    const Shape left = (*this)[instruction.getOperand(0)];
    const Shape right = instruction.getNumOperands() > 1 ? (*this)[instruction.getOperand(1)] : uniform;
    const llvm::APInt* constant = instruction.isBinaryOp() ? constant_operand(instruction) : nullptr;
    switch (instruction.getOpcode()) {
        case Instruction::Or:
            if (!llvm::cast<llvm::PossiblyDisjointInst>(instruction).isDisjoint()) {
                return varying;
            }
            [[fallthrough]];
        case Instruction::Add:
            return of_linear(instruction, left.stride + right.stride, std::min(left.zeros, right.zeros));
        case Instruction::Sub:
            return of_linear(instruction, left.stride - right.stride, std::min(left.zeros, right.zeros));
        case Instruction::Xor:
            return constant != nullptr && constant->isAllOnes() ? of_linear(instruction, -left.stride, 0) : varying;
        case Instruction::Mul:
            return constant != nullptr && constant->abs().ule(most_stride)
                       ? of_linear(instruction, left.stride * constant->getSExtValue(), left.zeros + right.zeros)
                       : varying;
        case Instruction::Shl:
            return constant != nullptr && constant->ult(std::min(bits_of(instruction), 24U))
                       ? of_linear(instruction, left.stride << constant->getZExtValue(),
                                   left.zeros + static_cast<unsigned>(constant->getZExtValue()))
                       : varying;
        case Instruction::Trunc:
        case Instruction::Freeze:
        case Instruction::AddrSpaceCast:
        case Instruction::PtrToInt: return of_linear(instruction, left.stride, left.zeros);
        case Instruction::IntToPtr:
            return bits_of(*instruction.getOperand(0)) == 64 ? of_linear(instruction, left.stride, 0) : varying;
        case Instruction::GetElementPtr: return of_address(instruction);
        case Instruction::SExt:
        case Instruction::ZExt: return of_extension(instruction);
        case Instruction::ICmp: return of_comparison(instruction);
        case Instruction::Call:
            return llvm::isa<llvm::MinMaxIntrinsic>(instruction) ? by_ends(instruction, left.stride + right.stride)
                                                                 : varying;
        default:
            return instruction.isBinaryOp() && left.stride > 0 && right.stride == 0 ? of_quotient(instruction)
                                                                                    : varying;
    }
}

Shape Shapes::of_call(const llvm::CallBase& call) const {
    const auto uniform_if = [](bool is_so) { return is_so ? uniform : varying; };
    switch (call_kind(call)) {
        case Call::index: {
            const unsigned which = index_asked(call).value_or(0);
            if (which == thread_index || which == lane_index) {
                const auto zeros = static_cast<unsigned>(std::countr_zero(width_));
                return width_ == 0 ? varying : Shape{.kind = Kind::stepped, .stride = 1, .zeros = zeros};
            }
            return uniform_if(width_ != 0 || which >= block_index);
        }
        case Call::shuffle:
            return uniform_if((*this)[call.getArgOperand(0)].is_uniform() &&
                              (*this)[call.getArgOperand(2)].is_uniform());
        case Call::ballot: return uniform_if((*this)[call.getArgOperand(0)].is_uniform());
        case Call::library:
        case Call::other: return varying;
        default: return uniform;
    }
}

/// For an instruction that gives the right base when it is done on the operands' bases.
Shape Shapes::of_linear(const Instruction& instruction, std::int64_t stride, unsigned zeros) const {
    Shape shape{.kind = Kind::stepped,
                .stride = stride,
                .zeros = std::min(zeros, bits_of(instruction)),
                .is_exact = stride != 0 && may_not_overflow(instruction),
                .cost = 1};
    for (const llvm::Value* value : inputs_of(instruction)) {
        const Shape input = (*this)[value];
        shape.kind = std::max(shape.kind, input.kind);
        shape.is_exact &= input.is_uniform() || input.is_exact || is_within(input, bits_of(*value) - 1);
        shape.cost += input.is_likely() || input.is_exact ? input.cost : 0;
    }
    shape.is_exact &= !shape.is_likely();
    return shape;
}

Shape Shapes::by_ends(const Instruction& instruction, std::int64_t stride) const {
    const auto steps = [&](const llvm::Value* input) { return (*this)[input].stride != 0; };
    if (llvm::count_if(inputs_of(instruction), steps) != 1) {
        return varying;
    }
    Shape shape = of_linear(instruction, stride, 0);
    shape.kind = Kind::likely;
    shape.rule = Rule::ends;
    return shape;
}

Shape Shapes::of_address(const Instruction& instruction) const {
    std::int64_t stride = (*this)[instruction.getOperand(0)].stride;
    for (auto step = llvm::gep_type_begin(instruction); step != llvm::gep_type_end(instruction); ++step) {
        if (const std::int64_t index_stride = (*this)[step.getOperand()].stride; index_stride != 0) {
            const std::uint64_t bytes = step.getSequentialElementStride(instruction.getDataLayout());
            if (bits_of(*step.getOperand()) != 64 || bytes > most_stride) {
                return varying;
            }
            stride += index_stride * static_cast<std::int64_t>(bytes);
        }
    }
    return of_linear(instruction, stride, 0);
}

Shape Shapes::of_extension(const Instruction& instruction) const {
    const Shape narrow = (*this)[instruction.getOperand(0)];
    Shape shape = of_linear(instruction, narrow.stride, narrow.zeros);
    if (is_within(narrow, bits_of(*instruction.getOperand(0)) - 1)) {
        return shape;
    }
    if (narrow.is_exact && (llvm::isa<llvm::SExtInst>(instruction) || instruction.hasNonNeg())) {
        shape.rule = Rule::widened;
        return shape;
    }
    return by_ends(instruction, narrow.stride);
}

Shape Shapes::of_select(const Instruction& instruction) const {
    const Shape condition = (*this)[instruction.getOperand(0)];
    const Shape if_true = (*this)[instruction.getOperand(1)];
    const Shape if_false = (*this)[instruction.getOperand(2)];
    if (condition.is_varying() || if_true.is_varying() || if_false.is_varying()) {
        return varying;
    }
    if (if_true.stride == if_false.stride) {
        return of_linear(instruction, if_true.stride, std::min(if_true.zeros, if_false.zeros));
    }
    // The other arm is most often a bound, or the guard of a division.
    const auto rank = [](const Shape& arm) { return arm.is_likely() ? 2 : static_cast<int>(arm.stride != 0); };
    const bool takes_true = rank(if_true) > rank(if_false);
    Shape shape = of_linear(instruction, (takes_true ? if_true : if_false).stride, 0);
    shape.kind = Kind::likely;
    shape.rule = takes_true ? Rule::true_arm : Rule::false_arm;
    return shape;
}

/// A quotient is uniform, and a remainder keeps the stride, where no multiple of the divisor falls among the lanes.
Shape Shapes::of_quotient(const Instruction& instruction) const {
    const Shape dividend = (*this)[instruction.getOperand(0)];
    const llvm::APInt* constant = constant_operand(instruction);
    const unsigned opcode = instruction.getOpcode();
    const unsigned bits = bits_of(instruction);
    llvm::APInt divisor;
    bool is_remainder = opcode == Instruction::URem || opcode == Instruction::SRem;
    if (instruction.isIntDivRem()) {
        if (constant == nullptr) {
            return by_ends(instruction, is_remainder ? dividend.stride : 0);
        }
        divisor = *constant;
    } else if (constant != nullptr && (opcode == Instruction::LShr || opcode == Instruction::AShr)) {
        divisor = llvm::APInt(bits, 1).shl(*constant);
    } else if (constant != nullptr && opcode == Instruction::And && (constant->isMask() || constant->isShiftedMask())) {
        is_remainder = constant->isMask();
        divisor = is_remainder ? *constant + 1 : llvm::APInt(bits, 1).shl(constant->countr_zero());
    } else {
        return varying;
    }
    const std::int64_t stride = is_remainder ? dividend.stride : 0;
    const bool rounds_down = opcode != Instruction::SDiv && opcode != Instruction::SRem;
    if (rounds_down && is_within(dividend, std::min(divisor.countr_zero(), bits - 1))) {
        return of_linear(instruction, stride, is_remainder ? std::min(dividend.zeros, divisor.countr_zero()) : 0);
    }
    const bool is_monotonic = opcode != Instruction::And || is_remainder || constant->isNegatedPowerOf2();
    return is_monotonic && divisor.ugt(span(dividend)) ? by_ends(instruction, stride) : varying;
}

Shape Shapes::of_comparison(const Instruction& instruction) const {
    const auto& comparison = llvm::cast<llvm::ICmpInst>(instruction);
    const llvm::Value& left = *comparison.getOperand(0);
    if (!left.getType()->isIntegerTy()) {
        return varying;
    }
    // The answer changes at this bound, which cannot fall among the lanes if it is as aligned as they are.
    const llvm::CmpInst::Predicate predicate = comparison.getPredicate();
    const Shape right = (*this)[comparison.getOperand(1)];
    unsigned bound_zeros = 0;
    if (llvm::ICmpInst::isLT(predicate) || llvm::ICmpInst::isGE(predicate)) {
        bound_zeros = right.zeros;
    } else if (const llvm::APInt* constant = constant_operand(comparison);
               constant != nullptr && comparison.isRelational()) {
        bound_zeros = constant->countr_one();
    }
    if (right.is_uniform() && is_within((*this)[&left], std::min(bound_zeros, bits_of(left) - 1))) {
        return of_linear(instruction, 0, 0);
    }
    return by_ends(instruction, 0);
}

std::uint64_t bytes_between_lanes(const llvm::AllocaInst& local) {
    if (const llvm::MDNode* note = local.getMetadata(interleaved_note)) {
        return llvm::mdconst::extract<llvm::ConstantInt>(note->getOperand(0))->getZExtValue();
    }
    const std::uint64_t bytes = local.getAllocationSize(local.getDataLayout()).value_or(llvm::TypeSize::getZero());
    return llvm::alignTo(std::max<std::uint64_t>(bytes, 1), local.getAlign());
}

void mark_interleaved(llvm::AllocaInst& local, std::uint64_t element_bytes) {
    auto* bytes = llvm::ConstantInt::get(llvm::Type::getInt64Ty(local.getContext()), element_bytes);
    local.setMetadata(interleaved_note, llvm::MDNode::get(local.getContext(), llvm::ConstantAsMetadata::get(bytes)));
}

}  // namespace heddle::cpu::plugin
