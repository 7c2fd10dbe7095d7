#pragma once

#include <atomic>
#include <cstdint>

#include "core/error.hpp"
#include "core/process.hpp"

namespace heddle::core {

/// Guards a compiler that has locks of its own. A child that is forked while a thread is inside would find them held
/// for ever, so there the gate is shut. To make the fork wait instead would stall every program that starts another
/// during a long compile.
class ForkGate {
public:
    class Pass {
    public:
        explicit Pass(ForkGate& gate) : gate_(gate) {
            State state = gate.state_;
            do {
                gate.require_open(state);
            } while (!gate.state_.compare_exchange_weak(state, {fork_generation(), state.inside + 1}));
        }
        ~Pass() {
            State state = gate_.state_;
            while (!gate_.state_.compare_exchange_weak(state, {state.generation, state.inside - 1})) {
            }
        }
        Pass(const Pass&) = delete;
        Pass& operator=(const Pass&) = delete;

    private:
        ForkGate& gate_;
    };

    explicit constexpr ForkGate(const char* compiler) : compiler_(compiler) {}

    void require_open() const { require_open(state_); }

private:
    struct State {
        std::uint32_t generation;  ///< Of the process whose threads are inside.
        std::uint32_t inside;
    };

    void require_open(State state) const {
        if (state.inside != 0 && state.generation != fork_generation()) {
            fail(HEDDLE_ERROR_NO_COMPILER,
                 "Cannot compile: this process was forked while another thread was compiling, which leaves {} locked. "
                 "Fork when no compile is running, or start a new program.",
                 compiler_);
        }
    }

    const char* compiler_;
    std::atomic<State> state_ = State{};
};

}  // namespace heddle::core
