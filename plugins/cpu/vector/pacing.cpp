#include "vector/pacing.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "runtime/symbols.hpp"
#include "vector/calls.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Value;

bool is_arithmetic(const Value* value) {
    return llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::GetElementPtrInst>(value) &&
           !llvm::cast<llvm::Instruction>(value)->isIntDivRem();
}

bool follows_from(const Value* value, unsigned index) {
    llvm::SetVector<const Value*> seen;
    seen.insert(value);
    for (std::size_t next = 0; next < seen.size(); ++next) {
        if (index_asked(*seen[next]) == index) {
            return true;
        }
        if (is_arithmetic(seen[next])) {
            const auto inputs = llvm::cast<llvm::User>(seen[next])->operand_values();
            seen.insert(inputs.begin(), inputs.end());
        }
    }
    return false;
}

/// Prefetches what an access will touch two steps of a counter on.
class Lookahead {
public:
    /// `is_fixed` tells the values that do not change with the counter.
    Lookahead(const Value* counter, Value* step, std::function<bool(const Value*)> is_fixed)
        : counter_(counter), step_(step), is_fixed_(std::move(is_fixed)) {}

    void prefetch(llvm::Instruction& access) const {
        llvm::IRBuilder<> builder(&access);
        Value* now = llvm::getLoadStorePointerOperand(&access);
        if (Value* address = later(builder, now, 0); address != nullptr && address != now) {
            // For reading, into the second level, as data.
            builder.CreateIntrinsic(llvm::Intrinsic::prefetch, address->getType(),
                                    {address, builder.getInt32(0), builder.getInt32(2), builder.getInt32(1)});
        }
    }

private:
    /// Null if that is not plain.
    Value* later(llvm::IRBuilder<>& builder, Value* value, unsigned depth) const {
        constexpr unsigned most_depth = 5;
        if (value == counter_) {
            return builder.CreateAdd(value, builder.CreateShl(step_, 1));
        }
        if (is_fixed_(value)) {
            return value;
        }
        if (!is_arithmetic(value) || depth == most_depth) {
            return nullptr;
        }
        std::vector<Value*> inputs;
        for (Value* input : llvm::cast<llvm::User>(value)->operand_values()) {
            if (inputs.emplace_back(later(builder, input, depth + 1)) == nullptr) {
                return nullptr;
            }
        }
        llvm::Instruction* copy = builder.Insert(llvm::cast<llvm::Instruction>(value)->clone());
        llvm::copy(inputs, copy->op_begin());
        return copy;
    }

    const Value* counter_;
    Value* step_;
    std::function<bool(const Value*)> is_fixed_;
};

/// Nothing unless it is a grid-stride loop.
std::optional<Lookahead> lookahead_in(const llvm::Loop& loop) {
    namespace pattern = llvm::PatternMatch;
    for (llvm::PHINode& phi : loop.getHeader()->phis()) {
        Value* step = nullptr;
        if (pattern::match(phi.getIncomingValueForBlock(loop.getLoopLatch()),
                           pattern::m_c_Add(pattern::m_Specific(&phi), pattern::m_Value(step))) &&
            loop.isLoopInvariant(step) && follows_from(step, grid_size) &&
            follows_from(phi.getIncomingValueForBlock(loop.getLoopPreheader()), thread_index)) {
            return Lookahead(&phi, step, [&loop](const Value* value) { return loop.isLoopInvariant(value); });
        }
    }
    return std::nullopt;
}

}  // namespace

void fetch_for_later_blocks(llvm::Function& kernel) {
    const auto instructions = llvm::instructions(kernel);
    const auto block_x =
        llvm::find_if(instructions, [](const Value& value) { return index_asked(value) == block_index; });
    if (block_x == instructions.end()) {
        return;
    }
    const Lookahead lookahead(&*block_x, llvm::ConstantInt::get(block_x->getType(), 1),
                              [](const Value* value) { return !follows_from(value, block_index); });
    for (llvm::Instruction& instruction : instructions) {
        if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction)) {
            lookahead.prefetch(instruction);
        }
    }
}

void pace_grid_loops(llvm::Function& kernel) {
    llvm::DominatorTree dominators(kernel);
    llvm::LoopInfo loops(dominators);
    for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
        const std::optional<Lookahead> lookahead = lookahead_in(*loop);
        if (!lookahead) {
            continue;
        }
        for (llvm::BasicBlock* block : loop->blocks()) {
            for (llvm::Instruction& instruction : *block) {
                if (llvm::isa<llvm::LoadInst>(instruction)) {
                    lookahead->prefetch(instruction);
                }
            }
        }
        if (llvm::none_of(loop->blocks(), has_barrier)) {
            llvm::BasicBlock* latch = llvm::SplitEdge(loop->getLoopLatch(), loop->getHeader(), &dominators, &loops);
            llvm::IRBuilder<> builder(latch->getTerminator());
            builder.CreateCall(kernel.getParent()->getOrInsertFunction(give_way_function, builder.getVoidTy()));
        }
    }
}

}  // namespace heddle::cpu::plugin
