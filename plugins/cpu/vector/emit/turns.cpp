#include "vector/emit/turns.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "runtime/gangs.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

const llvm::Align line_alignment(64);

/// The blocks at whose start the variable holds a value that may yet be read.
llvm::DenseSet<llvm::BasicBlock*> blocks_where_live(llvm::AllocaInst& variable) {
    llvm::DenseMap<llvm::BasicBlock*, llvm::Instruction*> first_store;
    for (llvm::User* user : variable.users()) {
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
            llvm::Instruction*& first = first_store[store->getParent()];
            first = first != nullptr && first->comesBefore(store) ? first : store;
        }
    }
    std::vector<llvm::BasicBlock*> pending;
    for (llvm::User* user : variable.users()) {
        if (auto* load = llvm::dyn_cast<llvm::LoadInst>(user)) {
            const llvm::Instruction* store = first_store.lookup(load->getParent());
            if (store == nullptr || load->comesBefore(store)) {
                pending.push_back(load->getParent());
            }
        }
    }
    llvm::DenseSet<llvm::BasicBlock*> live;
    while (!pending.empty()) {
        llvm::BasicBlock* block = pending.back();
        pending.pop_back();
        if (live.insert(block).second) {
            llvm::copy_if(llvm::predecessors(block), std::back_inserter(pending),
                          [&](llvm::BasicBlock* earlier) { return !first_store.contains(earlier); });
        }
    }
    return live;
}

}  // namespace

Turns::Turns(Lanes& lanes, const Layout& layout, Value* view)
    : lanes_(lanes),
      layout_(layout),
      view_(view),
      shared_(view_field(lanes.getPtrTy(), offsetof(BlockView, shared))),
      last_block_x_(view_field(lanes.getInt32Ty(), offsetof(BlockView, last_block_x))),
      setup_(lanes.GetInsertBlock()),
      round_(lanes.new_block("round")),
      dispatch_(lanes.new_block("dispatch")),
      start_(lanes.new_block("start")),
      gang_ended_(lanes.new_block("gang_ended")),
      next_(lanes.new_block("next_gang")),
      paused_(lanes.new_local(lanes.getInt1Ty())),
      gave_way_(lanes.new_local(lanes.getInt1Ty())),
      releasing_(lanes.new_local(lanes.getInt1Ty())),
      votes_(lanes.new_local(lanes.getInt32Ty())),
      outcome_(lanes.new_local(lanes.getInt32Ty())) {
    for (std::size_t offset = 0; offset < sizeof(Extent); offset += sizeof(std::uint32_t)) {
        block_indices_.push_back(view_field(lanes.getInt32Ty(), offsetof(BlockView, block) + offset));
        grid_sizes_.push_back(view_field(lanes.getInt32Ty(), offsetof(BlockView, grid) + offset));
    }
    Value* frames = view_field(lanes.getPtrTy(), offsetof(BlockView, frames));
    lanes.CreateStore(lanes.getFalse(), releasing_);
    lanes.CreateStore(lanes.getInt32(0), votes_);
    lanes.CreateBr(round_);

    lanes.SetInsertPoint(round_);
    lanes.CreateStore(lanes.getFalse(), paused_);
    lanes.CreateStore(lanes.getFalse(), gave_way_);
    lanes.CreateBr(dispatch_);

    lanes.SetInsertPoint(dispatch_);
    gang_ = lanes.CreatePHI(lanes.getInt64Ty(), 2, "gang");
    gang_->addIncoming(lanes.getInt64(0), round_);
    block_x_ = lanes.CreatePHI(lanes.getInt32Ty(), 2, "block_x");
    block_x_->addIncoming(block_indices_[0], round_);
    frame_offset_ = lanes.Insert(llvm::BinaryOperator::CreateMul(gang_, lanes.getInt64(0)));
    frame_ = lanes.CreatePtrAdd(frames, frame_offset_, "frame");
    lanes.CreateBr(start_);

    lanes.SetInsertPoint(start_);
    if (layout.has_partial_gangs()) {
        Value* is_last = lanes.CreateICmpUGT(lanes.CreateAdd(index(thread_index), lanes.getInt32(layout.width)),
                                             lanes.getInt32(layout.rows[0]));
        lanes.mask = lanes.CreateSelect(
            is_last, lanes.getInt(llvm::APInt::getLowBitsSet(layout.width, layout.rows[0] % layout.width)),
            lanes.all_on());
    }
}

