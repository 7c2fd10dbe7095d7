// What users try, and what they should get.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <span>
#include <stdexcept>

#include "algorithms/devices.hpp"
#include "algorithms/hard_values.hpp"
#include "core/float_mode.hpp"

namespace heddle::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using KMeans = OnEachDevice;
HEDDLE_ON_EACH_DEVICE(KMeans);

constexpr float infinity = std::numeric_limits<float>::infinity();

TEST_P(KMeans, ANoDataCellHasNoLabel) {
    const std::vector<float> values{1, 2, -9999, 9, 10};
    const KMeansResult result = kmeans(values, {.k = 2, .nodata = -9999, .return_labels = true}, queue());
    EXPECT_THAT(result.centres, ElementsAre(1.5, 9.5));
    EXPECT_THAT(result.labels, ElementsAre(0, 0, -1, 1, 1));
    EXPECT_THAT(result.minima, ElementsAre(1, 9));
    EXPECT_THAT(result.maxima, ElementsAre(2, 10));
    EXPECT_EQ(result.valid, 4);
    EXPECT_EQ(result.inertia, 1);
    EXPECT_EQ(result.method, KMeansMethod::optimal);
    EXPECT_THAT(result.placement.device, ::testing::StartsWith(GetParam()));
}

TEST_P(KMeans, MaskedAndNonFiniteCellsAreNoData) {
    const std::vector<float> values{not_a_number, 1, infinity, 2, -infinity, 9, 500, 10, -not_a_number};
    const std::vector<std::uint8_t> mask{1, 1, 1, 255, 1, 1, 0, 1, 1};
    std::vector<std::uint8_t> labels(values.size());
    EXPECT_THAT(kmeans(values, {.k = 2, .mask = mask, .labels = labels}, queue()).centres, ElementsAre(1.5, 9.5));
    EXPECT_THAT(labels, ElementsAre(255, 0, 255, 0, 255, 1, 255, 1, 255));
}

TEST_P(KMeans, NoDataIsComparedExactlyInTheCellsOwnType) {
    const auto valid = [&](const Array& values, double nodata) {
        return kmeans(values, {.k = 1, .nodata = nodata}, queue()).valid;
    };
    EXPECT_EQ(valid(std::vector<float>{-3.4e38F, 1, 2}, -3.4e38), 2);
    EXPECT_EQ(valid(std::vector<float>{std::numeric_limits<float>::lowest(), 1, 2}, -3.4028235e38), 2);
    EXPECT_EQ(valid(std::vector<float>{0, -0.0F, 1e-9F, -1e-9F}, 0), 2);
    // Neither wraps round nor is cut down to a value that a cell can hold.
    EXPECT_EQ(valid(std::vector<std::uint8_t>{0, 241, 255}, -9999), 3);
    EXPECT_EQ(valid(std::vector<std::int16_t>{0, 1, 2}, 1.5), 3);
}

TEST_P(KMeans, AnOffsetChangesNoLabel) {
    std::mt19937_64 random(1);
    std::vector<float> near_zero(5000);
    std::ranges::generate(near_zero, [&] { return static_cast<float>((random() % 2 * 32) + (random() % 9)) / 32; });
    std::vector<float> far = near_zero;
    std::ranges::for_each(far, [](float& value) { value += 100000; });
    const KMeansResult expected = kmeans(near_zero, {.k = 2, .return_labels = true}, queue());
    const KMeansResult result = kmeans(far, {.k = 2, .return_labels = true}, queue());
    EXPECT_EQ(result.labels, expected.labels);
    EXPECT_EQ(result.inertia, expected.inertia);
}

TEST_P(KMeans, ATinyInertiaIsNotLost) {
    const std::vector<float> values{-1.0001F, -0.9999F, 0.9999F, 1.0001F};
    EXPECT_NEAR(kmeans(values, {.k = 2}, queue()).inertia, 4e-8, 1e-10);
}

TEST_P(KMeans, OfEqualOptimaItTakesTheLowestBoundaries) {
    std::vector<std::uint16_t> values(1003);
    std::iota(values.begin(), values.end(), 0);
    EXPECT_THAT(kmeans(values, {.k = 5}, queue()).counts, ElementsAre(200, 200, 201, 201, 201));
}

