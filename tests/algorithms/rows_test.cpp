// Lloyd's algorithm on several bands.
#include "algorithms/rows.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/devices.hpp"

namespace heddle::testing {
namespace {

using ::testing::DoubleEq;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::Pointwise;

class Rows : public OnEachDevice {};
HEDDLE_ON_EACH_DEVICE(Rows);

Stack stack_of(const Array& values, std::uint32_t bands) {
    return {{{values, bands}}};
}

TEST_P(Rows, ASmallExample) {
    const std::vector<float> cells{10, 0, 0, 0, 12, 2, -9999, 5, 0, 2};
    const Stack stack{{{.values = cells, .bands = 2, .nodata = -9999}}};
    const KMeansResult fit = kmeans(stack, {.k = 2, .return_labels = true}, queue());
    EXPECT_THAT(fit.centres, ElementsAre(0, 1, 11, 1));
    EXPECT_THAT(fit.labels, ElementsAre(1, 0, 1, -1, 0));
    EXPECT_THAT(fit.minima, ElementsAre(0, 0, 10, 0));
    EXPECT_EQ(fit.inertia, 6);
    EXPECT_DOUBLE_EQ(fit.explained, 121.0 / 127);
    EXPECT_DOUBLE_EQ(fit.calinski_harabasz, 121.0 / 3);
    EXPECT_TRUE(fit.converged);
    EXPECT_THAT(kmeans(stack, {.k = 2, .initial_centres = {20, 0, 1, 1}}, queue()).centres, ElementsAre(11, 1, 0, 1));
}

TEST_P(Rows, EveryCandidateGivesTheSameBytes) {
    const std::uint32_t scale = GetParam() == "gpu" ? 40 : 1;
    for (const RowsShape shape : {RowsShape{2501, 2, 5}, {1500, 8, 16}, {1100, 13, 32}, {900, 3, 70}, {700, 130, 9}}) {
        SCOPED_TRACE(std::to_string(shape.bands) + " bands");
        expect_the_cpus_fits(queue(), {shape.count * scale, shape.bands, shape.k});
    }
}

TEST_P(Rows, EveryOptionGivesTheSameBytes) {
    expect_the_cpus_fits_with_options(queue(), {3001, 3, 6});
    expect_the_cpus_fits_with_options(queue(), {1501, 32, 40});
}

TEST_P(Rows, EachIterationIsThatOfPlainLoops) {
    const RowsShape shape{1500, 5, 6};
    for (const Spread spread : {Spread::blobs, Spread::far_from_zero, Spread::many_magnitudes}) {
        const std::vector<double> rows = made_rows<double>(shape, spread);
        std::vector<double> centres = first_rows(rows, shape);
        const KMeansResult fit =
            kmeans(stack_of(rows, 5), {.k = 6, .return_labels = true, .initial_centres = centres}, queue());
        std::uint32_t iterations = 0;
        for (std::vector<double> before; centres != before; ++iterations) {
            before = std::exchange(centres, plain_means(rows, plain_labels(rows, centres, fit.factors), 6));
        }
        EXPECT_EQ(fit.centres, centres);
        EXPECT_EQ(fit.iterations, iterations);
        expect_consistent(fit, rows);
    }
}

/// A processor with one SIMD level has only those with and without bounds.
constexpr std::size_t fewest_candidates = 2;

TEST_P(Rows, LongFitsAgreeOnAnyThreadsWithAndWithoutBounds) {
    const RowsShape shape{9000, 4, 11};
    const std::vector<float> values = made_rows<float>({shape.count, 4, 2}, Spread::blobs);
    const KMeansOptions options{.k = shape.k, .return_labels = true, .max_iterations = 40, .restarts = 2};
    const KMeansResult expected = kmeans(stack_of(values, 4), options, Device::cpu());
    EXPECT_GE(expected.iterations, 30);
    for_each_variant([&](const Queue& on) { expect_same(kmeans(stack_of(values, 4), options, on), expected); },
                     fewest_candidates);
}

TEST_P(Rows, SumsOfManyLargeDigitsDoNotOverflow) {
    constexpr std::uint32_t count = 600'000;
    const float large = std::nextafter(2.0F, 0.0F);
    std::vector<float> values;
    for (std::uint32_t cell = 0; cell < count; ++cell) {
        values.insert(values.end(), {large, -large, cell == 0 ? 1.0F : 0.0F});
    }
    for_each_candidate(
        [&] {
            EXPECT_THAT(kmeans(stack_of(values, 3), {.k = 1}, queue()).centres,
                        ElementsAre(large, -large, 1.0 / count));
        },
        fewest_candidates);
}

TEST_P(Rows, AnOutlierCostsTheOtherClustersNoPrecision) {
    const std::vector<float> cells{-3e38F, 0, 1e-30F, 1, 3e-30F, 1, 5, 7, 5, 8};
    const KMeansResult fit = kmeans(stack_of(cells, 2), {.k = 3}, queue());
    EXPECT_THAT(fit.centres, ElementsAre(-3e38F, 0, (double{1e-30F} + 3e-30F) / 2, 1, 5, 7.5));
    EXPECT_EQ(fit.inertia, 0.5);
}

TEST_P(Rows, LayersOfAnyTypeAndLayoutAreStacked) {
    const std::vector<std::int16_t> planar{1, 2, 30, 31, 0, 32, /**/ 5, 5, 7, 7, 7, 7};
    const std::vector<std::uint8_t> last{1, 3, 9, 9, 9, 200};
    const std::vector<std::uint8_t> mask{1, 1, 1, 1, 1, 0};
    const Stack stack{{{planar, 2, Layout::planar, 0, {}, -0.5, 100}, {.values = last, .mask = mask}}};
    const KMeansResult fit = kmeans(stack, {.k = 2, .return_labels = true}, queue());
    EXPECT_THAT(fit.centres, ElementsAre(84.75, 96.5, 9, 99.25, 97.5, 2));
    EXPECT_THAT(fit.labels, ElementsAre(1, 1, 0, 0, -1, -1));
}

TEST_P(Rows, AWholeWeightCountsAsSoManyCopies) {
    const RowsShape shape{800, 3, 4};
    const std::vector<float> values = made_rows<float>(shape, Spread::blobs);
    const std::vector<double> rows(values.begin(), values.end());
    std::vector<double> weights;
    std::vector<float> repeated;
    for (std::size_t cell = 0; cell < shape.count; ++cell) {
        weights.push_back(static_cast<double>(cell % 4));
        for (std::size_t copy = 0; copy < cell % 4; ++copy) {
            repeated.insert(repeated.end(), &values[3 * cell], &values[3 * cell] + 3);
        }
    }
    const KMeansOptions options{
        .k = 4, .return_labels = true, .initial_centres = first_rows(rows, shape), .standardize = true};
    const KMeansResult fit = kmeans(Stack{{{values, 3}}, weights}, options, queue());
    const KMeansResult expected = kmeans(stack_of(repeated, 3), options, queue());
    EXPECT_EQ(fit.centres, expected.centres);
    EXPECT_THAT(fit.factors, Pointwise(DoubleEq(), expected.factors));
    expect_consistent(fit, rows, weights);
}

TEST_P(Rows, StandardizingGivesEachBandOneVoice) {
    const std::vector<double> cells{0, 0, 7, 1000, 0, 7, 0, 1, 7, 1000, 1, 7};
    const KMeansResult fit =
        kmeans(stack_of(cells, 3), {.k = 2, .initial_centres = {400, 0, 7, 600, 1, 7}, .standardize = true}, queue());
    EXPECT_THAT(fit.centres, ElementsAre(500, 0, 7, 500, 1, 7));
    EXPECT_THAT(fit.factors, ElementsAre(0.002, 2, 1));
    EXPECT_DOUBLE_EQ(fit.inertia, 4);
    EXPECT_DOUBLE_EQ(kmeans(std::vector{0.0, 2.0, 10.0, 12.0}, {.k = 2, .standardize = true}, queue()).inertia,
                     4.0 / 26);
}

TEST_P(Rows, AnEmptyClusterRestartsAtTheFarthestCellOrGoes) {
    const std::vector<float> cells{0, 0, 0, 0, 0, 1, 9, 9};
    EXPECT_THAT(kmeans(stack_of(cells, 2), {.k = 2, .initial_centres = {-50, 0, 1, 1}}, queue()).centres,
                ElementsAre(9, 9, 0, 1.0 / 3));
    const std::vector<double> weights{0.1, 0.7, 0.3, 0.9};
    const std::vector<double> thirds{0.1, 0.7, 0.1, 0.7, 1.0 / 3, 1, 9.1, 9};
    for (const KMeansStart start : {KMeansStart::even, KMeansStart::plus_plus}) {
        EXPECT_THAT(kmeans(stack_of(cells, 2), {.k = 5, .start = start}, queue()).counts, ElementsAre(2, 1, 1));
        const KMeansResult weighted = kmeans(Stack{{{thirds, 2}}, weights}, {.k = 5, .start = start}, queue());
        EXPECT_THAT(weighted.counts, ElementsAre(2, 1, 1));
        EXPECT_TRUE(weighted.converged);
    }
}

TEST_P(Rows, PlusPlusFindsASmallFarClusterAndRestartsKeepTheBest) {
    std::vector<float> values = made_rows<float>({5000, 2, 6}, Spread::blobs);
    values[4000] = 3000;
    const auto fit = [&](std::uint64_t seed, std::uint32_t restarts) {
        return kmeans(stack_of(values, 2), {.k = 9, .max_iterations = 2, .seed = seed, .restarts = restarts}, queue());
    };
    EXPECT_EQ(fit(1, 1).counts.back(), 1);
    EXPECT_EQ(fit(1, 1).outlier_cluster, 8);
    EXPECT_NE(fit(1, 1).inertia, fit(2, 1).inertia);
    double least = fit(1, 1).inertia;
    for (std::uint32_t restarts = 2; restarts <= 6; ++restarts) {
        EXPECT_LE(fit(1, restarts).inertia, std::exchange(least, fit(1, restarts).inertia));
    }
}

TEST_P(Rows, PrecisionStopsItEarly) {
    const std::vector<float> values = made_rows<float>({4000, 2, 1}, Spread::blobs);
    const KMeansResult early = kmeans(stack_of(values, 2), {.k = 7, .return_labels = true, .precision = 0.01}, queue());
    EXPECT_TRUE(early.converged);
    EXPECT_LT(early.iterations, kmeans(stack_of(values, 2), {.k = 7}, queue()).iterations);
    expect_consistent(early, std::vector<double>(values.begin(), values.end()));
}

TEST_P(Rows, TrimmedCellsLeaveTheFitButGetALabel) {
    // The median is 5.5, and the median absolute deviation 4.
    const std::vector<std::int16_t> one{1, 2, 3, 8, 9, 10, 485, -14};
    for (const double scale : {1.0, -1.0}) {
        const KMeansResult fit = kmeans(one, {.k = 2, .return_labels = true, .scale = scale, .trim = 4}, queue());
        EXPECT_THAT(fit.centres, scale > 0 ? ElementsAre(2, 9) : ElementsAre(-9, -2));
        EXPECT_EQ(fit.labels[6], scale > 0 ? 1 : 0);
        EXPECT_EQ(fit.trimmed, 2);
        EXPECT_EQ(kmeans(one, {.k = 2, .scale = scale, .trim = 4.875}, queue()).trimmed, 1);
    }
    const std::vector<float> flat{0, 0, 0, 0, 0, 1, 0, 0};
    const KMeansResult fit = kmeans(Stack{{{one}, {flat}}}, {.k = 2, .return_labels = true, .trim = 4}, queue());
    EXPECT_THAT(fit.centres, ElementsAre(2, 0, 9, 1.0 / 3));
    EXPECT_THAT(fit.labels, ElementsAre(0, 0, 0, 1, 1, 1, 1, 0));
    EXPECT_EQ(fit.valid, 6);
    expect_refusal([&] { kmeans(one, {.k = 2, .trim = 0.1}, queue()); }, "leaves out all 8", HEDDLE_ERROR_NO_DATA);
}

TEST_P(Rows, TheMostBands) {
    const RowsShape shape{150, HEDDLE_KMEANS_MAX_BANDS, 3};
    const std::vector<float> values = made_rows<float>(shape, Spread::far_from_zero);
    expect_consistent(kmeans(stack_of(values, shape.bands), {.k = 3, .return_labels = true}, queue()),
                      std::vector<double>(values.begin(), values.end()));
}

#ifndef HEDDLE_SANITIZED
TEST_P(Rows, TheMostClusters) {
    std::vector<double> centres;
    std::vector<float> cells;
    for (std::uint32_t centre = 0; centre < HEDDLE_KMEANS_MAX_CLUSTERS; ++centre) {
        const auto column = static_cast<float>(centre % 256);
        const auto row = static_cast<float>(centre >> 8);
        centres.insert(centres.end(), {column, row});
        cells.insert(cells.end(), {column + 0.25F, row});
    }
    const KMeansResult fit = kmeans(
        stack_of(cells, 2),
        {.k = HEDDLE_KMEANS_MAX_CLUSTERS, .return_labels = true, .initial_centres = centres, .max_iterations = 1},
        queue());
    std::vector<std::int32_t> expected(HEDDLE_KMEANS_MAX_CLUSTERS);
    std::iota(expected.begin(), expected.end(), 0);
    EXPECT_TRUE(fit.labels == expected);
    EXPECT_TRUE(std::ranges::equal(fit.centres, cells));
}
#endif

TEST(RowsDrawn, ACellsChanceFollowsItsWeight) {
    // One iteration from cells 0 and 1 tells itself apart from any other start.
    const std::vector<float> cells{0, 0, 1, 0, 2.5F, 0};
    const std::vector<double> weights{1e9, 25, 1};
    int from_the_first_two = 0;
    for (std::uint64_t seed = 1; seed <= 2000; ++seed) {
        const KMeansResult fit = kmeans(Stack{{{cells, 2}}, weights}, {.k = 2, .max_iterations = 1, .seed = seed});
        from_the_first_two += fit.centres[2] < 2 ? 1 : 0;
    }
    // Cell 1 has 25 / (25 + 6.25) of the mass, and wins unless both trials draw cell 2.
    EXPECT_THAT(from_the_first_two / 2000.0, DoubleNear(1 - (0.2 * 0.2), 0.015));
}

TEST(RowsInput, WhatIsWrongIsRefused) {
    const std::vector<float> six{1, 2, 3, 4, 5, 6};
    const auto refuses = [](const Stack& stack, const KMeansOptions& options, const std::string& words) {
        expect_refusal([&] { kmeans(stack, options, Device::cpu()); }, words);
    };
    const Stack pairs = stack_of(six, 2);
    refuses({}, {.k = 2}, "at least one layer");
    refuses(stack_of(six, 4), {.k = 2}, "multiple of 4 values");
    refuses(stack_of(six, 4097), {.k = 2}, "at most 4096 bands");
    refuses({{{six, 2}, {six, 3}}}, {.k = 2}, "one has 3 and another 2");
    refuses({{{six, 2}}, six}, {.k = 2}, "needs 3 weights");
    refuses({{{six, 2}}, std::vector{1.0, -1.0, 1.0}}, {.k = 2}, "but got -1");
    refuses({{{six, 2}}, std::vector{1.0, std::nan(""), 1.0}}, {.k = 2}, "not finite");
    refuses(stack_of(std::vector{1.0, -1e300}, 2), {.k = 1}, "If that marks no-data");
    refuses(pairs, {.k = 65537}, "from 1 to 65536");
    refuses(pairs, {.k = 2, .method = KMeansMethod::optimal}, "takes one band, but got 2");
    refuses(pairs, {.k = 2, .initial_centres = {1, 2}}, "2 initial centres of 2 bands");
    refuses(pairs, {.k = 1, .initial_centres = {1, 2}, .restarts = 3}, "restarts only from k-means++");
    refuses(pairs, {.k = 2, .scale = 2}, "belong in its layers");
    refuses(pairs, {.k = 2, .nodata = 0}, "belong in its layers");
    refuses(pairs, {.k = 2, .trim = -1}, "trim of 0 or more");
    refuses(pairs, {.k = 2, .band_names = {"yield"}}, "a name for each of 2 bands");
    std::vector<std::uint8_t> narrow(3);
    refuses(pairs, {.k = 256, .labels = narrow}, "labels of int32 for 256 clusters");
    expect_refusal([&] { kmeans(Stack{{{six, 2}}, narrow}, {.k = 2}); }, "every weight is zero", HEDDLE_ERROR_NO_DATA);
}

}  // namespace
}  // namespace heddle::testing