Value* Turns::view_field(llvm::Type* type, std::size_t offset) {
    return lanes_.CreateLoad(type, lanes_.CreatePtrAdd(view_, lanes_.getInt64(offset)));
}

Value* Turns::index(unsigned which) {
    if (which == lane_index) {
        return lanes_.getInt32(0);
    }
    if (which == block_index && layout_.runs_across_blocks) {
        return block_x_;
    }
    if (which >= block_index) {
        return which >= grid_size ? grid_sizes_[which - grid_size] : block_indices_[which - block_index];
    }
    const Extent counts{layout_.gangs_in_row(), layout_.rows[1], layout_.rows[2]};
    if (counts[which] == 1) {
        return lanes_.getInt32(0);
    }
    Value* place = lanes_.CreateTrunc(gang_, lanes_.getInt32Ty());
    std::uint32_t inner = 1;
    for (unsigned axis = 0; axis < which; ++axis) {
        inner *= counts[axis];
    }
    place = lanes_.CreateUDiv(place, lanes_.getInt32(inner));
    if (inner * counts[which] != layout_.gangs()) {
        place = lanes_.CreateURem(place, lanes_.getInt32(counts[which]));
    }
    return which == thread_index ? lanes_.CreateNUWMul(place, lanes_.getInt32(layout_.width)) : place;
}

std::uint64_t Turns::reserve(std::uint64_t bytes, llvm::Align alignment) {
    const std::uint64_t offset = llvm::alignTo(frame_bytes_, alignment);
    frame_bytes_ = offset + bytes;
    return offset;
}

Value* Turns::in_frame(std::uint64_t offset) {
    return lanes_.CreatePtrAdd(frame_, lanes_.getInt64(offset));
}

Value* Turns::local_array(const llvm::AllocaInst& local) {
    if (!arrays_.contains(&local)) {
        const std::uint64_t bytes = local.getAllocationSize(local.getDataLayout()).value_or(llvm::TypeSize::getZero());
        arrays_[&local] =
            reserve(llvm::alignTo(std::max<std::uint64_t>(bytes, 1), local.getAlign()) * layout_.width, line_alignment);
    }
    return in_frame(arrays_[&local]);
}

llvm::AllocaInst* Turns::new_variable(llvm::Type* type) {
    return variables_.emplace_back(lanes_.new_local(type));
}

// Until finish(), a pause is a plain branch, across which the variables' lives can be seen.
void Turns::pause(bool is_barrier) {
    if (layout_.gangs() > 1) {
        pauses_.push_back({lanes_.GetInsertBlock(), lanes_.new_block("resume"), is_barrier});
        lanes_.CreateBr(pauses_.back().resume);
        lanes_.SetInsertPoint(pauses_.back().resume);
    }
}

Value* Turns::barrier(Value* votes) {
    if (layout_.gangs() == 1) {
        return votes != nullptr ? votes : lanes_.getInt32(0);
    }
    if (votes != nullptr) {
        lanes_.CreateStore(lanes_.CreateAdd(read(votes_), votes), votes_);
    }
    pause(true);
    return read(outcome_);
}

void Turns::give_way() {
    pause(false);
}

void Turns::end_gang() {
    lanes_.CreateBr(gang_ended_);
}

