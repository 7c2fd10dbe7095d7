// Seeded inputs, against the plain algorithms.
#include <typeinfo>

#include "algorithms/devices.hpp"
#include "algorithms/hard_values.hpp"
#include "algorithms/references.hpp"

namespace heddle::testing {
namespace {

using KMeansReference = OnEachDevice;
HEDDLE_ON_EACH_DEVICE(KMeansReference);

void expect_labels_fit(const std::vector<double>& values, const KMeansResult& result) {
    std::vector<std::uint64_t> counts(result.counts.size());
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        const auto label = static_cast<std::size_t>(result.labels[cell]);
        ASSERT_LT(label, counts.size());
        ASSERT_TRUE(values[cell] >= result.minima[label] && values[cell] <= result.maxima[label]) << values[cell];
        ++counts[label];
    }
    EXPECT_EQ(counts, result.counts);
}

void expect_exact(const Array& cells, const std::vector<double>& values, std::uint32_t k, const Queue& queue) {
    const KMeansResult result = kmeans(cells, {.k = k, .return_labels = true}, queue);
    const Partition expected = exact_optimum(values, k);
    EXPECT_EQ(result.counts, expected.counts);
    EXPECT_THAT(result.centres, ::testing::Pointwise(::testing::DoubleEq(), expected.centres));
    EXPECT_DOUBLE_EQ(result.inertia, expected.inertia);
    expect_labels_fit(values, result);
}

std::string describe(const std::type_info& type, int shape, std::size_t k) {
    return std::string("type ") + type.name() + ", shape " + std::to_string(shape) + ", k " + std::to_string(k);
}

TEST_P(KMeansReference, SmallHardInputsGiveTheExactOptimum) {
    std::mt19937_64 random(1);
    for_each_cell_type([&]<class Cell>(Cell) {
        for (int round = 0; round < 6 * shapes; ++round) {
            const auto values = hard_values<Cell>(round % shapes, 1 + (random() % 24), random);
            const auto k = static_cast<std::uint32_t>(1 + (random() % 7));
            SCOPED_TRACE(describe(typeid(Cell), round % shapes, k));
            expect_exact(values, as_doubles(values), k, queue());
        }
    });
}

TEST_P(KMeansReference, ManyCellsOfAFewHardValuesGiveTheExactOptimum) {
    std::mt19937_64 random(2);
    const auto of_type = [&]<class Cell>(Cell) {
        for (int shape = 0; shape < shapes; ++shape) {
            // Most are too rare for the sample, so that they share bins and need further passes.
            std::vector<Cell> values = hard_values<Cell>(shape, 30, random);
            for (std::size_t cell = 0; cell < 40000; ++cell) {
                values.push_back(values[random() % (cell % 1000 == 0 ? 30 : 2)]);
            }
            const auto k = static_cast<std::uint32_t>(2 + (random() % 6));
            SCOPED_TRACE(describe(typeid(Cell), shape, k));
            expect_exact(values, as_doubles(values), k, queue());
        }
    };
    of_type(std::int32_t{});
    of_type(float{});
    of_type(double{});
}

TEST_P(KMeansReference, LargerKGivesTheLeastInertia) {
    std::mt19937_64 random(3);
    const auto of_type = [&]<class Cell>(Cell) {
        for (int shape = 0; shape < shapes; ++shape) {
            const auto values = hard_values<Cell>(shape, 400, random);
            const auto k = static_cast<std::uint32_t>(shape == 2 ? 255 : 8 + (random() % 90));
            SCOPED_TRACE(describe(typeid(Cell), shape, k));
            const KMeansResult result = kmeans(values, {.k = k, .return_labels = true}, queue());
            const double expected = least_inertia(as_doubles(values), k);
            EXPECT_TRUE(result.inertia == expected || std::abs(result.inertia - expected) <= 1e-13 * expected)
                << result.inertia << " against " << expected;
            expect_labels_fit(as_doubles(values), result);
        }
    };
    of_type(std::int16_t{});
    of_type(float{});
    of_type(double{});
}

TEST_P(KMeansReference, LloydTakesTheStepsOfThePlainAlgorithm) {
    std::mt19937_64 random(4);
    for (int round = 0; round < 8 * shapes; ++round) {
        const std::size_t count = round == 0 || round == 7 ? 40000 : 1 + (random() % 500);
        const auto values = hard_values<std::int32_t>(round % shapes, count, random);
        std::vector<double> centres(1 + (random() % 8));
        std::ranges::generate(centres, [&] { return values[random() % count] * (random() % 4 == 0 ? 9.0 : 1.0); });
        SCOPED_TRACE(describe(typeid(std::int32_t), round % shapes, centres.size()));

        const KMeansResult result =
            kmeans(values,
                   {.k = static_cast<std::uint32_t>(centres.size()), .return_labels = true, .initial_centres = centres},
                   queue());
        const Partition expected = plain_lloyd(as_doubles(values), centres);
        EXPECT_EQ(result.centres, expected.centres);
        EXPECT_EQ(result.counts, expected.counts);
        EXPECT_EQ(result.iterations, expected.iterations);
        EXPECT_TRUE(result.converged);
        expect_labels_fit(as_doubles(values), result);
    }
}

TEST_P(KMeansReference, LloydEndsOnEveryHardInputAndNeverBeatsTheOptimum) {
    std::mt19937_64 random(5);
    for_each_cell_type([&]<class Cell>(Cell) {
        for (int shape = 0; shape < shapes; ++shape) {
            const auto values = hard_values<Cell>(shape, 300, random);
            SCOPED_TRACE(describe(typeid(Cell), shape, 6));
            const KMeansResult best = kmeans(values, {.k = 6}, queue());
            const KMeansResult result =
                kmeans(values, {.k = 6, .method = KMeansMethod::lloyd, .return_labels = true}, queue());
            EXPECT_EQ(result.counts.size(), best.counts.size());
            EXPECT_GE(result.inertia, best.inertia);
            expect_labels_fit(as_doubles(values), result);
        }
    });
}

void expect_same_bytes(const KMeansResult& result, const KMeansResult& expected) {
    EXPECT_TRUE(std::ranges::equal(result.centres, expected.centres, {}, bits_of, bits_of));
    EXPECT_EQ(bits_of(result.inertia), bits_of(expected.inertia));
    EXPECT_EQ(result.counts, expected.counts);
    EXPECT_EQ(result.iterations, expected.iterations);
    EXPECT_TRUE(result.labels == expected.labels);
}

TEST_P(KMeansReference, EveryCandidateThreadCountAndDeviceGivesTheSameBytes) {
    std::mt19937_64 random(6);
    const auto compare = [&](const Array& values, const KMeansOptions& options) {
        const KMeansResult expected = kmeans(values, options, Device::cpu());
        for_each_variant([&](const Queue& variant) { expect_same_bytes(kmeans(values, options, variant), expected); });
    };
    constexpr std::size_t count = 140001;
    std::vector<std::uint8_t> mask(count);
    std::ranges::generate(mask, [&] { return static_cast<std::uint8_t>(random() % 10); });
    compare(hard_values<float>(0, count, random), {.k = 5, .mask = mask, .return_labels = true});
    compare(hard_values<double>(5, count, random), {.k = 7, .return_labels = true});
    compare(hard_values<std::int16_t>(0, count, random), {.k = 40, .nodata = 0, .return_labels = true});
    compare(hard_values<float>(4, count, random), {.k = 4, .return_labels = true, .max_iterations = 12});
}

TEST(KMeansOnGpu, LargeInputsOfEveryTypeAndShapeGiveTheCpusBytes) {
    HEDDLE_NEEDS_GPU();
    std::mt19937_64 random(7);
    for_each_cell_type([&]<class Cell>(Cell) {
        for (int shape = 0; shape < shapes; ++shape) {
            // Enough for the GPU to copy the open bins out.
            const auto values = hard_values<Cell>(shape, 2200003, random);
            const std::uint32_t k = shape % 3 == 0 ? 64 : 5;
            SCOPED_TRACE(describe(typeid(Cell), shape, k));
            const KMeansOptions options{
                .k = k, .nodata = 1, .return_labels = true, .max_iterations = shape == 4 ? 30U : 0U};
            expect_same_bytes(kmeans(values, options, Device::gpu()), kmeans(values, options, Device::cpu()));
        }
    });
}

}  // namespace
}  // namespace heddle::testing
