#include "algorithms/kmeans/layout.hpp"

#include <algorithm>
#include <bit>
#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

namespace heddle::algorithms::kmeans {
namespace {

/// To tell where in a block the cells lie.
constexpr std::size_t enough_samples = 8;

// The sample misses a long tail, where a cut may well lie.
constexpr std::size_t tail_stretches = 4;
constexpr double tail_share = 1.0 / 80;
// Nor need a gap in the sample be empty. One bin for a wide one could cost another pass over all the cells.
constexpr double most_share_of_gaps = 1.0 / 20;

struct Stretch {
    KeyRange keys;
    double samples = 0;
    double reach = 0;  ///< Bins in proportion to this would have equal spreads, as the bound likes them.
};

double reach_of(const KeyRange& keys, double samples, const KeyScale& scale) {
    const double width = std::cbrt(static_cast<double>(keys.high - keys.low + 1)) *
                         std::cbrt(std::ldexp(1.0, scale.scaled(keys.low).exponent));
    return std::cbrt(samples) * width * width;
}

/// The part of `block` where its samples lie, if they are enough to tell and leave much of it empty.
KeyRange occupied_part(const KeyRange& block, std::span<const std::uint64_t> samples) {
    if (samples.size() < enough_samples) {
        return block;
    }
    const std::uint64_t extent = samples.back() - samples.front();
    // Round edges give a Lookup wide slots, and the bins whole groups.
    const std::uint64_t fraction = std::bit_floor((extent / 8) | 1) - 1;
    return {samples.front() - block.low > extent ? (samples.front() - (extent / 8)) & ~fraction : block.low,
            block.high - samples.back() > extent ? (samples.back() + (extent / 8)) | fraction : block.high};
}

std::vector<Stretch> stretches_of(std::span<const std::uint64_t> sample, const KeyScale& scale, const KeyRange& all) {
    std::vector<Stretch> stretches;
    const std::uint64_t within_block = (std::uint64_t{1} << scale.block_bits()) - 1;
    for (std::uint64_t low = all.low; low <= all.high; low = (low | within_block) + 1) {
        const KeyRange block{low, std::min(low | within_block, all.high)};
        const std::span<const std::uint64_t> inside(sample.begin(), std::ranges::upper_bound(sample, block.high));
        sample = sample.subspan(inside.size());

        const KeyRange part = occupied_part(block, inside);
        const auto samples = static_cast<double>(inside.size());
        if (part.low > block.low) {
            stretches.push_back({{block.low, part.low - 1}});
        }
        stretches.push_back({part, samples, inside.empty() ? 0 : reach_of(part, samples, scale)});
        if (part.high < block.high) {
            stretches.push_back({{part.high + 1, block.high}});
        }
    }
    return stretches;
}

}  // namespace

WindowTable first_layout(std::vector<std::uint64_t> sample, const KeyScale& scale, const Validity& validity,
                         std::uint32_t bins) {
    std::erase(sample, no_key);
    boost::sort::pdqsort_branchless(sample.begin(), sample.end());  // A GPU waits for this.
    const KeyRange all{validity.first_key, validity.first_key + validity.span};
    std::vector<Stretch> stretches = stretches_of(sample, scale, all);
    double total_reach = 0;
    for (const Stretch& stretch : stretches) {
        total_reach += stretch.reach;
    }

    const auto is_sampled = [](const Stretch& stretch) { return stretch.samples > 0; };
    const auto before = static_cast<std::size_t>(std::ranges::find_if(stretches, is_sampled) - stretches.begin());
    const auto until =
        static_cast<std::size_t>(stretches.rend() - std::ranges::find_if(std::views::reverse(stretches), is_sampled));

    double reach_of_gaps = 0;
    for (std::size_t index = before + 1; index + 1 < until; ++index) {
        if (Stretch& gap = stretches[index];
            !is_sampled(gap) && (is_sampled(stretches[index - 1]) || is_sampled(stretches[index + 1]))) {
            gap.reach = reach_of(gap.keys, 1, scale);
            reach_of_gaps += gap.reach;
        }
    }

    std::vector<Window> windows;
    windows.reserve(stretches.size());
    for (std::size_t index = 0; index < stretches.size(); ++index) {
        const Stretch& stretch = stretches[index];
        double share = 0;
        if (is_sampled(stretch)) {
            share = ((stretch.samples / static_cast<double>(sample.size())) + (2 * stretch.reach / total_reach)) / 3;
        } else if (index < before ? before - index <= tail_stretches : index - until < tail_stretches) {
            share = tail_share;
        } else if (stretch.reach > 0) {
            share = stretch.reach / std::max(total_reach, reach_of_gaps / most_share_of_gaps);
        }
        windows.push_back(window_over(stretch.keys, static_cast<std::uint64_t>(std::max(share * bins, 1.0))));
    }
    return {std::move(windows), sample.empty() ? all : KeyRange{sample.front(), sample.back()}};
}

std::uint64_t most_bins_in_layout(std::uint32_t bins, heddle_type type) {
    const std::uint64_t blocks = std::uint64_t{1}
                                 << ((type == HEDDLE_TYPE_FLOAT64 ? 64 : 32) - KeyScale(type).block_bits());
    const std::uint64_t stretches = blocks + (2 * (sample_size / enough_samples));
    return bins + static_cast<std::uint64_t>(((2 * tail_stretches * tail_share) + most_share_of_gaps) * bins) +
           stretches;
}

}  // namespace heddle::algorithms::kmeans