void Turns::stop(llvm::ArrayRef<Value*> cause) {
    Value* rank = lanes_.CreateAdd(index(thread_index), lanes_.CreateTrunc(lanes_.first_on(), lanes_.getInt32Ty()));
    Value* row = lanes_.CreateAdd(index(thread_index + 1),
                                  lanes_.CreateMul(index(thread_index + 2), lanes_.getInt32(layout_.rows[1])));
    rank = lanes_.CreateAdd(rank, lanes_.CreateMul(row, lanes_.getInt32(layout_.rows[0])));
    const auto set = [&](std::size_t offset, Value* value) {
        lanes_.CreateStore(value, lanes_.CreatePtrAdd(view_, lanes_.getInt64(offset)));
    };
    set(offsetof(BlockView, stopped_thread), rank);
    set(offsetof(BlockView, block), index(block_index));
    if (!cause.empty()) {
        set(offsetof(BlockView, expression), cause[0]);
        set(offsetof(BlockView, file), cause[1]);
        set(offsetof(BlockView, line), cause[2]);
    }
    lanes_.CreateRetVoid();
}

void Turns::stop_out_of_step() {
    lanes_.CreateStore(lanes_.getInt8(1),
                       lanes_.CreatePtrAdd(view_, lanes_.getInt64(offsetof(BlockView, is_out_of_step))));
    stop({});
}

/// It is written to the frame where it is set, and read back at the start of each turn that needs it.
void Turns::keep_across_turns(llvm::AllocaInst& variable) {
    const llvm::DenseSet<llvm::BasicBlock*> live = blocks_where_live(variable);
    if (llvm::none_of(pauses_, [&](const Pause& pause) { return live.contains(pause.resume); })) {
        return;
    }
    llvm::Type* type = variable.getAllocatedType();
    const llvm::Align alignment = std::min(variable.getAlign(), line_alignment);
    const std::uint64_t offset = reserve(variable.getDataLayout().getTypeAllocSize(type), alignment);
    for (llvm::User* user : variable.users()) {
        if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
            store != nullptr && !llvm::isa<llvm::UndefValue>(store->getValueOperand())) {
            lanes_.SetInsertPoint(store);
            lanes_.CreateAlignedStore(store->getValueOperand(), in_frame(offset), alignment);
        }
    }
    for (const Pause& pause : pauses_) {
        if (live.contains(pause.resume)) {
            lanes_.SetInsertPoint(pause.resume, pause.resume->begin());
            lanes_.CreateStore(lanes_.CreateAlignedLoad(type, in_frame(offset), alignment), &variable);
        }
    }
}

/// A gang's state is 0 at first, then the number of the pause that it is at, and all ones when it has ended.
void Turns::connect_pauses() {
    llvm::Type* state_type = lanes_.getInt32Ty();
    llvm::AllocaInst* states = lanes_.new_local(llvm::ArrayType::get(state_type, layout_.gangs()));
    lanes_.SetInsertPoint(setup_->getTerminator());
    lanes_.CreateMemSet(states, lanes_.getInt8(0), sizeof(std::uint32_t) * layout_.gangs(), states->getAlign());

    dispatch_->getTerminator()->eraseFromParent();
    lanes_.SetInsertPoint(dispatch_);
    Value* state = lanes_.CreateGEP(state_type, states, gang_);
    llvm::SwitchInst* choice = lanes_.CreateSwitch(lanes_.CreateLoad(state_type, state), next_);
    choice->addCase(lanes_.getInt32(0), start_);
    const bool any_gives_way = !llvm::all_of(pauses_, [](const Pause& pause) { return pause.is_barrier; });
    for (const Pause& pause : pauses_) {
        llvm::ConstantInt* number = lanes_.getInt32(choice->getNumCases());
        pause.from->getTerminator()->eraseFromParent();
        lanes_.SetInsertPoint(pause.from);
        lanes_.CreateStore(number, state);
        lanes_.CreateStore(lanes_.getTrue(), paused_);
        if (!pause.is_barrier) {
            lanes_.CreateStore(lanes_.getTrue(), gave_way_);
        }
        lanes_.CreateBr(next_);
        if (!pause.is_barrier || !any_gives_way) {
            choice->addCase(number, pause.resume);
            continue;
        }
        lanes_.SetInsertPoint(lanes_.new_block("at_barrier"));
        choice->addCase(number, lanes_.GetInsertBlock());
        lanes_.CreateStore(lanes_.CreateOr(read(paused_), lanes_.CreateNot(read(releasing_))), paused_);
        lanes_.CreateCondBr(read(releasing_), pause.resume, next_);
    }
    lanes_.SetInsertPoint(gang_ended_->getTerminator());
    lanes_.CreateStore(llvm::Constant::getAllOnesValue(state_type), state);
}

