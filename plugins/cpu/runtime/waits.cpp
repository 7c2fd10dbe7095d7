#include "runtime/waits.hpp"

#include <algorithm>

namespace heddle::cpu::plugin {
namespace {

using For = Wait::For;

template <class Test>
std::uint32_t lanes_where(std::span<const Wait> warp, const Test& test) {
    std::uint32_t lanes = 0;
    for (std::uint32_t lane = 0; lane < warp.size(); ++lane) {
        lanes |= test(warp[lane]) ? 1U << lane : 0;
    }
    return lanes;
}

void release(std::span<Wait> warp, std::uint32_t group) {
    const auto is_member = [&](std::uint32_t lane) { return ((group >> lane) & 1) != 0; };
    const std::uint32_t votes = group & lanes_where(warp, [](const Wait& wait) { return wait.value != 0; });
    for (std::uint32_t lane = 0; lane < warp.size(); ++lane) {
        if (Wait& wait = warp[lane]; is_member(lane)) {
            const std::uint32_t shuffled = is_member(wait.source_lane) ? warp[wait.source_lane].value : wait.value;
            wait.result = wait.what == For::shuffle ? shuffled : wait.what == For::ballot ? votes : group;
            wait.what = For::nothing;
        }
    }
}

/// Lanes that have returned hold nobody up.
void end_warp_waits(std::span<Wait> warp) {
    const std::uint32_t live = lanes_where(warp, [](const Wait& wait) { return wait.what != For::ever; });
    for (const Wait& first : warp) {
        if (first.what != For::shuffle && first.what != For::ballot && first.what != For::active_mask) {
            continue;
        }
        const std::uint32_t group = lanes_where(warp, [&](const Wait& wait) {
            return wait.what == first.what && wait.mask == first.mask && wait.site == first.site;
        });
        if ((first.mask & live & ~group) == 0) {
            release(warp, group);
        }
    }
}

}  // namespace

bool end_waits(std::span<Wait> block) {
    for (std::size_t first = 0; first < block.size(); first += warp_threads) {
        end_warp_waits(block.subspan(first, std::min<std::size_t>(warp_threads, block.size() - first)));
    }
    const auto is_arrived = [](const Wait& wait) { return wait.what == For::barrier || wait.what == For::ever; };
    if (std::ranges::all_of(block, is_arrived)) {
        const auto votes =
            std::ranges::count_if(block, [](const Wait& wait) { return wait.what == For::barrier && wait.value != 0; });
        for (Wait& wait : block) {
            wait.result = static_cast<std::uint32_t>(votes);
            wait.what = wait.what == For::barrier ? For::nothing : For::ever;
        }
    }
    return std::ranges::any_of(block, [](const Wait& wait) { return wait.what == For::nothing; });
}

}  // namespace heddle::cpu::plugin
