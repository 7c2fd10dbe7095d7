#include "check/runtime/divergence.hpp"

#include <algorithm>

#include "check/runtime/fault.hpp"

namespace heddle::cpu::plugin::check {
namespace {

constexpr const char* partly_reached = "is a barrier that only part of the block reaches";
constexpr const char* remedy = "Each thread that has not returned must reach the same barrier.";

}  // namespace

void Divergence::reset() {
    for (Thread& thread : threads_) {
        thread.passes.clear();
        thread.is_at_barrier = false;
    }
    is_barrier_open_ = false;
}

void Divergence::enter_barrier(std::uint32_t thread, std::uint32_t barrier, const char* place) {
    if (!is_barrier_open_) {
        is_barrier_open_ = true;
        barrier_ = barrier;
        first_to_enter_ = thread;
    } else if (const char* other = threads_[first_to_enter_].waits_at; barrier != barrier_) {
        fault("{} {}: {} waits at {}{}. {}", place, partly_reached, thread_name(block_, first_to_enter_), other,
              other == place ? " too, but came by another call" : "", remedy);
    }
    threads_[thread].waits_at = place;
    threads_[thread].is_at_barrier = true;
}

bool Divergence::leave_barrier(std::uint32_t thread) {
    const Thread& own = threads_[thread];
    if (!own.is_at_barrier) {
        return false;
    }
    for (std::uint32_t other = 0; other < threads_.size(); ++other) {
        if (threads_[other].is_at_barrier) {
            continue;
        }
        // It has returned. That is allowed, unless it first overtook those that wait.
        for (const Passes& passes : threads_[other].passes) {
            const auto mine = std::ranges::find(own.passes, passes.mark, &Passes::mark);
            if (passes.barrier == barrier_ && passes.count_when_acting > (mine == own.passes.end() ? 0 : mine->count)) {
                fault("{} {}: {} goes round it, and on to {}. {}", own.waits_at, partly_reached,
                      thread_name(block_, other), passes.acted_at, remedy);
            }
        }
    }
    reset();
    return true;
}

void Divergence::enter_warp_wait(std::uint32_t thread, const char* place) {
    threads_[thread].waits_at = place;
    act(thread, place);
}

void Divergence::rejoin(std::uint32_t thread, std::uint32_t barrier, std::uint32_t mark) {
    std::vector<Passes>& passes = threads_[thread].passes;
    const auto known = std::ranges::find(passes, mark, &Passes::mark);
    ++(known != passes.end() ? *known : passes.emplace_back(barrier, mark)).count;
}

void Divergence::act(std::uint32_t thread, const char* place) {
    for (Passes& passes : threads_[thread].passes) {
        if (passes.count_when_acting != passes.count) {
            passes.count_when_acting = passes.count;
            passes.acted_at = place;
        }
    }
}

std::string Divergence::explain_deadlock(std::uint32_t thread) const {
    const Thread& own = threads_[thread];
    if (own.is_at_barrier) {
        return fmt::format("{} {}: others wait for this thread in a shuffle, a vote or __syncwarp(). {}", own.waits_at,
                           partly_reached, remedy);
    }
    return fmt::format(
        "{} waits for ever{}. Each lane in the mask of a shuffle, a vote or __syncwarp() must make that call with the "
        "same mask.",
        own.waits_at,
        is_barrier_open_ ? fmt::format(", while {} {}", threads_[first_to_enter_].waits_at, partly_reached) : "");
}

}  // namespace heddle::cpu::plugin::check
