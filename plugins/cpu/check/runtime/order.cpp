#include "check/runtime/order.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::cpu::plugin::check {
namespace {

/// Addresses that share a clock order more than they should, which can hide a race but never invents one.
constexpr std::size_t address_clocks = 4093;

template <class Visit>
void for_each_bit(std::uint32_t bits, const Visit& visit) {
    for (; bits != 0; bits &= bits - 1) {
        visit(static_cast<std::uint32_t>(std::countr_zero(bits)));
    }
}

}  // namespace

std::uint32_t Order::Clock::at(std::uint64_t interval, std::uint32_t thread) const {
    const std::uint32_t warp = thread / warp_threads;
    return ((known_warps(interval) >> warp) & 1) != 0 ? times_[warp][thread % warp_threads] : 0;
}

Order::Clock::Lanes& Order::Clock::lanes_of(std::uint64_t interval, std::uint32_t warp) {
    warps_ = known_warps(interval);
    interval_ = interval;
    if (((warps_ >> warp) & 1) == 0) {
        warps_ |= 1U << warp;
        times_.resize(std::max<std::size_t>(times_.size(), warp + 1));
        times_[warp] = {};
    }
    return times_[warp];
}

void Order::Clock::set(std::uint64_t interval, std::uint32_t thread, std::uint32_t time) {
    lanes_of(interval, thread / warp_threads)[thread % warp_threads] = time;
}

void Order::Clock::join(std::uint64_t interval, const Clock& other) {
    for_each_bit(other.known_warps(interval), [&](std::uint32_t warp) {
        Lanes& lanes = lanes_of(interval, warp);
        for (std::uint32_t lane = 0; lane < warp_threads; ++lane) {
            lanes[lane] = std::max(lanes[lane], other.times_[warp][lane]);
        }
    });
}

bool Order::knows(std::uint32_t thread, std::uint32_t other, std::uint32_t time) const {
    return thread == other || threads_[thread].clock.at(interval_, other) >= time;
}

void Order::leave_warp_wait(std::uint32_t thread, std::uint32_t mask) {
    // The first to leave joins them all, before any has gone on. Lanes that have returned are joined too.
    if (std::exchange(threads_[thread].joined_in, 0) == interval_ || ((mask >> (thread % warp_threads)) & 1) == 0) {
        return;
    }
    const std::uint32_t first = thread - (thread % warp_threads);
    if (const std::size_t present = threads_.size() - first; present < warp_threads) {
        mask &= (1U << present) - 1;
    }
    warp_.clear();
    for_each_bit(mask, [&](std::uint32_t lane) { release(first + lane, warp_); });
    for_each_bit(mask, [&](std::uint32_t lane) {
        threads_[first + lane].clock.join(interval_, warp_);
        threads_[first + lane].joined_in = first + lane == thread ? 0 : interval_;
    });
}

void Order::acquire(std::uint32_t thread, const void* address) {
    threads_[thread].clock.join(interval_, clock_at(address));
}

void Order::release(std::uint32_t thread, const void* address) {
    release(thread, clock_at(address));
}

void Order::release(std::uint32_t thread, Clock& into) {
    Thread& own = threads_[thread];
    into.join(interval_, own.clock);
    into.set(interval_, thread, own.time);
    own.time += own.time == UINT32_MAX ? 0 : 1;
}

Order::Clock& Order::clock_at(const void* address) {
    addresses_.resize(address_clocks);
    return addresses_[std::bit_cast<std::uintptr_t>(address) / sizeof(std::uint32_t) % address_clocks];
}

}  // namespace heddle::cpu::plugin::check
