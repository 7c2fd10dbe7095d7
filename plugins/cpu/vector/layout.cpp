#include "vector/layout.hpp"

#include <algorithm>
#include <bit>

#include "runtime/waits.hpp"

namespace heddle::cpu::plugin {

Layout layout_for(const Extent& block, bool needs_warps, std::uint32_t best_width) {
    constexpr std::uint32_t least_width = 8;
    const Extent one_row{block[0] * block[1] * block[2], 1, 1};
    if (needs_warps) {
        return {block[0] % warp_threads == 0 ? block : one_row, warp_threads};
    }
    const Extent& rows = block[0] > least_width / 2 ? block : one_row;
    const std::uint32_t dividing = 1U << std::countr_zero(rows[0]);
    const bool is_exact = rows != one_row && dividing >= least_width;
    return {rows, std::clamp(is_exact ? dividing : std::bit_ceil(rows[0]), least_width, best_width)};
}

}  // namespace heddle::cpu::plugin
