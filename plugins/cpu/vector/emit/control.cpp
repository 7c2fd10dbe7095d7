#include "vector/emit/control.hpp"

#include <llvm/IR/MDBuilder.h>

#include "vector/emit/body.hpp"
#include "vector/emit/exchanges.hpp"

namespace heddle::cpu::plugin {
namespace {

class Control {
public:
    Control(Values& values, const Divergence& divergence, bool has_partial_gangs)
        : values_(values),
          lanes_(values.lanes),
          divergence_(divergence),
          schedule_(divergence.schedule()),
          absences_(values, divergence),
          has_partial_gangs_(has_partial_gangs),
          none_(lanes_.getIntN(lanes_.width, 0)),
          branching_(values.turns.new_variable(none_->getType())),
          taken_(values.turns.new_variable(none_->getType())) {
        for (const Block* block : schedule_.order()) {
            places_[block] = {lanes_.new_block("full"), lanes_.new_block("masked_branch"),
                              values.turns.new_variable(none_->getType())};
        }
    }

    void emit() {
        const Block* entry = schedule_.order().front();
        lanes_.CreateStore(lanes_.mask, places_[entry].waiting);
        emit_masked(entry);
        values_.turns.end_gang();
        for (const Block* block : schedule_.order()) {
            emit_full(block);
        }
    }

private:
    struct Places {
        Block* full;
        Block* masked_branch;
        llvm::AllocaInst* waiting;  ///< The lanes that have come to it in the masked copy.
    };

    Value* read(llvm::AllocaInst* variable) { return lanes_.CreateLoad(variable->getAllocatedType(), variable); }

    /// An edge writes it, and the start of the phi's block reads it.
    llvm::AllocaInst* incoming(const llvm::PHINode& phi, Form form) {
        llvm::AllocaInst*& variable = incoming_[{&phi, form}];
        if (variable == nullptr) {
            variable = values_.turns.new_variable(values_.type_of(phi, form));
        }
        return variable;
    }

    /// False if the kernel stops in it.
    bool run(const Block* block, Value* mask) {
        lanes_.mask = mask;
        values_.forget();
        for (const llvm::PHINode& phi : block->phis()) {
            for (const Form form : values_.kept_forms(phi)) {
                values_.set(phi, form, read(incoming(phi, form)));
            }
        }
        return emit_body(values_, absences_, *block);
    }

    void emit_full(const Block* block) {
        lanes_.SetInsertPoint(places_[block].full);
        if (!run(block, lanes_.all_on())) {
            return;
        }
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
        if (branch == nullptr) {
            values_.turns.end_gang();
            return;
        }
        if (branch->isUnconditional()) {
            go_together(block, branch->getSuccessor(0));
            return;
        }
        const std::array ways{lanes_.new_block(), lanes_.new_block()};
        const Value* condition = branch->getCondition();
        const Shape shape = values_.shapes[condition];
        if (shape.is_likely()) {
            Block* agreed = lanes_.new_block("agreed");
            Block* general = lanes_.new_block("general");
            Value* base = values_.base(condition);
            lanes_.expect(lanes_.CreateFreeze(values_.flag(condition)), agreed, general);
            llvm::BranchInst::Create(ways[0], ways[1], base, agreed);
            lanes_.SetInsertPoint(general);
        }
        values_.aside([&] {
            if (shape.is_uniform()) {
                lanes_.CreateCondBr(values_.base(condition), ways[0], ways[1]);
            } else {
                fork(block, emit_votes(values_, condition), ways);
            }
        });
        for (unsigned way = 0; way < ways.size(); ++way) {
            lanes_.SetInsertPoint(ways[way]);
            values_.aside([&] { go_together(block, branch->getSuccessor(way)); });
        }
    }

    void go_together(const Block* from, const Block* to) {
        for (const llvm::PHINode& phi : to->phis()) {
            for (const Form form : values_.kept_forms(phi)) {
                lanes_.CreateStore(values_.get(phi.getIncomingValueForBlock(from), form), incoming(phi, form));
            }
        }
        lanes_.CreateBr(places_[to].full);
    }

    /// Goes on in the full copy if the lanes agree, and otherwise crosses to the masked one.
    void fork(const Block* block, Value* taken, const std::array<Block*, 2>& ways) {
        Block* parted = lanes_.new_block("parted");
        llvm::SwitchInst* choice =
            lanes_.CreateSwitch(taken, parted, 2, llvm::MDBuilder(lanes_.getContext()).createBranchWeights({1, 8, 4}));
        choice->addCase(lanes_.all_on(), ways[0]);
        choice->addCase(none_, ways[1]);
        lanes_.SetInsertPoint(parted);
        // No lane waits at any block that the masked copy has yet to visit.
        for (const Block* above = block; above != nullptr; above = schedule_[above].parent) {
            const Schedule::Node& node = schedule_[above];
            for (const Block* child : llvm::concat<const Block* const>(node.children, node.after_loop)) {
                if (schedule_[child].position > schedule_[block].position) {
                    clear(child);
                }
            }
            if (schedule_.loops().isLoopHeader(above)) {
                clear(above);
            }
        }
        lanes_.CreateStore(lanes_.all_on(), branching_);
        lanes_.CreateStore(taken, taken_);
        lanes_.CreateBr(places_[block].masked_branch);
    }

