#include "algorithms/kmeans/passes/window_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::algorithms::kmeans {

Window window_over(const KeyRange& keys, std::uint64_t most_bins) {
    auto shift = static_cast<std::uint32_t>(std::bit_width((keys.high - keys.low) / most_bins));
    while ((keys.high >> shift) - (keys.low >> shift) >= most_bins) {
        ++shift;
    }
    return {keys.low, keys.high, shift, 0};
}

WindowTable::WindowTable(const std::vector<Window>& windows)
    : WindowTable(windows, {windows.front().first, windows.back().last}) {}

WindowTable::WindowTable(std::vector<Window> windows, const KeyRange& busy) : windows_(std::move(windows)) {
    // A GPU keeps the first bins in shared memory, and a window of one bin is rarely hit.
    for (const bool is_single : {false, true}) {
        for (Window& window : windows_) {
            if ((bins_in(window) == 1) == is_single) {
                window.first_bin = std::exchange(bins_, bins_ + bins_in(window));
            }
        }
    }

    // The busy keys stay clear of the end slots, where all the others land.
    shift_ = window_over(busy, Lookup::slots - 2).shift;
    const std::uint64_t first_slot = busy.low >> shift_;
    base_ = (first_slot == 0 ? 0 : first_slot - 1) << shift_;
    const Lookup finder = lookup();
    for (std::uint32_t index = 0; index < windows_.size(); ++index) {
        const Window& window = windows_[index];
        const std::uint32_t first = finder.slot_of(window.first);
        const std::uint32_t last = finder.slot_of(window.last);
        for (std::uint32_t slot = first; slot <= last; ++slot) {
            Entry& entry = directory_[slot];
            if ((slot > first || (slot > 0 && finder.slot_of(window.first - 1) < slot)) &&
                (slot < last || finder.slot_of(window.last + 1) > slot)) {
                entry = Entry::inside(window);
            } else {
                entry.bits = (entry.bits == 0 ? index : entry.bits) + (1U << 16);
            }
        }
    }
}

}  // namespace heddle::algorithms::kmeans
