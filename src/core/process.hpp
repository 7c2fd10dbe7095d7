#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace heddle::core {

/// Differs between a process and a child that it forks. Far cheaper than getpid().
std::uint32_t fork_generation();

/// A T made at first use, and made anew in a forked child, where the parent's threads are gone and its locks may be
/// held for ever. No T is destroyed, so calls during exit are safe. Two threads may race to make it; one T is kept.
template <class T>
class PerProcess {
public:
    T& get() {
        const std::uint32_t generation = fork_generation();
        Slot* slot = slot_.load(std::memory_order_acquire);
        if (slot == nullptr || slot->generation != generation) {
            auto fresh = std::make_unique<Slot>();
            fresh->generation = generation;
            fresh->inherited = slot;
            if (slot_.compare_exchange_strong(slot, fresh.get(), std::memory_order_acq_rel)) {
                slot = fresh.release();
            }
        }
        return slot->value;
    }

private:
    struct Slot {
        T value;
        std::uint32_t generation = 0;
        Slot* inherited = nullptr;  // Stays reachable, so that leak checkers in a child keep quiet.
    };

    std::atomic<Slot*> slot_ = nullptr;
};

}  // namespace heddle::core
