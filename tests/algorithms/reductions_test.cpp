#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "algorithms/devices.hpp"
#include "algorithms/hard_values.hpp"

namespace heddle::testing {
namespace {

using Reductions = OnEachDevice;
HEDDLE_ON_EACH_DEVICE(Reductions);

TEST_P(Reductions, DotIsRightAtEveryAwkwardLength) {
    for (const std::int64_t count : {0, 1, 127, 511, 513, 2047, 2049, 16385, 65537, 200003}) {
        std::vector<float> x(count);
        std::iota(x.begin(), x.end(), 1.0F);
        const std::int64_t squares = count * (count + 1) * (2 * count + 1) / 6;
        EXPECT_EQ(dot(x, x, queue()), static_cast<double>(squares)) << count;
        EXPECT_EQ(dot(as_doubles(x), as_doubles(x), queue()), static_cast<double>(squares)) << count;
    }
}

TEST_P(Reductions, EveryTypeAgreesWithAPlainLoop) {
    std::mt19937_64 random(1);
    for_each_cell_type([&]<class Cell>(Cell) {
        const auto values = hard_values<Cell>(1, 70003, random);
        std::vector<std::uint8_t> mask(values.size());
        std::vector<double> kept;
        for (std::size_t cell = 0; cell < values.size(); ++cell) {
            mask[cell] = values[cell] == 8 ? 0 : static_cast<std::uint8_t>(random() % 4);
            if (mask[cell] != 0 && values[cell] != 2) {
                kept.push_back(values[cell]);
            }
        }
        const Validity validity{.nodata = 2, .mask = mask};
        EXPECT_EQ(sum(values, validity, queue()), std::accumulate(kept.begin(), kept.end(), 0.0));
        EXPECT_EQ(heddle::min(values, validity, queue()), std::ranges::min(kept));
        EXPECT_EQ(heddle::max(values, validity, queue()), 7);
        EXPECT_EQ(count(values, validity, queue()), kept.size());
    });
}

TEST_P(Reductions, NanIsTheResultUnlessNoDataIsSkipped) {
    const std::vector<float> values{1, not_a_number, 3};
    EXPECT_TRUE(std::isnan(sum(values, {}, queue())));
    EXPECT_TRUE(std::isnan(heddle::min(values, {}, queue())));
    EXPECT_TRUE(std::isnan(heddle::max(values, {}, queue())));
    EXPECT_EQ(count(values, {}, queue()), 3);
    EXPECT_EQ(sum(values, {.nodata = not_a_number}, queue()), 4);
    EXPECT_EQ(count(values, {.nodata = not_a_number}, queue()), 2);
}

TEST_P(Reductions, NoCellsHaveASumAndACountButNoMinimum) {
    const std::vector<float> values{5, 5};
    EXPECT_EQ(sum(values, {.nodata = 5}, queue()), 0);
    EXPECT_EQ(count(std::vector<float>{}, {}, queue()), 0);
    expect_refusal([&] { heddle::min(values, {.nodata = 5}, queue()); }, "none of the 2", HEDDLE_ERROR_NO_DATA);
}

TEST_P(Reductions, EveryCandidateThreadCountAlignmentAndDeviceGivesTheSameBytes) {
    std::mt19937_64 random(2);
    const auto of_type = [&]<class Cell>(Cell) {
        constexpr std::size_t length = 300007;
        const auto x = hard_values<Cell>(5, length + 1, random);
        const auto y = hard_values<Cell>(0, length, random);
        const std::vector<Cell> later_x(x.begin() + 1, x.end());
        const double expected_dot = dot(later_x, y, Device::cpu());
        const double expected_sum = sum(later_x, {}, Device::cpu());
        for_each_variant([&](const Queue& variant) {
            const Buffer<Cell> view = Buffer(variant, x).view(1, length);
            EXPECT_EQ(bits_of(dot(later_x, y, variant)), bits_of(expected_dot));
            EXPECT_EQ(bits_of(dot(view, y)), bits_of(expected_dot));
            EXPECT_EQ(bits_of(sum(later_x, {}, variant)), bits_of(expected_sum));
            EXPECT_EQ(bits_of(sum(view)), bits_of(expected_sum));
        });
    };
    of_type(float{});
    of_type(double{});
}

TEST_P(Reductions, EveryCandidateGivesTheSameBytesPastItsLargestPart) {
    std::mt19937_64 random(3);
    const auto values = hard_values<float>(5, 4099, random);
    std::vector<float> many((std::size_t{17} << 18) + 77);
    for (std::size_t cell = 0; cell < many.size(); ++cell) {
        many[cell] = values[cell % values.size()] * static_cast<float>(cell);
    }
    const double expected_dot = dot(many, many, Device::cpu());
    const double expected_sum = sum(many, {}, Device::cpu());
    const Buffer buffer(queue(), many);
    for_each_candidate([&] {
        EXPECT_EQ(bits_of(dot(buffer, buffer)), bits_of(expected_dot));
        EXPECT_EQ(bits_of(sum(buffer)), bits_of(expected_sum));
        EXPECT_EQ(heddle::min(buffer), std::ranges::min(many));
        EXPECT_EQ(count(buffer), many.size());
    });
}

TEST(DotInput, MismatchedArraysAreRefused) {
    const std::vector<float> three(3);
    expect_refusal([&] { dot(three, std::vector<float>(4)); }, "3 and 4 elements");
    expect_refusal([&] { dot(three, std::vector<double>(3)); }, "float32 and float64");
    expect_refusal([] { dot(std::vector<int>(3), std::vector<int>(3)); }, "int32 and int32");
}

TEST(Auto, ADotOfHostArraysRunsOnTheCpuAndSaysWhy) {
    const std::vector<float> x(1U << 20, 2);
    Placement placement;
    EXPECT_EQ(dot(x, x, {}, &placement), 4 << 20);
    EXPECT_STREQ(placement.device, "cpu");
    EXPECT_THAT(placement.reason, ::testing::HasSubstr("on the host"));
    EXPECT_STREQ(placement.candidate, cpu::name_of(cpu::simd_levels().front()));
}

TEST(Auto, ABufferOfAnotherDeviceIsRefused) {
    HEDDLE_NEEDS_GPU();
    const Buffer x(Device::gpu(), std::vector<float>(4));
    expect_refusal([&] { dot(x, x, Device::cpu()); }, "on cpu with a buffer of gpu:0");
}

#ifndef HEDDLE_SANITIZED
TEST_P(Reductions, SumsMoreThanTwoToThe31Cells) {
    constexpr std::uint64_t length = (std::uint64_t{1} << 31) + 5;
    const Buffer<std::uint8_t> values(queue(), length);
    values.fill(3);
    values.view(length - 1, 1).fill(200);
    EXPECT_EQ(sum(values), static_cast<double>((3 * length) + 197));
    EXPECT_EQ(count(values, {.nodata = 200}), length - 1);
}
#endif

}  // namespace
}  // namespace heddle::testing
