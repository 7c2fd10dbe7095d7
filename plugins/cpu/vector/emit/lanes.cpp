#include "vector/emit/lanes.hpp"

#include <llvm/IR/MDBuilder.h>

namespace heddle::cpu::plugin {
namespace {

constexpr unsigned widest_lane_bytes = 16;

}  // namespace

/// A vector on the stack, where single lanes can be reached. LLVM would pack integers of an odd size.
struct Lanes::Column {
    Lanes& lanes;
    Value* memory;
    llvm::Type* element;
    llvm::Type* stored;

    void write(Value* vector) const {
        lanes.CreateAlignedStore(resize(vector, lanes.widen(stored)), memory, alignment);
    }
    Value* read() const {
        return resize(lanes.CreateAlignedLoad(lanes.widen(stored), memory, alignment), lanes.widen(element));
    }
    void write(Value* lane, Value* value) const { lanes.CreateStore(resize(value, stored), place(lane)); }
    Value* read(Value* lane) const { return resize(lanes.CreateLoad(stored, place(lane)), element); }

    Value* place(Value* lane) const { return lanes.CreateGEP(stored, memory, lane); }
    Value* resize(Value* value, llvm::Type* type) const {
        return element == stored ? value : lanes.CreateZExtOrTrunc(value, type);
    }

    static inline const llvm::Align alignment{64};
};

Lanes::Lanes(llvm::Function& into, unsigned lanes, const llvm::TargetTransformInfo& machine, unsigned vector_bits)
    : IRBuilder(llvm::BasicBlock::Create(into.getContext(), "", &into)),
      function(into),
      width(lanes),
      target(machine),
      register_bits(vector_bits),
      mask(all_on()) {}

llvm::ConstantInt* Lanes::all_on() const {
    return llvm::ConstantInt::get(function.getContext(), llvm::APInt::getAllOnes(width));
}

Value* Lanes::first_on() {
    return are_all_on() ? getInt64(0)
                        : CreateZExt(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, mask, getTrue()), getInt64Ty());
}

Value* Lanes::last_on() {
    if (are_all_on()) {
        return getInt64(width - 1);
    }
    Value* above = CreateZExt(CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, mask, getTrue()), getInt64Ty());
    return CreateSub(getInt64(width - 1), above);
}

llvm::BasicBlock* Lanes::new_block(const llvm::Twine& name) const {
    return llvm::BasicBlock::Create(function.getContext(), name, &function);
}

llvm::AllocaInst* Lanes::new_local(llvm::Type* type) const {
    llvm::BasicBlock& entry = function.getEntryBlock();
    return llvm::IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

void Lanes::expect(Value* condition, llvm::BasicBlock* usual, llvm::BasicBlock* rare) {
    CreateCondBr(condition, usual, rare, llvm::MDBuilder(getContext()).createBranchWeights(255, 1));
}

llvm::Type* Lanes::widen(llvm::Type* type) const {
    if (!type->isStructTy()) {
        return llvm::FixedVectorType::get(type, width);
    }
    std::vector<llvm::Type*> fields;
    for (llvm::Type* field : type->subtypes()) {
        fields.push_back(widen(field));
    }
    return llvm::StructType::get(type->getContext(), fields);
}

Value* Lanes::splat(Value* value) {
    if (!value->getType()->isStructTy()) {
        return CreateVectorSplat(width, value);
    }
    Value* result = llvm::PoisonValue::get(widen(value->getType()));
    for (unsigned field = 0; field < value->getType()->getStructNumElements(); ++field) {
        result = CreateInsertValue(result, splat(CreateExtractValue(value, field)), field);
    }
    return result;
}

llvm::Constant* Lanes::steps(llvm::Type* type, std::int64_t stride) const {
    std::vector<llvm::Constant*> values(width);
    for (unsigned lane = 0; lane < width; ++lane) {
        values[lane] = llvm::ConstantInt::getSigned(type, stride * lane);
    }
    return llvm::ConstantVector::get(values);
}

Value* Lanes::to_bits(Value* flags) {
    return CreateBitCast(CreateFreeze(flags), getIntNTy(width));
}

Value* Lanes::to_flags(Value* bits) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantInt>(bits); known != nullptr && known->isMinusOne()) {
        return splat(getTrue());
    }
    return CreateBitCast(bits, widen(getInt1Ty()));
}

