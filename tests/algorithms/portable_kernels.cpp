// The built-ins' CUDA kernels, run by the CPU's back end with and without its checks.
#include <algorithm>
#include <numeric>
#include <span>

#include "algorithms/devices.hpp"
#include "algorithms/emulated_gpu.hpp"
#include "algorithms/hard_values.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/references.hpp"
#include "algorithms/rows.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsSupersetOf;

class PortableKernels : public ::testing::TestWithParam<bool> {
protected:
    static EmulatedGpu& gpu() {
        static auto* const checked = new EmulatedGpu({cpu::plugin::check_flag});
        static auto* const unchecked = new EmulatedGpu({});
        return GetParam() ? *checked : *unchecked;
    }

    static void expect_the_cpus_bytes(const Array& values, const KMeansOptions& options) {
        const KMeansResult result = kmeans(values, options, gpu().queue());
        const KMeansResult expected = kmeans(values, options, Device::cpu());
        EXPECT_STREQ(result.placement.candidate, "cuda");
        EXPECT_EQ(result.centres, expected.centres);
        EXPECT_EQ(result.counts, expected.counts);
        EXPECT_EQ(result.inertia, expected.inertia);
        EXPECT_EQ(result.iterations, expected.iterations);
        EXPECT_TRUE(result.labels == expected.labels);
    }
};

INSTANTIATE_TEST_SUITE_P(, PortableKernels, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "checked" : "unchecked"; });

TEST_P(PortableKernels, Dot) {
    for (const std::int64_t count : {1, 511, 2049, 65537}) {
        std::vector<float> x(count);
        std::iota(x.begin(), x.end(), 1.0F);
        const std::int64_t squares = count * (count + 1) * (2 * count + 1) / 6;
        EXPECT_EQ(dot(x, x, gpu().queue()), static_cast<double>(squares)) << count;
    }
    std::mt19937_64 random(1);
    const auto values = hard_values<double>(5, 40001, random);
    const Buffer<double> unaligned = Buffer(gpu().queue(), values).view(1, 40000);
    const auto same = std::span(values).subspan(1);
    EXPECT_EQ(bits_of(dot(unaligned, unaligned)), bits_of(dot(same, same, Device::cpu())));
    EXPECT_THAT(gpu().launched(), ::testing::Contains("dot"));
}

TEST_P(PortableKernels, Reductions) {
    std::mt19937_64 random(2);
    const auto of_type = [&]<class Cell>(Cell) {
        const auto values = hard_values<Cell>(1, 20003, random);
        std::vector<std::uint8_t> mask(values.size());
        std::vector<double> kept;
        for (std::size_t cell = 0; cell < values.size(); ++cell) {
            mask[cell] = values[cell] == 8 ? 0 : static_cast<std::uint8_t>(random() % 4);
            if (mask[cell] != 0 && values[cell] != 2) {
                kept.push_back(values[cell]);
            }
        }
        const Validity validity{.nodata = 2, .mask = mask};
        EXPECT_EQ(sum(values, validity, gpu().queue()), std::accumulate(kept.begin(), kept.end(), 0.0));
        EXPECT_EQ(heddle::min(values, validity, gpu().queue()), -3);
        EXPECT_EQ(heddle::max(values, validity, gpu().queue()), 7);
        EXPECT_EQ(count(values, validity, gpu().queue()), kept.size());
    };
    of_type(std::int8_t{});
    of_type(float{});
    EXPECT_THAT(gpu().launched(), ::testing::Contains("summarise"));
}

