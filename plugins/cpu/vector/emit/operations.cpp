#include "vector/emit/operations.hpp"

#include <fmt/format.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "runtime/symbols.hpp"
#include "vector/emit/bases.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Instruction;
namespace intrinsic = llvm::Intrinsic;

/// No CPU divides vectors of integers, but a double holds the quotient of two 32-bit ones well enough to truncate.
Value* divide_as_reals(Values& values, const Instruction& division) {
    Lanes& lanes = values.lanes;
    const bool is_signed = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
    Value* dividend = values.vector(division.getOperand(0));
    Value* divisor = values.vector(division.getOperand(1));
    const auto real = [&](Value* whole) {
        return lanes.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, whole,
                                lanes.widen(lanes.getDoubleTy()));
    };
    Value* real_dividend = real(dividend);
    Value* quotient = lanes.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                                       lanes.CreateFDiv(real_dividend, real(divisor)), dividend->getType());
    const bool wants_quotient = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv;
    return wants_quotient ? quotient : lanes.CreateSub(dividend, lanes.CreateMul(quotient, divisor));
}

/// LLVM would do the lanes of this one by one.
Value* convert_saturating(Values& values, const llvm::CallInst& call) {
    Lanes& lanes = values.lanes;
    const bool is_signed = call.getIntrinsicID() == intrinsic::fptosi_sat;
    const unsigned bits = call.getType()->getScalarSizeInBits();
    llvm::Type* type = lanes.widen(call.getType());
    Value* real = values.vector(call.getArgOperand(0));
    const double limit = std::ldexp(1.0, static_cast<int>(is_signed ? bits - 1 : bits));
    const auto pick = [&](llvm::CmpInst::Predicate test, double bound, const llvm::APInt& then, Value* otherwise) {
        return lanes.CreateSelect(lanes.CreateFCmp(test, real, llvm::ConstantFP::get(real->getType(), bound)),
                                  llvm::ConstantInt::get(type, then), otherwise);
    };
    Value* whole = lanes.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, real, type);
    if (!is_signed) {
        whole = pick(llvm::CmpInst::FCMP_ULE, 0, llvm::APInt::getZero(bits), whole);
        return pick(llvm::CmpInst::FCMP_OGE, limit, llvm::APInt::getMaxValue(bits), whole);
    }
    whole = pick(llvm::CmpInst::FCMP_UNO, 0, llvm::APInt::getZero(bits), whole);
    whole = pick(llvm::CmpInst::FCMP_OLE, -limit, llvm::APInt::getSignedMinValue(bits), whole);
    return pick(llvm::CmpInst::FCMP_OGE, limit, llvm::APInt::getSignedMaxValue(bits), whole);
}

/// Its name in the C library. Empty for an intrinsic that is an instruction.
std::string c_name_of(const llvm::CallInst& call) {
    llvm::StringRef name = call.getCalledFunction()->getName();
    if (!call.getCalledFunction()->isIntrinsic()) {
        name.consume_front("__heddle_c_");
        return name.str();
    }
    name = name.split('.').second.split('.').first;
    if (!llvm::is_contained({"exp", "exp2", "exp10", "log", "log2", "log10", "pow", "sin", "cos", "tan", "asin", "acos",
                             "atan", "sinh", "cosh", "tanh"},
                            name)) {
        return {};
    }
    return name.str() + (call.getType()->isFloatTy() ? "f" : "");
}

