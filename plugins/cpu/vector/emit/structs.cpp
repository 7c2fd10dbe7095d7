#include "vector/emit/structs.hpp"

#include <llvm/Analysis/VectorUtils.h>

#include "vector/emit/operations.hpp"

namespace heddle::cpu::plugin {
namespace {

/// It works on as many lanes at a time as one register holds of a field: LLVM is slow to split wider shuffles.
class Structs {
public:
    Structs(Values& values, const Value* address, llvm::Type* type)
        : values_(values),
          lanes_(values.lanes),
          address_(address),
          type_(type),
          field_(type->getStructElementType(0)),
          fields_(type->getStructNumElements()),
          piece_(std::min(lanes_.width, lanes_.register_bits / field_->getScalarSizeInBits())) {}

    Value* load() {
        std::vector<std::vector<Value*>> pieces(fields_);
        for (unsigned first = 0; first < lanes_.width; first += piece_) {
            Value* mixed = lanes_.CreateAlignedLoad(llvm::FixedVectorType::get(field_, piece_ * fields_),
                                                    address_of(first), llvm::Align());
            for (unsigned field = 0; field < fields_; ++field) {
                pieces[field].push_back(
                    lanes_.CreateShuffleVector(mixed, llvm::createStrideMask(field, fields_, piece_)));
            }
        }
        Value* result = llvm::PoisonValue::get(lanes_.widen(type_));
        for (unsigned field = 0; field < fields_; ++field) {
            result = lanes_.CreateInsertValue(result, joined(pieces[field]), field);
        }
        return result;
    }

    Value* store(llvm::ArrayRef<Value*> fields) {
        for (unsigned first = 0; first < lanes_.width; first += piece_) {
            std::vector<Value*> pieces = fields;
            for (Value*& piece : pieces) {
                piece = lanes_.CreateShuffleVector(piece, llvm::createSequentialMask(first, piece_, 0));
            }
            Value* mixed = lanes_.CreateShuffleVector(joined(pieces), llvm::createInterleaveMask(piece_, fields_));
            lanes_.CreateAlignedStore(mixed, address_of(first), llvm::Align());
        }
        return nullptr;
    }

private:
    Value* address_of(unsigned lane) { return lanes_.CreateConstGEP1_32(type_, values_.base(address_), lane); }
    Value* joined(llvm::ArrayRef<Value*> pieces) {
        return pieces.size() == 1 ? pieces.front() : llvm::concatenateVectors(lanes_, pieces);
    }

    Values& values_;
    Lanes& lanes_;
    const Value* address_;
    llvm::Type* type_;
    llvm::Type* field_;
    unsigned fields_;
    unsigned piece_;
};

bool can_move_together(const Values& values, const llvm::Instruction& access, llvm::Type* type) {
    const llvm::Type* field = type->getStructElementType(0);
    const std::int64_t bits = field->getScalarSizeInBits();
    return values.lanes.are_all_on() && llvm::all_equal(type->subtypes()) &&
           llvm::is_contained({8, 16, 32, 64}, bits) &&
           values.shapes[llvm::getLoadStorePointerOperand(&access)].stride == type->getStructNumElements() * bits / 8;
}

}  // namespace

Value* emit_struct_load(Values& values, const llvm::LoadInst& load) {
    const Value* address = load.getPointerOperand();
    const auto by_lane = [&] { return emit_by_lane(values, load); };
    if (!can_move_together(values, load, load.getType())) {
        return by_lane();
    }
    return values.if_stepped(address, [&] { return Structs(values, address, load.getType()).load(); }, by_lane);
}

void emit_struct_store(Values& values, const llvm::StoreInst& store) {
    Lanes& lanes = values.lanes;
    const Value* address = store.getPointerOperand();
    llvm::Type* type = store.getValueOperand()->getType();
    std::vector<Value*> fields(type->getStructNumElements());
    for (unsigned field = 0; field < fields.size(); ++field) {
        fields[field] = lanes.CreateExtractValue(values.vector(store.getValueOperand()), field);
    }
    const auto by_lane = [&] {
        std::vector<Value*> inputs = fields;
        inputs.push_back(values.vector(address));
        return lanes.each_lane(inputs, lanes.getVoidTy(), [&](llvm::ArrayRef<Value*> own) {
            for (unsigned field = 0; field < fields.size(); ++field) {
                lanes.CreateAlignedStore(own[field], lanes.CreateStructGEP(type, own.back(), field), llvm::Align());
            }
            return nullptr;
        });
    };
    if (can_move_together(values, store, type)) {
        values.if_stepped(address, [&] { return Structs(values, address, type).store(fields); }, by_lane);
    } else {
        by_lane();
    }
}

}  // namespace heddle::cpu::plugin
