#include "vector/analysis/schedule.hpp"

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/IR/CFG.h>

#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

/// In its reverse, lanes that are on their way out come first, so that their stores precede the others' barrier.
class PostOrder {
public:
    explicit PostOrder(const llvm::Function& kernel)
        : will_wait_(blocks_leading_to(kernel, [](const llvm::Instruction& instruction) {
              return call_kind(instruction) == Call::barrier || is_warp_exchange(call_kind(instruction));
          })) {
        visit(&kernel.getEntryBlock());
    }

    std::vector<const Block*> blocks;

private:
    void visit(const Block* block) {
        seen_.insert(block);
        for (const bool waits : {true, false}) {
            for (const Block* next : llvm::reverse(llvm::successors(block))) {
                if (will_wait_.contains(next) == waits && !seen_.contains(next)) {
                    visit(next);
                }
            }
        }
        blocks.push_back(block);
    }

    llvm::DenseSet<const Block*> will_wait_;
    llvm::DenseSet<const Block*> seen_;
};

}  // namespace

Schedule::Schedule(llvm::Function& kernel) : dominators_(kernel), loops_(dominators_) {
    const PostOrder post_order(kernel);
    for (const Block* block : llvm::drop_begin(llvm::reverse(post_order.blocks))) {
        const Block* parent = dominators_[block]->getIDom()->getBlock();
        bool follows_loop = false;
        for (const llvm::Loop* loop = loops_[parent]; loop != nullptr && !loop->contains(block);
             loop = loop->getParentLoop()) {
            parent = loop->getHeader();
            follows_loop = true;
        }
        nodes_[block].parent = parent;
        (follows_loop ? nodes_[parent].after_loop : nodes_[parent].children).push_back(block);
    }
    nodes_.try_emplace(&kernel.getEntryBlock());
    number(&kernel.getEntryBlock());
}

void Schedule::number(const Block* block) {
    Node& node = nodes_[block];
    node.position = order_.size();
    order_.push_back(block);
    for (const Block* child : llvm::concat<const Block*>(node.children, node.after_loop)) {
        number(child);
    }
}

llvm::DenseSet<const Block*> blocks_leading_to(const llvm::Function& kernel,
                                               llvm::function_ref<bool(const llvm::Instruction&)> test) {
    llvm::df_iterator_default_set<const Block*> seen;
    llvm::DenseSet<const Block*> found;
    for (const Block& block : kernel) {
        if (llvm::any_of(block, test)) {
            for (const Block* earlier : llvm::inverse_depth_first_ext(&block, seen)) {
                found.insert(earlier);
            }
        }
    }
    return found;
}

}  // namespace heddle::cpu::plugin
