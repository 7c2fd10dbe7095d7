// Finds a barrier that some of a block's threads wait at while others go round it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin::check {

class Divergence {
public:
    explicit Divergence(const Extent& block) : block_(block), threads_(std::size_t{block[0]} * block[1] * block[2]) {}

    void reset();

    void enter_barrier(std::uint32_t thread, std::uint32_t barrier, const char* place);
    /// Says whether this is the first thread to leave.
    bool leave_barrier(std::uint32_t thread);
    void enter_warp_wait(std::uint32_t thread, const char* place);

    /// The thread is at a point that must follow `barrier`.
    void rejoin(std::uint32_t thread, std::uint32_t barrier, std::uint32_t mark);
    /// The thread does what others can see, so it is not just on its way out.
    void act(std::uint32_t thread, const char* place);

    /// For a thread whose wait cannot end.
    std::string explain_deadlock(std::uint32_t thread) const;

private:
    struct Passes {
        std::uint32_t barrier;
        std::uint32_t mark;
        std::uint64_t count = 0;
        std::uint64_t count_when_acting = 0;
        const char* acted_at = nullptr;
    };

    /// Since the latest barrier.
    struct Thread {
        std::vector<Passes> passes;
        const char* waits_at = nullptr;
        bool is_at_barrier = false;
    };

    Extent block_;
    std::vector<Thread> threads_;
    std::uint32_t barrier_ = 0;
    std::uint32_t first_to_enter_ = 0;
    bool is_barrier_open_ = false;  ///< Some thread has entered it, and none has left.
};

}  // namespace heddle::cpu::plugin::check
