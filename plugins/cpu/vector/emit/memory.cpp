#include "vector/emit/memory.hpp"

#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "vector/calls.hpp"
#include "vector/emit/bases.hpp"
#include "vector/emit/deferred.hpp"
#include "vector/emit/operations.hpp"
#include "vector/emit/structs.hpp"

namespace heddle::cpu::plugin {
namespace {

/// One load or store, for all lanes.
class Access {
public:
    Access(Values& values, const llvm::Instruction& instruction, llvm::Type* type)
        : values_(values),
          lanes_(values.lanes),
          instruction_(instruction),
          address_(llvm::getLoadStorePointerOperand(&instruction)),
          type_(type),
          vector_type_(lanes_.widen(type)),
          bytes_(static_cast<std::int64_t>(instruction.getDataLayout().getTypeStoreSize(type))),
          stride_(values.shapes[address_].stride),
          // A vector packs other types unlike an array.
          is_plain_(!instruction.isAtomic() && llvm::has_single_bit(static_cast<std::uint64_t>(bytes_)) &&
                    instruction.getDataLayout().typeSizeEqualsStoreSize(type)) {}

    Value* load() {
        return values_.if_stepped(address_, [&] { return load_stepped(); }, [&] { return gather(); });
    }

    void store(const Value* stored) {
        values_.if_stepped(address_, [&] { return store_stepped(stored); }, [&] { return scatter(stored); });
    }

private:
    bool is_contiguous() const { return is_plain_ && std::abs(stride_) == bytes_; }
    Value* lowest_address() { return address_of_lane(stride_ < 0 ? lanes_.width - 1 : 0); }
    Value* address_of_lane(std::int64_t lane) {
        return lanes_.CreatePtrAdd(values_.base(address_), lanes_.getInt64(lane * stride_));
    }
    Value* in_memory_order(Value* vector) { return stride_ < 0 ? lanes_.CreateVectorReverse(vector) : vector; }
    Value* flags() { return lanes_.to_flags(lanes_.mask); }

    Value* load_stepped() {
        constexpr std::int64_t most_fields = 4;
        if (stride_ == 0) {
            return lanes_.splat(load_at(type_, values_.base(address_)));
        }
        if (is_contiguous() && lanes_.are_all_on()) {
            return in_memory_order(load_at(vector_type_, lowest_address()));
        }
        if (is_contiguous() && lanes_.target.isLegalMaskedLoad(vector_type_, any_alignment)) {
            return in_memory_order(
                lanes_.CreateMaskedLoad(vector_type_, lowest_address(), any_alignment, in_memory_order(flags())));
        }
        if (is_plain_ && lanes_.are_all_on() && stride_ > 0 && stride_ % bytes_ == 0 &&
            stride_ <= most_fields * bytes_) {
            return load_field(static_cast<unsigned>(stride_ / bytes_));
        }
        if (!lanes_.are_all_on()) {
            return values_.shapes[address_].is_likely() ? emit_by_lane(values_, instruction_) : gather();
        }
        Value* result = llvm::PoisonValue::get(vector_type_);
        for (unsigned lane = 0; lane < lanes_.width; ++lane) {
            result = lanes_.CreateInsertElement(result, load_at(type_, address_of_lane(lane)), lane);
        }
        return result;
    }

    /// One field of an array of small structs. What lies between the lanes is read too, but nothing past the last.
    Value* load_field(unsigned fields) {
        const unsigned half = lanes_.width / 2;
        llvm::Type* half_type = llvm::FixedVectorType::get(type_, half * fields);
        Value* low = load_at(half_type, values_.base(address_));
        Value* high = load_at(half_type, lanes_.CreatePtrAdd(address_of_lane(half - 1), lanes_.getInt64(bytes_)));
        llvm::SmallVector<int, 16> picks = llvm::createStrideMask(0, fields, half);
        llvm::append_range(picks, llvm::createStrideMask((half * fields) + fields - 1, fields, half));
        return lanes_.CreateShuffleVector(low, high, picks);
    }