TEST_P(PortableKernels, KMeans) {
    std::vector<std::uint8_t> labels(5);
    const std::vector<float> five{1, 2, -9999, 9, 10};
    EXPECT_THAT(kmeans(five, {.k = 2, .nodata = -9999, .labels = labels}, gpu().queue()).centres,
                ElementsAre(1.5, 9.5));
    EXPECT_THAT(labels, ElementsAre(0, 0, 255, 1, 1));

    std::mt19937_64 random(3);
    const auto few = hard_values<double>(5, 24, random);
    const KMeansResult result = kmeans(few, {.k = 4}, gpu().queue());
    const Partition expected = exact_optimum(few, 4);
    EXPECT_EQ(result.counts, expected.counts);
    EXPECT_DOUBLE_EQ(result.inertia, expected.inertia);

    std::vector<std::uint8_t> mask(20001);
    std::ranges::generate(mask, [&] { return static_cast<std::uint8_t>(random() % 10); });
    expect_the_cpus_bytes(hard_values<float>(0, mask.size(), random), {.k = 5, .mask = mask, .return_labels = true});
    expect_the_cpus_bytes(hard_values<double>(4, 9001, random), {.k = 16, .max_iterations = 3});
    EXPECT_THAT(gpu().launched(), IsSupersetOf({"sample", "tally_few_bins", "tally_many_bins", "sift_cells"}));
}

TEST_P(PortableKernels, EveryCandidateOfAReductionGivesTheCpusBytes) {
    std::mt19937_64 random(5);
    const auto values = hard_values<float>(4, 150001, random);
    const auto factors = hard_values<float>(5, values.size(), random);
    const double expected_dot = dot(values, factors, Device::cpu());
    const double expected_sum = sum(factors, {}, Device::cpu());
    for_each_candidate([&] {
        EXPECT_EQ(bits_of(dot(values, factors, gpu().queue())), bits_of(expected_dot));
        EXPECT_EQ(bits_of(sum(factors, {}, gpu().queue())), bits_of(expected_sum));
        EXPECT_EQ(heddle::min(std::span(factors).first(5), {}, gpu().queue()),
                  std::ranges::min(std::span(factors).first(5)));
    });
    EXPECT_THAT(gpu().launched(), IsSupersetOf({"finish_dot", "finish_summary"}));
}

TEST_P(PortableKernels, EveryCandidateOfKMeansGivesTheCpusBytes) {
    std::mt19937_64 random(6);
    const auto values = hard_values<float>(0, 9001, random);
    for_each_candidate([&] {
        expect_the_cpus_bytes(values, {.k = 15, .return_labels = true});
        expect_the_cpus_bytes(values, {.k = 3, .return_labels = true, .max_iterations = 1});
    });
}

TEST_P(PortableKernels, EveryCandidateOnRowsGivesTheCpusBytes) {
    expect_the_cpus_fits(gpu().queue(), {GetParam() ? 300U : 1100U, 3, 6});
    EXPECT_THAT(gpu().launched(), IsSupersetOf({"add_fused", "label_plainly", "settle_doubts", "add_float32_terms"}));
}

TEST(PortableKernelsOnRows, ManyCentresAndEveryOption) {
    static auto* const gpu = new EmulatedGpu({});
    expect_the_cpus_fits(gpu->queue(), {260, 18, 70});
    expect_the_cpus_fits_with_options(gpu->queue(), {400, 3, 4});
    EXPECT_THAT(gpu->launched(), IsSupersetOf({"find_means", "pack", "add_potentials", "narrow_labels"}));
}

// Unchecked, since a hundred checked runs would be slow and run no other code.
TEST(PortableKernelsTuned, TuningDropsNoCandidateAndLeavesTheLabelsRight) {
    static auto* const gpu = new EmulatedGpu({});
    std::mt19937_64 random(7);
    const auto values = hard_values<float>(0, 3001, random);
    const KMeansResult expected = kmeans(values, {.k = 3, .return_labels = true}, Device::cpu());
    std::vector<Trial> trials;
    const UsedSelector used(
        {.policy = Policy::fastest, .report = [&](const Choice& choice) { trials = choice.trials; }});
    EXPECT_TRUE(kmeans(values, {.k = 3, .return_labels = true}, gpu->queue()).labels == expected.labels);
    EXPECT_GE(trials.size(), 3);
    EXPECT_THAT(trials, ::testing::Each(::testing::Field(&Trial::dropped, "")));
}

namespace inside = algorithms::kmeans;

/// The passes are called directly, since k-means itself gathers only from millions of cells.
class PortablePasses : public PortableKernels {
protected:
    PortablePasses() {
        std::iota(values_.begin(), values_.end(), 0.0F);
        std::ranges::shuffle(values_, std::mt19937_64(4));
        queue_.upload(*all_.values.memory(), 0, std::as_bytes(std::span(values_)));
    }