/// Calls glibc's libmvec, a register at a time. Null if that lacks the function.
Value* call_vector_math(Values& values, const llvm::CallInst& call, const std::string& name) {
    Lanes& lanes = values.lanes;
    llvm::Type* type = call.getType();
    if (!(type->isFloatTy() || type->isDoubleTy()) ||
        llvm::any_of(call.args(), [&](const Value* input) { return input->getType() != type; })) {
        return nullptr;
    }
    const unsigned register_bits = std::min(lanes.register_bits, lanes.width * type->getScalarSizeInBits());
    const unsigned count = register_bits / type->getScalarSizeInBits();
    const char level = register_bits == 512 ? 'e' : register_bits == 256 ? 'd' : 'b';
    const std::string symbol = fmt::format("_ZGV{}N{}{}_{}", level, count, std::string(call.arg_size(), 'v'), name);
    if (runtime_symbol(symbol) == nullptr) {
        return nullptr;
    }
    llvm::Type* piece = llvm::FixedVectorType::get(type, count);
    const llvm::FunctionCallee callee = lanes.function.getParent()->getOrInsertFunction(
        symbol, llvm::FunctionType::get(piece, std::vector(call.arg_size(), piece), false));
    std::vector<Value*> inputs;
    for (const Value* input : call.args()) {
        // A lane that is off could send the others down the library's slow path.
        inputs.push_back(lanes.blend(lanes.mask, values.vector(input), llvm::ConstantFP::get(lanes.widen(type), 0.5)));
    }
    std::vector<Value*> results;
    for (unsigned first = 0; first < lanes.width; first += count) {
        std::vector<Value*> pieces = inputs;
        for (Value*& input : pieces) {
            input = lanes.CreateShuffleVector(input, llvm::createSequentialMask(first, count, 0));
        }
        llvm::CallInst* result = lanes.CreateCall(callee, pieces);
        result->setDoesNotAccessMemory();
        results.push_back(result);
    }
    return results.size() == 1 ? results.front() : llvm::concatenateVectors(lanes, results);
}

/// Null where each lane must make the call for itself.
Value* call_for_all(Values& values, const llvm::CallInst& call) {
    Lanes& lanes = values.lanes;
    if (!call.doesNotAccessMemory()) {
        return nullptr;
    }
    if (const std::string name = c_name_of(call); !name.empty()) {
        return call_vector_math(values, call, name);
    }
    const intrinsic::ID id = call.getIntrinsicID();
    if (id == intrinsic::fptosi_sat || id == intrinsic::fptoui_sat) {
        return convert_saturating(values, call);
    }
    if (!llvm::isTriviallyVectorizable(id) || id == intrinsic::powi) {
        return nullptr;
    }
    std::vector<Value*> inputs;
    for (const llvm::Use& input : call.args()) {
        const bool is_option = llvm::isVectorIntrinsicWithScalarOpAtArg(id, input.getOperandNo());
        inputs.push_back(is_option ? values.base(input) : values.vector(input));
    }
    return lanes.CreateIntrinsic(lanes.widen(call.getType()), id, inputs);
}

}  // namespace

Value* emit_by_lane(Values& values, const Instruction& instruction) {
    std::vector<Value*> inputs;
    for (const Value* input : inputs_of(instruction)) {
        inputs.push_back(values.narrowest(input));
    }
    return values.lanes.each_lane(inputs, instruction.getType(), [&](llvm::ArrayRef<Value*> own) {
        return emit_copy(values.lanes, instruction, own, instruction.getType());
    });
}

Value* emit_vector(Values& values, const Instruction& instruction) {
    Lanes& lanes = values.lanes;
    if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
        Value* result = call_for_all(values, *call);
        return result != nullptr ? result : emit_by_lane(values, instruction);
    }
    if (instruction.isIntDivRem() && !llvm::isa<llvm::ConstantInt>(instruction.getOperand(1))) {
        return instruction.getType()->getScalarSizeInBits() <= 32 ? divide_as_reals(values, instruction)
                                                                  : emit_by_lane(values, instruction);
    }
    if (instruction.getOpcode() == Instruction::FRem) {
        return emit_by_lane(values, instruction);
    }
    const bool is_select = llvm::isa<llvm::SelectInst>(instruction);
    std::vector<Value*> inputs;
    for (const llvm::Use& input : instruction.operands()) {
        const bool may_be_scalar =
            llvm::isa<llvm::GetElementPtrInst>(instruction) || (is_select && input.getOperandNo() == 0);
        inputs.push_back(may_be_scalar ? values.narrowest(input) : values.vector(input));
    }
    if (is_select && instruction.getType()->isStructTy() && inputs[0]->getType()->isVectorTy()) {
        return lanes.blend(lanes.to_bits(inputs[0]), inputs[1], inputs[2]);
    }
    return emit_copy(lanes, instruction, inputs, lanes.widen(instruction.getType()));
}

}  // namespace heddle::cpu::plugin