TEST_P(KMeans, ShuffledCellsKeepTheirZones) {
    std::mt19937_64 random(2);
    std::vector<float> values = hard_values<float>(4, 50000, random);
    const KMeansResult expected = kmeans(values, {.k = 5}, queue());
    std::ranges::shuffle(values, random);
    const KMeansResult result = kmeans(values, {.k = 5, .return_labels = true}, queue());
    EXPECT_EQ(result.centres, expected.centres);
    EXPECT_EQ(result.inertia, expected.inertia);
    EXPECT_EQ(result.labels[std::ranges::min_element(values) - values.begin()], 0);
}

TEST_P(KMeans, FewerValuesThanKGiveFewerClustersAndANotice) {
    std::string heard;
    set_notice_handler([&](std::string_view message) { heard = message; });
    for (const KMeansMethod method : {KMeansMethod::optimal, KMeansMethod::lloyd}) {
        heard.clear();
        const KMeansResult result = kmeans(std::vector<double>{7, 3, 7, 3, 3}, {.k = 5, .method = method}, queue());
        EXPECT_THAT(result.centres, ElementsAre(3, 7));
        EXPECT_THAT(heard, HasSubstr("only 2 distinct values"));
    }
    set_notice_handler({});
}

TEST_P(KMeans, NoValidCellIsAnError) {
    expect_refusal([&] { kmeans(std::vector<float>{0, not_a_number}, {.k = 2, .nodata = 0}, queue()); },
                   "all 2 are no-data", HEDDLE_ERROR_NO_DATA);
    expect_refusal([&] { kmeans(std::vector<float>{}, {.k = 2}, queue()); }, "no cells", HEDDLE_ERROR_NO_DATA);
}

TEST_P(KMeans, LloydRestartsAnEmptyClusterAtTheFarthestValue) {
    const std::vector<float> values{0, 1, 2, 3, 1000};
    const KMeansResult result = kmeans(values, {.k = 3, .method = KMeansMethod::lloyd}, queue());
    EXPECT_THAT(result.centres, ElementsAre(0.5, 2.5, 1000));
    EXPECT_THAT(result.counts, ElementsAre(2, 2, 1));
    EXPECT_TRUE(result.converged);
}

TEST_P(KMeans, LloydSaysWhenItStoppedEarlyAndLabelsByItsCentres) {
    const std::vector<float> values{0, 1, 2, 3, 4, 5, 6, 7};
    const KMeansResult result =
        kmeans(values, {.k = 2, .return_labels = true, .initial_centres = {1, 0}, .max_iterations = 1}, queue());
    EXPECT_EQ(result.method, KMeansMethod::lloyd);
    EXPECT_FALSE(result.converged);
    EXPECT_EQ(result.iterations, 1);
    EXPECT_THAT(result.centres, ElementsAre(0, 4));
    EXPECT_THAT(result.labels, ElementsAre(0, 0, 0, 1, 1, 1, 1, 1));
    EXPECT_EQ(result.inertia, 20);
}

TEST_P(KMeans, LloydsPrecisionDependsOnTheOffset) {
    std::mt19937_64 random(3);
    const std::vector<float> values = hard_values<float>(0, 20000, random);
    const KMeansResult plain = kmeans(values, {.k = 5, .precision = 0.001}, queue());
    const KMeansResult raised = kmeans(values, {.k = 5, .offset = 1e6, .precision = 0.001}, queue());
    EXPECT_GT(plain.iterations, 5);
    EXPECT_LT(plain.iterations, kmeans(values, {.k = 5, .method = KMeansMethod::lloyd}, queue()).iterations);
    EXPECT_EQ(raised.iterations, 1);
    EXPECT_TRUE(raised.converged);
}

TEST_P(KMeans, ScaleAndOffsetGiveTheDatasUnitsAndOrder) {
    const std::vector<std::int16_t> values{1, 2, 3, 9, 10};
    for (const auto& start : {std::vector<double>{}, std::vector<double>{80, 95}}) {
        const KMeansResult result = kmeans(
            values, {.k = 2, .return_labels = true, .scale = -2, .offset = 100, .initial_centres = start}, queue());
        EXPECT_THAT(result.centres, ElementsAre(81, 96));
        EXPECT_THAT(result.minima, ElementsAre(80, 94));
        EXPECT_THAT(result.counts, ElementsAre(2, 3));
        EXPECT_THAT(result.labels, ElementsAre(1, 1, 1, 0, 0));
        EXPECT_EQ(result.inertia, 10);
    }
}

