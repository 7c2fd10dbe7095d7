#include "vector/analysis/spinning.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

namespace pattern = llvm::PatternMatch;
/// What is known of the loops that only retry a compare-and-swap.
struct Retries {
    llvm::SmallPtrSet<const llvm::BasicBlock*, 4> blocks;
    llvm::SmallPtrSet<const llvm::Instruction*, 4> harmless_branches;
};

/// Whether it leaves the loop as soon as a compare-and-swap succeeds, and otherwise tries again with the value that the
/// swap found. Such a loop goes round only when another thread has got on.
bool ends_retries(llvm::Instruction& branch, const llvm::Loop& loop) {
    llvm::Value* attempt = nullptr;
    llvm::BasicBlock* on_success = nullptr;
    llvm::BasicBlock* on_failure = nullptr;
    if (!pattern::match(&branch,
                        pattern::m_Br(pattern::m_ExtractValue<1>(pattern::m_Value(attempt)), on_success, on_failure))) {
        return false;
    }
    auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(attempt);
    auto* expected = swap == nullptr ? nullptr : llvm::dyn_cast<llvm::PHINode>(swap->getCompareOperand());
    return expected != nullptr && expected->getParent() == loop.getHeader() && !loop.contains(on_success) &&
           loop.isLoopInvariant(swap->getPointerOperand()) &&
           pattern::match(expected->getIncomingValueForBlock(loop.getLoopLatch()),
                          pattern::m_ExtractValue<0>(pattern::m_Specific(swap)));
}

/// Two parameters count as apart: a thread does not pass itself a value through one and take it back through another.
bool may_read(const llvm::Instruction& instruction, const llvm::StoreInst& store) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    if (load == nullptr) {
        return llvm::isa<llvm::MemTransferInst>(instruction);
    }
    const llvm::Value* read = llvm::getUnderlyingObject(load->getPointerOperand(), 0);
    const llvm::Value* written = llvm::getUnderlyingObject(store.getPointerOperand(), 0);
    const auto is_own = llvm::IsaPred<llvm::Argument, llvm::GlobalVariable, llvm::AllocaInst>;
    const auto is_known = [&](const llvm::Value* object) {
        return is_own(object) || call_kind(*object) == Call::shared;
    };
    return read == written || !is_known(read) || !is_known(written) || (!is_own(read) && !is_own(written));
}

/// The instructions whose values another thread may change.
llvm::SetVector<const llvm::Instruction*> fresh_reads_in(const llvm::Loop& loop, const Retries& retries) {
    llvm::SetVector<const llvm::Instruction*> seen;
    // A fence makes a plain read fresh.
    const bool has_fence = llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) {
        return llvm::any_of(*block, llvm::IsaPred<llvm::FenceInst>);
    });
    for (const llvm::BasicBlock* block : loop.blocks()) {
        for (const llvm::Instruction& instruction : *block) {
            if (instruction.isAtomic() || instruction.isVolatile() || (has_fence && instruction.mayReadFromMemory()) ||
                (llvm::isa<llvm::PHINode>(instruction) && retries.blocks.contains(block))) {
                seen.insert(&instruction);
            }
        }
    }
    return seen;
}

bool branches_on_other_threads(const llvm::Loop& loop, const Retries& retries) {
    llvm::SetVector<const llvm::Instruction*> seen = fresh_reads_in(loop, retries);
    for (std::size_t next = 0; next < seen.size(); ++next) {
        if (seen[next]->isTerminator() && !retries.harmless_branches.contains(seen[next])) {
            return true;
        }
        for (const llvm::User* user : seen[next]->users()) {
            if (const auto* instruction = llvm::cast<llvm::Instruction>(user); loop.contains(instruction)) {
                seen.insert(instruction);
            }
        }
        const auto* store = llvm::dyn_cast<llvm::StoreInst>(seen[next]);
        if (store != nullptr && seen.contains(llvm::dyn_cast<llvm::Instruction>(store->getValueOperand()))) {
            for (const llvm::BasicBlock* block : loop.blocks()) {
                for (const llvm::Instruction& instruction : *block) {
                    if (may_read(instruction, *store)) {
                        seen.insert(&instruction);
                    }
                }
            }
        }
    }
    return false;
}

}  // namespace

bool may_spin(const llvm::LoopInfo& loops, const llvm::DominatorTree& dominators) {
    Retries retries;
    // Inner loops come first.
    const auto nest = loops.getLoopsInPreorder();
    for (const llvm::Loop* loop : llvm::reverse(nest)) {
        const auto* const end = llvm::find_if(loop->blocks(), [&](llvm::BasicBlock* block) {
            return loop->getLoopLatch() != nullptr && dominators.dominates(block, loop->getLoopLatch()) &&
                   ends_retries(*block->getTerminator(), *loop);
        });
        if (end == loop->block_end()) {
            if (branches_on_other_threads(*loop, retries)) {
                return true;
            }
            continue;
        }
        for (const llvm::BasicBlock* block : loop->blocks()) {
            retries.blocks.insert(block);
            if (block == *end || !loop->isLoopExiting(block)) {
                retries.harmless_branches.insert(block->getTerminator());
            }
        }
    }
    return false;
}

}  // namespace heddle::cpu::plugin
