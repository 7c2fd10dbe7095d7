#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "algorithms/kmeans/passes/bins.cuh"

namespace heddle::algorithms::kmeans {

/// Both ends belong to it.
struct KeyRange {
    std::uint64_t low;
    std::uint64_t high;
};

/// A window over `keys` with as many bins as it can have up to `most_bins`. To have one bin, the keys must agree
/// in their highest bit.
Window window_over(const KeyRange& keys, std::uint64_t most_bins);

inline std::uint32_t bins_in(const Window& window) {
    return static_cast<std::uint32_t>((window.last >> window.shift) - (window.first >> window.shift)) + 1;
}

/// A Lookup with no windows, whose slots divide `busy` finely.
Lookup slots_over(const KeyRange& busy, std::uint32_t least_shift = 0);

/// The windows of one pass, with their bins numbered and their directory built.
class WindowTable {
public:
    /// `windows` ascend, and are 1 to Lookup::max_windows. Most of the keys that hit them should lie in `busy`.
    WindowTable(std::vector<Window> windows, const KeyRange& busy);
    explicit WindowTable(const std::vector<Window>& windows);

    const std::vector<Window>& windows() const { return windows_; }
    std::uint32_t bins() const { return bins_; }
    /// The bins below this number come in groups, each of which lies in one window.
    std::uint32_t grouped_bins() const { return grouped_bins_; }
    Lookup lookup() const { return {windows_.data(), directory_.data(), base_, shift_}; }

private:
    std::vector<Window> windows_;
    std::array<Entry, Lookup::slots> directory_{};
    std::uint64_t base_ = 0;
    std::uint32_t shift_ = 0;
    std::uint32_t bins_ = 0;
    std::uint32_t grouped_bins_ = 0;
};

}  // namespace heddle::algorithms::kmeans