    /// The rare way of a likely address is kept short.
    Value* gather() {
        const bool is_native =
            lanes_.target.isLegalMaskedGather(vector_type_, any_alignment) &&
            !lanes_.target.forceScalarizeMaskedGather(llvm::cast<llvm::VectorType>(vector_type_), any_alignment);
        const bool is_worth_unrolling = lanes_.are_all_on() && !values_.shapes[address_].is_likely();
        if (!is_plain_ || (!is_native && !is_worth_unrolling)) {
            return emit_by_lane(values_, instruction_);
        }
        return lanes_.CreateMaskedGather(vector_type_, values_.vector(address_), any_alignment, flags());
    }

    Value* store_stepped(const Value* stored) {
        if (stride_ == 0) {
            Value* value = values_.narrowest(stored);
            store_at(value->getType()->isVectorTy() ? lanes_.CreateExtractElement(value, lanes_.last_on()) : value,
                     values_.base(address_));
        } else if (is_contiguous() && lanes_.are_all_on()) {
            store_at(in_memory_order(values_.vector(stored)), lowest_address());
        } else if (is_contiguous() && lanes_.target.isLegalMaskedStore(vector_type_, any_alignment)) {
            Value* vector = in_memory_order(values_.vector(stored));
            Value* address = lowest_address();
            lanes_.CreateMaskedStore(vector, address, any_alignment, in_memory_order(flags()));
        } else if (lanes_.are_all_on()) {
            for (unsigned lane = 0; lane < lanes_.width; ++lane) {
                Value* value = lanes_.CreateExtractElement(values_.vector(stored), lane);
                store_at(value, address_of_lane(lane));
            }
        } else {
            emit_by_lane(values_, instruction_);
        }
        return nullptr;
    }

    Value* scatter(const Value* stored) {
        if (!is_plain_ || !lanes_.target.isLegalMaskedScatter(vector_type_, any_alignment)) {
            return emit_by_lane(values_, instruction_);
        }
        Value* vector = values_.vector(stored);
        Value* addresses = values_.vector(address_);
        lanes_.CreateMaskedScatter(vector, addresses, any_alignment, flags());
        return nullptr;
    }

    Value* load_at(llvm::Type* type, Value* address) {
        llvm::LoadInst* load = lanes_.CreateAlignedLoad(type, address, any_alignment, instruction_.isVolatile());
        if (instruction_.isAtomic()) {
            load->setAlignment(llvm::Align(bytes_));
            load->setAtomic(llvm::cast<llvm::LoadInst>(instruction_).getOrdering());
        }
        return load;
    }

    void store_at(Value* value, Value* address) {
        llvm::StoreInst* store = lanes_.CreateAlignedStore(value, address, any_alignment, instruction_.isVolatile());
        if (instruction_.isAtomic()) {
            store->setAlignment(llvm::Align(bytes_));
            store->setAtomic(llvm::cast<llvm::StoreInst>(instruction_).getOrdering());
        }
    }

    static constexpr llvm::Align any_alignment{};

