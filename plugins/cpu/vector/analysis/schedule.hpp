// The order in which a gang whose lanes have parted visits a kernel's blocks.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include <vector>

namespace heddle::cpu::plugin {

using Block = llvm::BasicBlock;

/// The dominator tree, but with each block that follows a loop moved up to that loop's header. Its preorder is
/// topological, and keeps each loop in one piece with its latch last. If no lane comes to a block, none comes to
/// any block below it.
class Schedule {
public:
    struct Node {
        const Block* parent = nullptr;
        std::vector<const Block*> children;
        std::vector<const Block*> after_loop;  ///< Of a header: the children that lie outside its loop.
        std::size_t position = 0;
    };

    /// The kernel must be reducible, with its loops in LLVM's simplified and closed forms.
    explicit Schedule(llvm::Function& kernel);

    const std::vector<const Block*>& order() const { return order_; }
    const Node& operator[](const Block* block) const { return nodes_.find(block)->second; }
    const llvm::LoopInfo& loops() const { return loops_; }

private:
    void number(const Block* block);

    llvm::DominatorTree dominators_;
    llvm::LoopInfo loops_;
    llvm::DenseMap<const Block*, Node> nodes_;
    std::vector<const Block*> order_;
};

/// The blocks that hold, or lead to, an instruction that passes `test`.
llvm::DenseSet<const Block*> blocks_leading_to(const llvm::Function& kernel,
                                               llvm::function_ref<bool(const llvm::Instruction&)> test);

}  // namespace heddle::cpu::plugin
