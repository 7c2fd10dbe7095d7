#include "algorithms/kmeans/passes/window_table.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::algorithms::kmeans {
namespace {

/// How wide slots can be without holding an edge among the busy keys. A warp reads few slots faster than many.
std::uint32_t widest_shift(const std::vector<Window>& windows, const KeyRange& busy) {
    std::uint64_t edges = std::uint64_t{1} << 63;
    for (const Window& window : windows) {
        if (window.last >= busy.low && window.first <= busy.high) {
            edges |= window.first | (window.last + 1);
        }
    }
    return std::min(std::countr_zero(edges), windows.back().last > UINT32_MAX ? 63 : 31);
}

}  // namespace

Window window_over(const KeyRange& keys, std::uint64_t most_bins) {
    auto shift = static_cast<std::uint32_t>(std::bit_width((keys.high - keys.low) / most_bins));
    while ((keys.high >> shift) - (keys.low >> shift) >= most_bins) {
        ++shift;
    }
    return {keys.low, keys.high, shift, 0};
}

Lookup slots_over(const KeyRange& busy, std::uint32_t least_shift) {
    // The busy keys stay clear of the end slots, where all the others land.
    const std::uint32_t shift = std::max(least_shift, window_over(busy, Lookup::slots - 2).shift);
    const std::uint64_t first_slot = busy.low >> shift;
    const std::uint64_t spare_slots = Lookup::slots - ((busy.high >> shift) - first_slot + 1);
    return {nullptr, nullptr, first_slot - std::min(first_slot, spare_slots / 2), shift};
}

WindowTable::WindowTable(const std::vector<Window>& windows)
    : WindowTable(windows, {windows.front().first, windows.back().last}) {}

WindowTable::WindowTable(std::vector<Window> windows, const KeyRange& busy) : windows_(std::move(windows)) {
    const auto number = [&](const auto& is_next) {
        for (Window& window : windows_) {
            if (is_next(bins_in(window))) {
                window.first_bin = std::exchange(bins_, bins_ + bins_in(window));
            }
        }
    };
    number([](std::uint32_t bins) { return bins % bins_per_group == 0; });
    grouped_bins_ = bins_;
    // A GPU keeps the first bins in shared memory, and a window of one bin is rarely hit.
    number([](std::uint32_t bins) { return bins % bins_per_group != 0 && bins > 1; });
    number([](std::uint32_t bins) { return bins == 1; });

    const Lookup finder = slots_over(busy, widest_shift(windows_, busy));
    base_ = finder.base;
    shift_ = finder.shift;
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