TEST_P(KMeans, ANegativeScaleSettlesTiesInTheDatasUnits) {
    std::mt19937_64 random(7);
    for (int round = 0; round < 200; ++round) {
        const auto values = hard_values<std::int16_t>(1 + (round % 2), 1 + (random() % 20), random);
        std::vector<std::int16_t> negated = values;
        std::ranges::for_each(negated, [](std::int16_t& value) { value = static_cast<std::int16_t>(-value); });
        KMeansOptions options{.k = 4, .return_labels = true};
        if (round % 3 == 0) {
            options.initial_centres = {0, 2, 4, 100};
        }
        const KMeansResult expected = kmeans(values, options, queue());
        options.scale = -1;
        EXPECT_EQ(kmeans(negated, options, queue()).labels, expected.labels) << round;
    }
}

TEST_P(KMeans, TheCallersFloatingPointModeChangesNothing) {
    std::mt19937_64 random(8);
    std::vector<float> values = hard_values<float>(0, 100000, random);
    std::ranges::for_each(values, [](float& value) { value *= 1e-41F; });
    const KMeansResult expected = kmeans(values, {.k = 4}, queue());
    const double expected_dot = dot(values, values, queue());

    std::fesetround(FE_UPWARD);
#ifdef __x86_64__
    constexpr unsigned flush_subnormals = 0x8040;
    _mm_setcsr(_mm_getcsr() | flush_subnormals);
#elif defined(__aarch64__)
    constexpr unsigned flush_subnormals = 1U << 24;
    __builtin_aarch64_set_fpcr(__builtin_aarch64_get_fpcr() | flush_subnormals);
#endif
    const KMeansResult result = kmeans(values, {.k = 4}, queue());
    const double product = dot(values, values, queue());
    const int rounding = std::fegetround();
    std::fesetenv(FE_DFL_ENV);
    EXPECT_EQ(result.centres, expected.centres);
    EXPECT_EQ(product, expected_dot);
    EXPECT_EQ(rounding, FE_UPWARD);
}

TEST_P(KMeans, BuffersAndUnalignedViewsGiveWhatHostArraysDo) {
    std::mt19937_64 random(4);
    const std::vector<float> values = hard_values<float>(0, 70001, random);
    std::vector<std::uint8_t> mask(values.size());
    std::ranges::generate(mask, [&] { return static_cast<std::uint8_t>(random() % 4); });
    for (const std::size_t first : {0U, 1U}) {
        const std::size_t count = values.size() - 3;
        std::vector<std::uint8_t> expected(values.size(), 77);
        kmeans(std::span(values).subspan(first, count),
               {.k = 255,
                .mask = std::span(mask).subspan(first, count),
                .labels = std::span(expected).subspan(first, count)},
               Device::cpu());

        const Buffer<std::uint8_t> labels(queue(), values.size());
        labels.fill(77);
        const KMeansResult result =
            kmeans(Buffer(queue(), values).view(first, count),
                   {.k = 255, .mask = Buffer(queue(), mask).view(first, count), .labels = labels.view(first, count)});
        EXPECT_TRUE(labels.download() == expected);
        EXPECT_STREQ(result.placement.reason, "the data is already there");
    }
}

TEST_P(KMeans, ReportsProgressAndCanBeCancelledAtEachReport) {
    std::mt19937_64 random(5);
    const std::vector<float> values = hard_values<float>(0, 50000, random);
    std::vector<std::string> stages;
    const auto record = [&](std::string_view stage, double done) {
        EXPECT_TRUE(done >= 0 && done <= 1);
        stages.emplace_back(stage);
    };
    const KMeansResult expected = kmeans(values, {.k = 3, .return_labels = true, .progress = record}, queue());
    EXPECT_THAT(stages,
                ::testing::IsSupersetOf({"counting the values", "placing the boundaries", "labelling the cells"}));
    for (const std::string& last : stages) {
        const auto cancel = [&](std::string_view stage, double) {
            if (stage == last) {
                throw std::range_error("stop");
            }
        };
        EXPECT_THROW(kmeans(values, {.k = 3, .return_labels = true, .progress = cancel}, queue()), std::range_error);
    }
    EXPECT_EQ(kmeans(values, {.k = 3}, queue()).centres, expected.centres);
}