/// At the end of a row, goes back to its start in the next block, if there is one.
Value* Turns::go_across_blocks(Value* next_gang) {
    Value* in_row = lanes_.getInt64(layout_.gangs_in_row());
    llvm::BasicBlock* row_ended = lanes_.new_block("row_ended");
    llvm::BasicBlock* in_same_row = lanes_.GetInsertBlock();
    lanes_.CreateCondBr(lanes_.CreateIsNull(lanes_.CreateURem(next_gang, in_row)), row_ended, dispatch_);
    gang_->addIncoming(next_gang, in_same_row);
    block_x_->addIncoming(block_x_, in_same_row);
    lanes_.SetInsertPoint(row_ended);
    Value* is_last = lanes_.CreateICmpEQ(block_x_, last_block_x_);
    block_x_->addIncoming(
        lanes_.CreateSelect(is_last, block_indices_[0], lanes_.CreateAdd(block_x_, lanes_.getInt32(1))), row_ended);
    return lanes_.CreateSelect(is_last, next_gang, lanes_.CreateSub(next_gang, in_row));
}

void Turns::close_round() {
    lanes_.SetInsertPoint(gang_ended_);
    lanes_.CreateBr(next_);

    lanes_.SetInsertPoint(next_);
    Value* next_gang = lanes_.CreateNUWAdd(gang_, lanes_.getInt64(1));
    if (layout_.runs_across_blocks) {
        next_gang = go_across_blocks(next_gang);
    } else {
        block_x_->addIncoming(block_x_, next_);
    }
    gang_->addIncoming(next_gang, lanes_.GetInsertBlock());
    llvm::BasicBlock* round_ended = lanes_.new_block("round_ended");
    lanes_.CreateCondBr(lanes_.CreateICmpNE(next_gang, lanes_.getInt64(layout_.gangs())), dispatch_, round_ended);

    lanes_.SetInsertPoint(round_ended);
    Value* releasing = lanes_.CreateNot(read(gave_way_));
    lanes_.CreateStore(releasing, releasing_);
    lanes_.CreateStore(read(votes_), outcome_);
    lanes_.CreateStore(lanes_.CreateSelect(releasing, lanes_.getInt32(0), read(votes_)), votes_);
    llvm::BasicBlock* block_ended = lanes_.new_block("block_ended");
    lanes_.CreateCondBr(read(paused_), round_, block_ended);
    lanes_.SetInsertPoint(block_ended);
    lanes_.CreateRetVoid();
}

std::uint64_t Turns::finish() {
    close_round();
    const auto walk = llvm::depth_first(&lanes_.function);
    const llvm::DenseSet<llvm::BasicBlock*> reachable(walk.begin(), walk.end());
    std::erase_if(pauses_, [&](const Pause& pause) { return !reachable.contains(pause.from); });
    llvm::EliminateUnreachableBlocks(lanes_.function);
    if (!pauses_.empty()) {
        for (llvm::AllocaInst* variable : variables_) {
            keep_across_turns(*variable);
        }
        connect_pauses();
    }
    variables_.insert(variables_.end(), {paused_, gave_way_, releasing_, votes_, outcome_});
    llvm::DominatorTree dominators(lanes_.function);
    llvm::PromoteMemToReg(variables_, dominators);

    // Gangs that never pause can take turns with one frame.
    const std::uint64_t bytes = llvm::alignTo(frame_bytes_, line_alignment);
    const std::uint64_t between_frames = pauses_.empty() ? 0 : bytes;
    frame_offset_->setOperand(1, lanes_.getInt64(between_frames));
    return (between_frames * (layout_.gangs() - 1)) + bytes;
}

}  // namespace heddle::cpu::plugin
