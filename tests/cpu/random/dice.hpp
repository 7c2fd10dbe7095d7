#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace heddle::testing {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean one kernel everywhere.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    std::uint64_t bits() {
        state_ += 0x9e3779b97f4a7c15U;
        std::uint64_t mixed = (state_ ^ (state_ >> 30)) * 0xbf58476d1ce4e5b9U;
        mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111ebU;
        return mixed ^ (mixed >> 31);
    }

    /// Both ends are included.
    int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }
    bool chance(int percent) { return between(1, 100) <= percent; }

    template <class T>
    T pick(const std::vector<T>& choices) {
        return choices[bits() % choices.size()];
    }
    template <class T>
    T pick(std::initializer_list<T> choices) {
        return choices.begin()[bits() % choices.size()];
    }

private:
    std::uint64_t state_;
};

}  // namespace heddle::testing