    Values& values_;
    Lanes& lanes_;
    const llvm::Instruction& instruction_;
    const Value* address_;
    llvm::Type* type_;
    llvm::Type* vector_type_;
    std::int64_t bytes_;
    std::int64_t stride_;
    bool is_plain_;
};

bool is_in_shared_memory(const Value* address) {
    llvm::SmallVector<const Value*> objects;
    llvm::getUnderlyingObjects(address, objects, nullptr, 0);
    return llvm::all_of(objects, [](const Value* object) { return call_kind(*object) == Call::shared; });
}

/// What the lanes that are on would do together, as one operand. Null for an operation that has no such thing.
Value* combined_operand(Lanes& lanes, llvm::AtomicRMWInst::BinOp operation, Value* operands) {
    llvm::Type* type = operands->getType();
    const unsigned bits = type->getScalarSizeInBits();
    const auto padded = [&](const llvm::APInt& neutral) {
        return lanes.blend(lanes.mask, operands, llvm::ConstantInt::get(type, neutral));
    };
    using Atomic = llvm::AtomicRMWInst;
    switch (operation) {
        case Atomic::Add:
        case Atomic::Sub: return lanes.CreateAddReduce(padded(llvm::APInt::getZero(bits)));
        case Atomic::Or: return lanes.CreateOrReduce(padded(llvm::APInt::getZero(bits)));
        case Atomic::And: return lanes.CreateAndReduce(padded(llvm::APInt::getAllOnes(bits)));
        case Atomic::Max: return lanes.CreateIntMaxReduce(padded(llvm::APInt::getSignedMinValue(bits)), true);
        case Atomic::Min: return lanes.CreateIntMinReduce(padded(llvm::APInt::getSignedMaxValue(bits)), true);
        case Atomic::UMax: return lanes.CreateIntMaxReduce(padded(llvm::APInt::getZero(bits)));
        case Atomic::UMin: return lanes.CreateIntMinReduce(padded(llvm::APInt::getAllOnes(bits)));
        case Atomic::FAdd: {
            Value* nothing = llvm::ConstantFP::getNegativeZero(type->getScalarType());
            llvm::CallInst* sum =
                lanes.CreateFAddReduce(nothing, lanes.blend(lanes.mask, operands, lanes.splat(nothing)));
            sum->setHasAllowReassoc(true);
            return sum;
        }
        default: return nullptr;
    }
}

}  // namespace

Value* emit_load(Values& values, const llvm::LoadInst& load) {
    return load.getType()->isStructTy() ? emit_struct_load(values, load) : Access(values, load, load.getType()).load();
}

void emit_store(Values& values, const llvm::StoreInst& store) {
    const Value* stored = store.getValueOperand();
    if (stored->getType()->isStructTy()) {
        emit_struct_store(values, store);
    } else {
        Access(values, store, stored->getType()).store(stored);
    }
}

void emit_prefetch(Values& values, const llvm::CallInst& call) {
    constexpr std::int64_t line_bytes = 64;
    constexpr std::int64_t most_bytes = 8 * line_bytes;
    const Shape shape = values.shapes[call.getArgOperand(0)];
    const std::int64_t bytes = shape.stride * values.lanes.width;
    for (std::int64_t offset = 0; offset < bytes && bytes <= most_bytes; offset += line_bytes) {
        Value* line = values.lanes.CreatePtrAdd(values.base(call.getArgOperand(0)), values.lanes.getInt64(offset));
        emit_copy(values.lanes, call, line, call.getType());
    }
}

Value* emit_atomic(Values& values, const llvm::AtomicRMWInst& atomic) {
    Lanes& lanes = values.lanes;
    // No other CPU thread can reach a block's shared memory.
    const bool is_private = is_in_shared_memory(atomic.getPointerOperand());
    const auto apply = [&](Value* address, Value* operand) -> Value* {
        if (!is_private) {
            return lanes.CreateAtomicRMW(atomic.getOperation(), address, operand, atomic.getAlign(),
                                         atomic.getOrdering());
        }
        Value* old = lanes.CreateLoad(atomic.getType(), address);
        lanes.CreateStore(llvm::buildAtomicRMWValue(atomic.getOperation(), lanes, old, operand), address);
        return old;
    };
    if (atomic.use_empty() && values.shapes[atomic.getPointerOperand()].is_uniform()) {
        if (Value* operand = combined_operand(lanes, atomic.getOperation(), values.vector(atomic.getValOperand()))) {
            Value* address = values.base(atomic.getPointerOperand());
            if (!emit_deferred(lanes, values.turns, atomic, address, operand)) {
                apply(address, operand);
            }
            return nullptr;
        }
    }
    // A table's indices are fewer bytes to set down and pick up than its addresses.
    const auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(atomic.getPointerOperand());
    std::vector<Value*> inputs{values.narrowest(atomic.getValOperand())};
    for (const Value* part :
         element != nullptr ? element->operands() : llvm::make_range(atomic.op_begin(), atomic.op_begin() + 1)) {
        inputs.push_back(values.narrowest(part));
    }
    constexpr unsigned unrolled = 8;
    return lanes.each_lane(
        inputs, atomic.use_empty() ? lanes.getVoidTy() : atomic.getType(),
        [&](llvm::ArrayRef<Value*> own) {
            return apply(element != nullptr
                             ? lanes.CreateGEP(element->getSourceElementType(), own[1], own.drop_front(2))
                             : own[1],
                         own[0]);
        },
        is_private ? unrolled : 1);
}

}  // namespace heddle::cpu::plugin
