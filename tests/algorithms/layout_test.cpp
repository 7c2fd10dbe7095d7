// Where the first pass of one-band k-means puts its bins.
#include "algorithms/kmeans/layout.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace heddle::algorithms::kmeans {
namespace {

constexpr std::uint32_t bins = 1408;

WindowTable layout_of(const std::vector<float>& sample) {
    std::vector<std::uint64_t> keys(sample.size());
    std::ranges::transform(sample, keys.begin(), key_of<float>);
    const std::uint64_t first = key_of(std::numeric_limits<float>::lowest());
    const Validity finite{first, key_of(std::numeric_limits<float>::max()) - first, 0, false};
    return first_layout(keys, KeyScale(HEDDLE_TYPE_FLOAT32), finite, bins);
}

TEST(FirstLayout, AWideGapInTheSampleHasSeveralBins) {
    std::vector<float> sample(sample_size, 20);
    for (std::uint32_t index = 1; index < sample_size; ++index) {
        sample[index] = static_cast<float>(index) / 100;
    }
    const WindowTable table = layout_of(sample);
    EXPECT_GE(table.lookup().find(key_of(15.9F)).bin - table.lookup().find(key_of(12.0F)).bin, 8U);
}

TEST(FirstLayout, EveryKeyFindsItsBinAndEachGroupLiesInOneWindow) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 50; ++round) {
        const auto power = [&] { return std::ldexp(1.37F, static_cast<int>(random() % 40) - 20); };
        std::normal_distribution<float> normal(round % 2 == 0 ? power() : -power(), power());
        std::vector<float> sample(sample_size);
        std::ranges::generate(sample, [&] { return normal(random); });
        const WindowTable table = layout_of(sample);
        ASSERT_LE(table.bins(), most_bins_in_layout(bins, HEDDLE_TYPE_FLOAT32));
        std::uint64_t next = table.windows().front().first;
        for (const Window& window : table.windows()) {
            ASSERT_EQ(window.first, next);
            ASSERT_LE(window.first, window.last);
            next = window.last + 1;
            const std::uint32_t end_bin = window.first_bin + bins_in(window);
            ASSERT_EQ(table.lookup().find(static_cast<std::uint32_t>(window.first)).bin, window.first_bin);
            ASSERT_EQ(table.lookup().find(static_cast<std::uint32_t>(window.last)).bin, end_bin - 1);
            ASSERT_TRUE(window.first_bin >= table.grouped_bins() || end_bin % bins_per_group == 0);
        }
    }
}

}  // namespace
}  // namespace heddle::algorithms::kmeans
