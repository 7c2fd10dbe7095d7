#include "vector/analysis/divergence.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

#include <optional>

#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

bool has_effect(const llvm::Instruction& instruction) {
    const Call kind = call_kind(instruction);
    return instruction.mayWriteToMemory() && kind != Call::ignored && kind != Call::give_way && kind != Call::prefetch;
}

/// Whether the two are computed alike, as when one function is inlined twice.
bool are_alike(const llvm::Value* first, const llvm::Value* second, unsigned depth = 12) {
    const auto* one = llvm::dyn_cast<llvm::Instruction>(first);
    const auto* other = llvm::dyn_cast<llvm::Instruction>(second);
    if (first == second || one == nullptr || other == nullptr || depth == 0) {
        return first == second;
    }
    return !one->mayReadOrWriteMemory() && !llvm::isa<llvm::PHINode>(one) && call_kind(*one) != Call::active_mask &&
           one->isSameOperationAs(other) &&
           llvm::all_of(llvm::zip(one->operand_values(), other->operand_values()),
                        [&](const auto& pair) { return are_alike(std::get<0>(pair), std::get<1>(pair), depth - 1); });
}

}  // namespace

/// Follows the lanes that part at one branch, in the schedule's order, until they are together again. Lanes that have
/// come the same way form a party, which is named after the block at which it formed.
class Divergence::Parting {
public:
    Parting(Divergence& found, const Block* fork) : found_(found), fork_(fork), loops_(found.schedule_.loops()) {}

    void follow() {
        for (const Block* next : llvm::successors(fork_)) {
            send(fork_, next, next);
        }
        close_loop(fork_);
        for (const Block* block : llvm::drop_begin(found_.schedule_.order(), found_.schedule_[fork_].position + 1)) {
            if (is_one_party()) {
                return;
            }
            if (const Block* party = waiting_.lookup(block)) {
                waiting_.erase(block);
                visit(block, party);
            }
            close_loop(block);
        }
    }

private:
    bool is_one_party() const {
        return llvm::all_of(waiting_, [&](const auto& place) { return place.second == waiting_.begin()->second; });
    }

    void visit(const Block* block, const Block* party) {
        found_.divided_.insert(block);
        if (has_barrier(block)) {
            refuse_if_others_matter(party);
        }
        for (const llvm::Instruction& instruction : *block) {
            if (is_warp_exchange(call_kind(instruction))) {
                note_exchange(instruction.getOperand(0), party);
            }
        }
        for (const Block* next : llvm::successors(block)) {
            send(block, next, party);
        }
    }

    void send(const Block* from, const Block* to, const Block* party) {
        const llvm::Loop* loop = loops_[to];
        if (loops_.isLoopHeader(to) && loop->contains(from) && !loop->contains(fork_)) {
            return;  // The party has that loop to itself.
        }
        const auto [place, is_first] = waiting_.try_emplace(to, party);
        if (!is_first && place->second != party) {
            for (const Block* member : {place->second, party}) {
                const Masks masks = masks_.lookup(member);
                masks_[to].insert(masks.begin(), masks.end());
            }
            join(to);
        }
    }

    void join(const Block* block) {
        waiting_[block] = block;
        found_.joins_.insert(block);
    }

    /// If some lanes go round a loop again while others have left it, they leave it in different rounds.
    void close_loop(const Block* block) {
        const llvm::Loop* loop = loops_[block];
        if (loop == nullptr || loop->getLoopLatch() != block || !waiting_.contains(loop->getHeader()) ||
            is_one_party()) {
            return;
        }
        waiting_.erase(loop->getHeader());
        llvm::SmallVector<Block*> exits;
        loop->getUniqueExitBlocks(exits);
        for (const Block* exit : exits) {
            join(exit);
        }
        found_.divided_.insert(loop->block_begin(), loop->block_end());
        if (llvm::any_of(loop->blocks(), has_barrier)) {
            refuse_if_others_matter(nullptr);
        }
    }

    /// A gang comes to a barrier as one, so the lanes that are elsewhere must have nothing left to do.
    void refuse_if_others_matter(const Block* party) {
        for (const auto& [block, other] : waiting_) {
            if (other != party && found_.leads_to_effect_.contains(block)) {
                found_.objection_ = "some threads of a warp may reach a barrier while others have work elsewhere";
            }
        }
    }

    void note_exchange(const llvm::Value* mask, const Block* party) {
        for (const auto& [block, other] : waiting_) {
            if (other != party &&
                llvm::any_of(masks_[other], [&](const llvm::Value* used) { return are_alike(used, mask); })) {
                found_.objection_ = "threads of a warp may meet in shuffles or votes on both sides of a branch";
            }
        }
        masks_[party].insert(mask);
    }

    using Masks = llvm::SmallPtrSet<const llvm::Value*, 2>;

    Divergence& found_;
    const Block* fork_;
    const llvm::LoopInfo& loops_;
    llvm::DenseMap<const Block*, const Block*> waiting_;  ///< The party at each block.
    llvm::DenseMap<const Block*, Masks> masks_;           ///< Of the shuffles and votes that each party has made.
};

Divergence::Divergence(llvm::Function& kernel, unsigned width)
    : schedule_(kernel), shapes_(width), leads_to_effect_(blocks_leading_to(kernel, has_effect)) {
    // A phi starts with the shape that it has on entry to its loop, and can only lose what is known of it.
    for (bool changed = true; changed;) {
        changed = false;
        for (const Block* block : schedule_.order()) {
            changed |= update(block);
        }
    }
}

bool Divergence::update(const Block* block) {
    bool changed = false;
    for (const llvm::Instruction& instruction : *block) {
        if (!instruction.getType()->isVoidTy()) {
            const auto* phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
            changed |= shapes_.set(instruction, phi != nullptr ? shape_of(*phi) : shapes_.derive(instruction));
        }
    }
    const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
    if (branch != nullptr && branch->isConditional() && !shapes_[branch->getCondition()].is_uniform() &&
        forks_.insert(block).second) {
        Parting(*this, block).follow();
        changed = true;
    }
    return changed;
}

Shape Divergence::shape_of(const llvm::PHINode& phi) const {
    if (is_join(phi.getParent())) {
        return {};
    }
    std::optional<Shape> shape = shapes_.knows(&phi) ? std::optional(shapes_[&phi]) : std::nullopt;
    for (const llvm::Value* value : phi.incoming_values()) {
        if (shapes_.knows(value)) {
            shape = meet(shape.value_or(shapes_[value]), shapes_[value]);
        }
    }
    return shape.value_or(Shape{});
}

}  // namespace heddle::cpu::plugin
