#include "compiler/arithmetic.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace heddle::cpu::plugin {
namespace {

using llvm::Instruction;

/// Division by zero gives all ones. The guard looks at the divisor alone, which so stays uniform in a warp.
llvm::Value* safe_division(llvm::IRBuilder<>& builder, llvm::BinaryOperator& division) {
    llvm::Type* type = division.getType();
    llvm::Value* all_ones = llvm::Constant::getAllOnesValue(type);
    llvm::Value* dividend = division.getOperand(0);
    llvm::Value* divisor = builder.CreateFreeze(division.getOperand(1));
    const bool is_signed = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
    llvm::Value* is_zero = builder.CreateIsNull(divisor);
    llvm::Value* is_minus_one = is_signed ? builder.CreateICmpEQ(divisor, all_ones) : builder.getFalse();
    llvm::Value* result = builder.CreateBinOp(
        division.getOpcode(), dividend,
        builder.CreateSelect(builder.CreateOr(is_zero, is_minus_one), llvm::ConstantInt::get(type, 1), divisor));
    if (division.getOpcode() == Instruction::SDiv) {
        result = builder.CreateSelect(is_minus_one, builder.CreateNeg(dividend), result);
    }
    return builder.CreateSelect(is_zero, all_ones, result);
}

llvm::Value* safe_shift(llvm::IRBuilder<>& builder, llvm::BinaryOperator& shift) {
    llvm::Type* type = shift.getType();
    llvm::Value* most = llvm::ConstantInt::get(type, type->getScalarSizeInBits() - 1);
    llvm::Value* is_too_far = builder.CreateICmpUGT(shift.getOperand(1), most);
    llvm::Value* result = builder.CreateBinOp(shift.getOpcode(), shift.getOperand(0),
                                              builder.CreateSelect(is_too_far, most, shift.getOperand(1)));
    return shift.getOpcode() == Instruction::AShr
               ? result
               : builder.CreateSelect(is_too_far, llvm::Constant::getNullValue(type), result);
}

/// A GPU converts to 32 bits and keeps the low ones.
llvm::Value* safe_conversion(llvm::IRBuilder<>& builder, Instruction& conversion) {
    llvm::Type* type = conversion.getType();
    llvm::Value* real = conversion.getOperand(0);
    llvm::Type* wide = type->getWithNewBitWidth(std::max(type->getScalarSizeInBits(), 32U));
    const auto intrinsic =
        conversion.getOpcode() == Instruction::FPToSI ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
    return builder.CreateTrunc(builder.CreateIntrinsic(intrinsic, {wide, real->getType()}, {real}), type);
}

/// Null for an instruction that needs none.
llvm::Value* replacement_for(Instruction& instruction) {
    llvm::IRBuilder<> builder(&instruction);
    if (instruction.isIntDivRem()) {
        const auto* divisor = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
        return divisor != nullptr && !divisor->isZero() && !divisor->isMinusOne()
                   ? nullptr
                   : safe_division(builder, llvm::cast<llvm::BinaryOperator>(instruction));
    }
    if (instruction.isShift()) {
        const auto* distance = llvm::dyn_cast<llvm::ConstantInt>(instruction.getOperand(1));
        return distance != nullptr && distance->getValue().ult(distance->getBitWidth())
                   ? nullptr
                   : safe_shift(builder, llvm::cast<llvm::BinaryOperator>(instruction));
    }
    return llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction) ? safe_conversion(builder, instruction) : nullptr;
}

}  // namespace

void follow_gpu_arithmetic(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
            if (llvm::Value* replacement = replacement_for(instruction)) {
                instruction.replaceAllUsesWith(replacement);
                instruction.eraseFromParent();
            }
        }
    }
}

}  // namespace heddle::cpu::plugin
