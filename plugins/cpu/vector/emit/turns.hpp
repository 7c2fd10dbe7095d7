// The loop that gives each of a block's gangs its turn. A turn ends at a barrier, so no gang needs a stack of its own.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "vector/emit/lanes.hpp"
#include "vector/layout.hpp"

namespace heddle::cpu::plugin {

class Turns {
public:
    /// Leaves `lanes` at the start of a gang's first turn, with its mask. `view` is the address of a BlockView.
    Turns(Lanes& lanes, const Layout& layout, Value* view);

    /// Of the gang's first lane.
    Value* index(unsigned which);
    Value* view() const { return view_; }
    Value* shared_memory() const { return shared_; }
    Value* local_array(const llvm::AllocaInst& local);

    /// Holds a value of the running gang, across turns too. It becomes SSA in the end.
    llvm::AllocaInst* new_variable(llvm::Type* type);

    // After these two, only variables still hold.
    /// `votes` may be null. Gives the whole block's.
    Value* barrier(Value* votes);
    void give_way();

    void end_gang();
    /// Ends the block with a failure of the first lane that is on. `cause` is as the assertion's, or empty.
    void stop(llvm::ArrayRef<Value*> cause);
    void stop_out_of_step();

    /// Completes the function, and gives the bytes of BlockView::frames that it needs.
    std::uint64_t finish();

private:
    struct Pause {
        llvm::BasicBlock* from;
        llvm::BasicBlock* resume;
        bool is_barrier;
    };

    void pause(bool is_barrier);
    Value* view_field(llvm::Type* type, std::size_t offset);
    Value* in_frame(std::uint64_t offset);
    std::uint64_t reserve(std::uint64_t bytes, llvm::Align alignment);
    void keep_across_turns(llvm::AllocaInst& variable);
    void connect_pauses();
    void close_round();
    Value* go_across_blocks(Value* next_gang);
    Value* read(llvm::AllocaInst* variable) { return lanes_.CreateLoad(variable->getAllocatedType(), variable); }

    Lanes& lanes_;
    Layout layout_;
    Value* view_;
    Value* shared_;
    Value* last_block_x_;
    std::vector<Value*> block_indices_;
    std::vector<Value*> grid_sizes_;

    llvm::BasicBlock* setup_;
    llvm::BasicBlock* round_;
    llvm::BasicBlock* dispatch_;
    llvm::BasicBlock* start_;
    llvm::BasicBlock* gang_ended_;
    llvm::BasicBlock* next_;
    llvm::PHINode* gang_;
    llvm::PHINode* block_x_;
    llvm::Instruction* frame_offset_;
    Value* frame_;

    // Of the block.
    llvm::AllocaInst* paused_;     ///< In this round, some gang has not ended.
    llvm::AllocaInst* gave_way_;   ///< In this round, some gang has stopped short of a barrier.
    llvm::AllocaInst* releasing_;  ///< Before this round, every gang was at a barrier or had ended.
    llvm::AllocaInst* votes_;
    llvm::AllocaInst* outcome_;

    std::vector<llvm::AllocaInst*> variables_;
    std::vector<Pause> pauses_;
    llvm::DenseMap<const llvm::AllocaInst*, std::uint64_t> arrays_;
    std::uint64_t frame_bytes_ = 0;
};

}  // namespace heddle::cpu::plugin
