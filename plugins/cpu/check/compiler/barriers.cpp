#include "check/compiler/barriers.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/InstIterator.h>

#include "check/compiler/hooks.hpp"
#include "check/interface.hpp"

namespace heddle::cpu::plugin::check {
namespace {

/// As if a failed assertion led back to its test, since it would otherwise count as a way out of the function.
llvm::PostDominatorTree post_dominators(llvm::Function& function) {
    std::vector<llvm::Instruction*> detours;
    for (llvm::BasicBlock& block : function) {
        if (llvm::isa<llvm::UnreachableInst>(block.getTerminator()) && !llvm::pred_empty(&block)) {
            block.getTerminator()->eraseFromParent();
            detours.push_back(llvm::IRBuilder<>(&block).CreateBr(*llvm::pred_begin(&block)));
        }
    }
    llvm::PostDominatorTree tree(function);
    for (llvm::Instruction* detour : detours) {
        llvm::IRBuilder<>(detour).CreateUnreachable();
        detour->eraseFromParent();
    }
    return tree;
}

class Rejoins {
public:
    explicit Rejoins(llvm::Function& function)
        : before_(function), after_(post_dominators(function)), loops_(before_) {}

    /// The blocks that must follow `barrier`, and that a thread can reach without it or in an earlier round of a loop.
    std::vector<llvm::BasicBlock*> of(const llvm::BasicBlock* barrier) const {
        std::vector<llvm::BasicBlock*> found;
        const llvm::BasicBlock* latest = barrier;
        for (const auto* node = after_[barrier]->getIDom(); node != nullptr && node->getBlock() != nullptr;
             node = node->getIDom()) {
            llvm::BasicBlock* block = node->getBlock();
            const llvm::Loop* loop = loops_.getLoopFor(block);
            // Threads may differ in how often they go round a loop that has no barrier.
            const bool keeps_pace = loop == nullptr || loop->contains(barrier);
            if (keeps_pace && (!before_.dominates(latest, block) || loop != loops_.getLoopFor(latest))) {
                found.push_back(block);
                latest = block;
            }
        }
        return found;
    }

private:
    llvm::DominatorTree before_;
    llvm::PostDominatorTree after_;
    llvm::LoopInfo loops_;
};

}  // namespace

void instrument_waits(llvm::Function& function, bool is_kernel, std::uint32_t& next_number) {
    std::vector<std::pair<llvm::BasicBlock*, std::uint32_t>> barriers;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
        if (calls(instruction, "__heddle_barrier")) {
            Hooks hooks(&instruction);
            hooks.call(enter_barrier_hook, {hooks.getInt32(next_number), hooks.place_of(instruction)});
            Hooks(instruction.getNextNode()).call(leave_barrier_hook, {});
            barriers.emplace_back(instruction.getParent(), next_number++);
        } else if (calls(instruction, "__heddle_shuffle") || calls(instruction, "__heddle_ballot")) {
            Hooks hooks(&instruction);
            hooks.call(enter_warp_wait_hook, {hooks.place_of(instruction)});
            Hooks(instruction.getNextNode()).call(leave_warp_wait_hook, {instruction.getOperand(0)});
        } else if (calls(instruction, "vprintf")) {
            Hooks hooks(&instruction);
            hooks.call(print_hook, {hooks.place_of(instruction)});
        }
    }
    if (!is_kernel || barriers.empty()) {
        return;
    }
    const Rejoins rejoins(function);
    for (const auto& [block, barrier] : barriers) {
        for (llvm::BasicBlock* rejoin : rejoins.of(block)) {
            Hooks hooks(&*rejoin->getFirstInsertionPt());
            hooks.call(rejoin_hook, {hooks.getInt32(barrier), hooks.getInt32(next_number++)});
        }
    }
}

}  // namespace heddle::cpu::plugin::check