Value* Lanes::blend(Value* bits, Value* chosen, Value* other) {
    if (bits == all_on()) {
        return chosen;
    }
    if (!chosen->getType()->isStructTy()) {
        return CreateSelect(to_flags(bits), chosen, other);
    }
    for (unsigned field = 0; field < chosen->getType()->getStructNumElements(); ++field) {
        other = CreateInsertValue(
            other, blend(bits, CreateExtractValue(chosen, field), CreateExtractValue(other, field)), field);
    }
    return other;
}

Lanes::Column Lanes::column(std::size_t index, llvm::Type* element) {
    while (scratch_.size() <= index) {
        scratch_.push_back(new_local(llvm::ArrayType::get(getInt8Ty(), std::uint64_t{width} * widest_lane_bytes)));
        scratch_.back()->setAlignment(Column::alignment);
    }
    const auto bits = static_cast<unsigned>(llvm::PowerOf2Ceil(std::max(8U, element->getScalarSizeInBits())));
    return {*this, scratch_[index], element, element->isIntegerTy() ? getIntNTy(bits) : element};
}

Value* Lanes::each_lane(llvm::ArrayRef<Value*> inputs, llvm::Type* type, LaneWork work, unsigned unrolled) {
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        if (inputs[index]->getType()->isVectorTy()) {
            column(index, inputs[index]->getType()->getScalarType()).write(inputs[index]);
        }
    }
    const llvm::ArrayRef<llvm::Type*> fields =
        type->isStructTy() || type->isVoidTy() ? type->subtypes() : llvm::ArrayRef(type);
    const auto output = [&](unsigned field) { return column(inputs.size() + field, fields[field]); };
    const auto do_lane = [&](Value* lane) {
        std::vector<Value*> own = inputs.vec();
        for (std::size_t index = 0; index < own.size(); ++index) {
            if (own[index]->getType()->isVectorTy()) {
                own[index] = column(index, own[index]->getType()->getScalarType()).read(lane);
            }
        }
        Value* result = work(own);
        for (unsigned field = 0; field < fields.size(); ++field) {
            output(field).write(lane, type->isStructTy() ? CreateExtractValue(result, field) : result);
        }
    };

    // It counts lanes if all are on, and otherwise holds the bits of those that are left.
    Value* start = are_all_on() ? getInt64(0) : CreateZExt(mask, getInt64Ty());
    llvm::BasicBlock* before = GetInsertBlock();
    llvm::BasicBlock* loop = new_block("each_lane");
    CreateBr(loop);
    SetInsertPoint(loop);
    llvm::PHINode* place = CreatePHI(getInt64Ty(), 2);
    Value* next = nullptr;
    if (are_all_on()) {
        for (unsigned step = 0; step < unrolled; ++step) {
            do_lane(CreateAdd(place, getInt64(step)));
        }
        next = CreateAdd(place, getInt64(unrolled));
    } else {
        do_lane(CreateBinaryIntrinsic(llvm::Intrinsic::cttz, place, getTrue()));
        next = CreateAnd(place, CreateSub(place, getInt64(1)));
    }
    place->addIncoming(start, before);
    place->addIncoming(next, loop);
    llvm::BasicBlock* after = new_block();
    CreateCondBr(CreateICmpNE(next, getInt64(are_all_on() ? width : 0)), loop, after);
    SetInsertPoint(after);

    if (!type->isStructTy()) {
        return type->isVoidTy() ? nullptr : output(0).read();
    }
    Value* result = llvm::PoisonValue::get(widen(type));
    for (unsigned field = 0; field < fields.size(); ++field) {
        result = CreateInsertValue(result, output(field).read(), field);
    }
    return result;
}

}  // namespace heddle::cpu::plugin
