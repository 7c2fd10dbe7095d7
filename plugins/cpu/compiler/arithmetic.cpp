#include "compiler/arithmetic.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace heddle::cpu::plugin {
namespace {

using llvm::Instruction;

/// Division by zero gives all ones.
llvm::Value* safe_division(llvm::IRBuilder<>& builder, llvm::BinaryOperator& division) {
    llvm::Type* type = division.getType();
    llvm::Value* dividend = division.getOperand(0);
    llvm::Value* divisor = builder.CreateFreeze(division.getOperand(1));
    llvm::Value* is_zero = builder.CreateIsNull(divisor);
    llvm::Value* traps = is_zero;
    if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
        const auto least = llvm::APInt::getSignedMinValue(type->getScalarSizeInBits());
        traps = builder.CreateOr(
            traps, builder.CreateAnd(builder.CreateICmpEQ(divisor, llvm::Constant::getAllOnesValue(type)),
                                     builder.CreateICmpEQ(dividend, llvm::ConstantInt::get(type, least))));
    }
    llvm::Value* result = builder.CreateBinOp(division.getOpcode(), dividend,
                                              builder.CreateSelect(traps, llvm::ConstantInt::get(type, 1), divisor));
    return builder.CreateSelect(is_zero, llvm::Constant::getAllOnesValue(type), result);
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
        return safe_division(builder, llvm::cast<llvm::BinaryOperator>(instruction));
    }
    if (instruction.isShift()) {
        return safe_shift(builder, llvm::cast<llvm::BinaryOperator>(instruction));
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