TEST(KMeansInput, CellsThatChangeDuringTheCallAreAnError) {
    std::mt19937_64 random(6);
    std::vector<float> values = hard_values<float>(0, 200000, random);
    const auto change = [&](std::string_view stage, double) {
        if (stage == "placing the boundaries") {
            std::ranges::fill(values, 1e9F);
        }
    };
    const Queue alone = Device::cpu().create_queue(1);  // No other thread reads while they change.
    expect_refusal([&] { kmeans(values, {.k = 5, .progress = change}, alone); }, "found them changed");
}

TEST(KMeansInput, AFailureLeavesTheCallersHandleAsItWas) {
    const KMeansResult fit = kmeans(std::vector<float>{1, 2}, {.k = 1}, Device::cpu());
    heddle_clusters* clusters = fit.handle.get();
    EXPECT_EQ(heddle_clusters_from_json("{}", &clusters), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_clusters_load("absent.json", &clusters), HEDDLE_ERROR_NOT_FOUND);
    EXPECT_EQ(heddle_kmeans(nullptr, nullptr, nullptr, &clusters, nullptr), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(heddle_kmeans_stack(nullptr, nullptr, nullptr, &clusters, nullptr), HEDDLE_ERROR_ARGUMENT);
    EXPECT_EQ(clusters, fit.handle.get());
}

TEST(KMeansInput, WhatMakesNoSenseIsRefused) {
    std::vector<std::int32_t> values{1, 2, 3};
    const auto refuses = [&](const KMeansOptions& options, const std::string& words) {
        expect_refusal([&] { kmeans(values, options); }, words);
    };
    const std::vector<std::int32_t> read_only(3);
    std::vector<std::uint8_t> two(2);
    std::vector<float> floats(3);
    refuses({.k = 0}, "from 1 to 65536, but got 0");
    refuses({.k = 256, .method = KMeansMethod::optimal}, "from 1 to 255, but got 256");
    refuses({.k = 2, .mask = two}, "mask of 3 elements");
    refuses({.k = 2, .mask = floats}, "uint8 or bool");
    refuses({.k = 2, .labels = two}, "room for 3 labels");
    refuses({.k = 2, .labels = floats}, "int32 or uint8");
    refuses({.k = 2, .labels = read_only}, "read-only");
    refuses({.k = 2, .labels = values}, "over the values");
    refuses({.k = 2, .scale = infinity}, "finite scale");
    refuses({.k = 2, .initial_centres = {1}}, "needs 2 initial centres");
    refuses({.k = 2, .initial_centres = {1, not_a_number}}, "finite initial centres");
    refuses({.k = 2, .precision = -1}, "precision of 0 or more");
    refuses({.k = 2, .method = KMeansMethod::optimal, .precision = 0.1}, "use the lloyd method");
    expect_refusal([] { kmeans(std::vector<std::int64_t>{1, 2}, {.k = 2}); }, "but got int64");
}

#ifndef HEDDLE_SANITIZED
TEST_P(KMeans, FortyMillionCellsLoseNoPrecision) {
    std::vector<float> values(40'000'000);
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        values[cell] = (cell % 2 == 0 ? 99.5F : 199.5F) + (static_cast<float>(cell / 2 % 1000) / 999);
    }
    EXPECT_THAT(kmeans(values, {.k = 2}, queue()).centres, ElementsAre(DoubleNear(100, 1e-6), DoubleNear(200, 1e-6)));
}

TEST_P(KMeans, CountsAndLabelsPastTwoToThe31) {
    constexpr std::uint64_t most = std::uint64_t{1} << 31;
    const Buffer<std::uint8_t> values(queue(), most + 5);
    const Buffer<std::uint8_t> labels(queue(), most + 5);
    values.fill(10);
    values.view(most, 5).upload(std::vector<std::uint8_t>{200, 100, 0, 200, 200});
    const KMeansResult result = kmeans(values, {.k = 3, .nodata = 0, .labels = labels});
    EXPECT_THAT(result.counts, ElementsAre(most, 1, 3));
    EXPECT_THAT(labels.view(most - 1, 6).download(), ElementsAre(0, 2, 1, 255, 2, 2));
}
#endif

}  // namespace
}  // namespace heddle::testing
