#include "vector/prepare.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "runtime/symbols.hpp"
#include "runtime/waits.hpp"
#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Value;

/// Writes each of a block's indices in terms of the layout's.
class Indices : public llvm::IRBuilder<> {
public:
    Indices(llvm::Instruction& before, const Extent& block, const Layout& layout)
        : IRBuilder(&before), block_(block), layout_(layout) {}

    Value* of_block(unsigned which) {
        if (which == lane_index) {
            const bool is_warp = layout_.width == warp_threads && (!layout_.has_partial_gangs() || is_one_row());
            return is_warp ? ask(lane_index, warp_threads) : CreateURem(rank(), getInt32(warp_threads));
        }
        if (which >= block_index) {
            constexpr std::uint32_t most_blocks = 1U << 31;
            return which >= block_size && which < grid_size ? getInt32(block_[which - block_size])
                                                            : ask(which, most_blocks);
        }
        if (layout_.rows == block_ || block_[which] == 1) {
            return block_[which] == 1 ? getInt32(0) : ask(which, block_[which]);
        }
        const Extent inner{1, block_[0], block_[0] * block_[1]};
        return CreateURem(CreateUDiv(rank(), getInt32(inner[which])), getInt32(block_[which]));
    }

private:
    bool is_one_row() const { return layout_.rows[1] * layout_.rows[2] == 1; }

    Value* ask(unsigned which, std::uint32_t bound) {
        llvm::CallInst* call = CreateCall(GetInsertBlock()->getModule()->getFunction(index_function), getInt32(which));
        call->addRangeRetAttr(llvm::ConstantRange(llvm::APInt(32, 0), llvm::APInt(32, bound)));
        return call;
    }

    Value* rank() {
        Value* rank = getInt32(0);
        for (const unsigned axis : {2U, 1U, 0U}) {
            if (layout_.rows[axis] > 1) {
                rank = CreateMul(rank, getInt32(layout_.rows[axis]));
                rank = CreateAdd(rank, ask(thread_index + axis, layout_.rows[axis]));
            }
        }
        return rank;
    }

    const Extent& block_;
    const Layout& layout_;
};

}  // namespace

void mark_for_inlining(llvm::Module& module) {
    constexpr std::uint64_t most_instructions = 100'000;
    llvm::CallGraph graph(module);
    llvm::DenseMap<const llvm::Function*, std::uint64_t> inlined_sizes;
    // Callees come first.
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
        for (const llvm::CallGraphNode* node : *cycle) {
            llvm::Function* function = node->getFunction();
            if (function == nullptr || function->isDeclaration()) {
                continue;
            }
            std::uint64_t size = function->getInstructionCount();
            for (const auto& [call, callee] : *node) {
                size += inlined_sizes.lookup(callee->getFunction());
            }
            function->removeFnAttr(llvm::Attribute::AlwaysInline);
            if (!cycle.hasCycle() && size <= most_instructions) {
                inlined_sizes[function] = size;
                function->removeFnAttr(llvm::Attribute::NoInline);
                function->removeFnAttr(llvm::Attribute::OptimizeNone);
                function->addFnAttr(llvm::Attribute::AlwaysInline);
            }
        }
    }
}

void specialise(llvm::Function& kernel, const Extent& block, const Layout& layout) {
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
        if (const std::optional<unsigned> which = index_asked(instruction)) {
            instruction.replaceAllUsesWith(Indices(instruction, block, layout).of_block(*which));
            instruction.eraseFromParent();
        }
    }
}

void recognise_lanes(llvm::Function& kernel) {
    namespace pattern = llvm::PatternMatch;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
        Value* index = nullptr;
        if (pattern::match(&instruction,
                           pattern::m_And(pattern::m_Value(index), pattern::m_SpecificInt(warp_threads - 1))) &&
            index_asked(*index) == thread_index) {
            const Extent warp{warp_threads, 1, 1};
            instruction.replaceAllUsesWith(Indices(instruction, warp, {warp, warp_threads}).of_block(lane_index));
            instruction.eraseFromParent();
        }
    }
}

}  // namespace heddle::cpu::plugin