    /// Its phis are cleared too, or their old values would seem to be needed.
    void clear(const Block* block) {
        lanes_.CreateStore(none_, places_[block].waiting);
        for (const llvm::PHINode& phi : block->phis()) {
            for (const Form form : values_.kept_forms(phi)) {
                lanes_.CreateStore(llvm::UndefValue::get(values_.type_of(phi, form)), incoming(phi, form));
            }
        }
    }

    void go_if_any_waits(const Block* block, Block* then, Block* otherwise) {
        lanes_.CreateCondBr(lanes_.CreateICmpNE(read(places_[block].waiting), none_), then, otherwise);
    }

    /// The block and all that the schedule has below it.
    void emit_masked(const Block* block) {
        const Schedule::Node& node = schedule_[block];
        Block* start = lanes_.new_block("masked");
        Block* after = lanes_.new_block();
        llvm::for_each(node.after_loop, [&](const Block* child) { clear(child); });
        go_if_any_waits(block, start, after);
        lanes_.SetInsertPoint(start);
        Value* mask = read(places_[block].waiting);
        return_to_full_copy(block, mask);
        const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
        if (run(block, mask)) {
            const bool forks = branch != nullptr && branch->isConditional();
            lanes_.CreateStore(forks ? emit_votes(values_, branch->getCondition()) : lanes_.mask, taken_);
            lanes_.CreateStore(lanes_.mask, branching_);
            clear(block);
            lanes_.CreateBr(places_[block].masked_branch);
        }

        lanes_.SetInsertPoint(places_[block].masked_branch);
        values_.forget();
        lanes_.mask = read(branching_);
        llvm::for_each(node.children, [&](const Block* child) { clear(child); });
        if (branch != nullptr) {
            Value* taken = read(taken_);
            send(block, branch->getSuccessor(0), taken);
            if (branch->isConditional()) {
                send(block, branch->getSuccessor(1), lanes_.CreateXor(taken, lanes_.mask));
            }
        }
        llvm::for_each(node.children, [&](const Block* child) { emit_masked(child); });
        if (schedule_.loops().isLoopHeader(block)) {
            Block* left = lanes_.new_block();
            go_if_any_waits(block, start, left);
            lanes_.SetInsertPoint(left);
        }
        llvm::for_each(node.after_loop, [&](const Block* child) { emit_masked(child); });
        lanes_.CreateBr(after);
        lanes_.SetInsertPoint(after);
    }

    /// Leaves the builder where that does not happen, which may be nowhere that can be reached.
    void return_to_full_copy(const Block* block, Value* mask) {
        const bool is_certain = !has_partial_gangs_ && !divergence_.is_divided(block);
        if (!is_certain && !divergence_.is_join(block) && !block->isEntryBlock()) {
            return;
        }
        Block* stay = lanes_.new_block();
        if (is_certain) {
            lanes_.CreateBr(places_[block].full);
        } else {
            lanes_.CreateCondBr(lanes_.CreateICmpEQ(mask, lanes_.all_on()), places_[block].full, stay);
        }
        lanes_.SetInsertPoint(stay);
    }

    void send(const Block* from, const Block* to, Value* bits) {
        lanes_.CreateStore(lanes_.CreateOr(read(places_[to].waiting), bits), places_[to].waiting);
        const bool is_only_way = to->getSinglePredecessor() != nullptr || from->getSingleSuccessor() != nullptr ||
                                 schedule_.loops().isLoopHeader(to);
        for (const llvm::PHINode& phi : to->phis()) {
            for (const Form form : values_.kept_forms(phi)) {
                Value* value = values_.get(phi.getIncomingValueForBlock(from), form);
                if (divergence_.is_join(to)) {
                    value = lanes_.blend(bits, value, read(incoming(phi, form)));
                } else if (!is_only_way) {
                    value = lanes_.CreateSelect(lanes_.CreateICmpNE(bits, none_), value, read(incoming(phi, form)));
                }
                lanes_.CreateStore(value, incoming(phi, form));
            }
        }
    }

    Values& values_;
    Lanes& lanes_;
    const Divergence& divergence_;
    const Schedule& schedule_;
    Absences absences_;
    bool has_partial_gangs_;
    llvm::ConstantInt* none_;
    llvm::AllocaInst* branching_;  ///< The lanes that are at a branch of the masked copy,
    llvm::AllocaInst* taken_;      ///< and those of them that take its first way.
    llvm::DenseMap<const Block*, Places> places_;
    llvm::DenseMap<std::pair<const llvm::PHINode*, Form>, llvm::AllocaInst*> incoming_;
};

}  // namespace

void emit_control(Values& values, const Divergence& divergence, bool has_partial_gangs) {
    Control(values, divergence, has_partial_gangs).emit();
}

}  // namespace heddle::cpu::plugin
