#include "vector/emit/exchanges.hpp"

namespace heddle::cpu::plugin {
namespace {

/// Lane i gets `vector[sources[i]]`.
Value* permute(Lanes& lanes, Value* vector, Value* sources) {
    if (const auto* known = llvm::dyn_cast<llvm::ConstantDataVector>(sources)) {
        llvm::SmallVector<int, 32> picks;
        llvm::ShuffleVectorInst::getShuffleMask(known, picks);
        return lanes.CreateShuffleVector(vector, picks);
    }
    llvm::AllocaInst* table = lanes.new_local(vector->getType());
    lanes.CreateStore(vector, table);
    // The source of a lane that is off may be poison.
    Value* safe = lanes.CreateAnd(lanes.CreateFreeze(sources), lanes.width - 1);
    return lanes.CreateMaskedGather(vector->getType(), lanes.CreateGEP(lanes.getInt32Ty(), table, safe),
                                    llvm::Align(4));
}

}  // namespace

Value* emit_shuffle(Values& values, const llvm::CallInst& call) {
    Lanes& lanes = values.lanes;
    const Value* members = call.getArgOperand(0);
    const Value* source = call.getArgOperand(2);
    // A lane that is off may not spread poison, even to a program that was wrong to ask it.
    Value* own = lanes.CreateFreeze(values.vector(call.getArgOperand(1)));
    if (values.shapes[&call].is_uniform()) {
        return lanes.CreateExtractElement(own, lanes.CreateAnd(values.base(source), lanes.width - 1));
    }
    Value* sources = lanes.CreateAnd(values.vector(source), lanes.width - 1);
    Value* present = lanes.CreateAnd(values.vector(members), lanes.splat(lanes.mask));
    Value* is_present = lanes.CreateTrunc(lanes.CreateLShr(present, sources), lanes.widen(lanes.getInt1Ty()));
    const auto* known = llvm::dyn_cast<llvm::Constant>(present);
    Value* moved = permute(lanes, own, sources);
    return known != nullptr && known->isAllOnesValue() ? moved : lanes.CreateSelect(is_present, moved, own);
}

Value* emit_votes(Values& values, const Value* predicate) {
    Lanes& lanes = values.lanes;
    Value* holds = lanes.CreateIsNotNull(values.narrowest(predicate));
    if (values.shapes[predicate].is_uniform()) {
        return lanes.CreateSelect(holds, lanes.mask, lanes.getIntN(lanes.width, 0));
    }
    return lanes.CreateAnd(lanes.to_bits(holds), lanes.mask);
}

Value* emit_ballot(Values& values, const llvm::CallInst& call) {
    Lanes& lanes = values.lanes;
    Value* votes = emit_votes(values, call.getArgOperand(1));
    Value* members = values.narrowest(call.getArgOperand(0));
    return lanes.CreateAnd(members->getType()->isVectorTy() ? lanes.splat(votes) : votes, members);
}

}  // namespace heddle::cpu::plugin