    algorithms::ResidentCells room_for(std::uint64_t count) {
        const algorithms::Resident memory(queue_.allocate(count * sizeof(float), core::Residence::device));
        return {memory, {}, {HEDDLE_TYPE_FLOAT32, 4}, count, algorithms::every_cell};
    }

    static inside::Labelling cut_after(float value) {
        inside::Labelling labelling{.thresholds = {}, .count = 1, .reversed = false};
        std::ranges::fill(labelling.thresholds, UINT64_MAX);
        labelling.thresholds[0] = algorithms::key_of(value);
        return labelling;
    }

    std::vector<float> values_ = std::vector<float>(30001);
    core::Queue& queue_ = *gpu().default_queue();
    algorithms::ResidentCells all_ = room_for(values_.size());
    inside::WindowTable from_700_to_1699_{
        {inside::window_over({algorithms::key_of(700.0F), algorithms::key_of(1699.0F)}, 2)}};
    core::Progress progress_{nullptr, nullptr};
    std::unique_ptr<inside::DevicePasses> passes_ = inside::passes_on_gpu(queue_, {}, HEDDLE_TYPE_FLOAT32, progress_);
};

INSTANTIATE_TEST_SUITE_P(, PortablePasses, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "checked" : "unchecked"; });

TEST_P(PortablePasses, Gather) {
    std::vector<float> expected(1000);
    std::iota(expected.begin(), expected.end(), 700.0F);
    const algorithms::ResidentCells some = room_for(expected.size());
    passes_->gather(all_, from_700_to_1699_, some);
    const std::span gathered(static_cast<float*>(some.values.address()), expected.size());
    std::ranges::sort(gathered);
    EXPECT_THAT(gathered, ::testing::ElementsAreArray(expected));
}

TEST_P(PortablePasses, MoreOrFewerCellsThanWereCountedFailTheNextTally) {
    for (const std::uint64_t counted : {999, 1001}) {
        const algorithms::ResidentCells some = room_for(counted);
        passes_->gather(all_, from_700_to_1699_, some);
        EXPECT_THAT([&] { passes_->tally(some.part(0, 9), from_700_to_1699_); },
                    ::testing::ThrowsMessage<core::Error>(::testing::HasSubstr("found them changed")));
    }
}

TEST_P(PortablePasses, LabelsAreRightHoweverWrongTheForecastWas) {
    for (const float cut : {100.0F, 698.0F, 700.0F, 1200.0F, 1201.0F, 1699.0F, 1700.0F, 29000.0F}) {
        const inside::Labels labels{room_for(values_.size()).values, HEDDLE_TYPE_INT32};
        passes_->foresee(cut_after(1200), labels);
        passes_->gather(all_, from_700_to_1699_, room_for(1000));
        passes_->label(all_, cut_after(cut), labels);
        std::vector<std::int32_t> expected(values_.size());
        std::ranges::transform(values_, expected.begin(), [&](float value) { return value > cut ? 1 : 0; });
        EXPECT_TRUE(std::ranges::equal(
            expected, std::span(static_cast<const std::int32_t*>(labels.values.address()), values_.size())))
            << cut;
    }
    EXPECT_THAT(gpu().launched(), ::testing::Contains("mend_labels"));
}

TEST(PortableKernelsOnMillions, DraftedLabelsAreTheCpus) {
    static auto* const gpu = new EmulatedGpu({});
    std::mt19937_64 random(8);
    std::vector<float> values((1U << 21) + 3);
    std::ranges::generate(
        values, [&] { return random() % 10 == 0 ? -9999 : std::exp(std::normal_distribution<float>()(random)); });
    const KMeansOptions options{.k = 5, .nodata = -9999, .return_labels = true, .scale = -2};
    EXPECT_TRUE(kmeans(values, options, gpu->queue()).labels == kmeans(values, options, Device::cpu()).labels);
    EXPECT_THAT(gpu->launched(), ::testing::Contains("mend_labels"));
}

}  // namespace
}  // namespace heddle::testing
