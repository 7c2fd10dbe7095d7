// The built-ins under a selector or a plan.
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <thread>

#include "algorithms/devices.hpp"
#include "algorithms/hard_values.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;

class Selection : public OnEachDevice {
protected:
    void TearDown() override { std::filesystem::remove_all(folder_); }

    std::filesystem::path plan() const {
        std::filesystem::create_directories(folder_);
        return folder_ / "plan.json";
    }

    static std::vector<float> some_values(std::size_t count) {
        std::mt19937_64 random(count);
        return hard_values<float>(0, count, random);
    }

    /// What the selector reports during `call`.
    static std::vector<Choice> choices_in(SelectorOptions options, const std::function<void()>& call) {
        std::vector<Choice> choices;
        options.report = [&](const Choice& choice) { choices.push_back(choice); };
        const UsedSelector used(options);
        call();
        return choices;
    }

    static std::vector<Candidate> candidates_in(const std::function<void()>& call) {
        std::vector<Candidate> candidates;
        const UsedSelector used({.select = [&](const ChoicePoint&, std::span<const Candidate> offered) {
            candidates.assign(offered.begin(), offered.end());
            return std::vector<std::size_t>{0};
        }});
        call();
        return candidates;
    }

private:
    std::filesystem::path folder_ =
        std::filesystem::path(::testing::TempDir()) / ("heddle-selection-" + std::to_string(getpid()));
};

HEDDLE_ON_EACH_DEVICE(Selection);

TEST_P(Selection, AReplayTakesWhatWasRecordedAndGivesTheSameResults) {
    const std::vector<float> values = some_values(3000);
    const auto results = [&] {
        std::vector<double> numbers;
        for (const Queue& where : {Device::open(GetParam()).queue(), Queue()}) {
            const KMeansResult zones = kmeans(values, {.k = 3, .return_labels = true}, where);
            numbers.insert(numbers.end(), zones.labels.begin(), zones.labels.end());
            numbers.insert(numbers.end(), {zones.inertia, dot(values, values, where), sum(values, {}, where),
                                           kmeans(values, {.k = 3, .max_iterations = 2}, where).inertia});
        }
        return numbers;
    };
    const std::vector<double> expected = results();
    const auto run = [&] { EXPECT_TRUE(results() == expected); };
    const std::vector<Choice> recorded = choices_in({.plan = plan(), .plan_mode = PlanMode::record}, run);
    for (const Choice& choice : recorded) {
        EXPECT_THAT(choice.trials, Each(Field(&Trial::dropped, ""))) << choice.point.name;
    }
    EXPECT_EQ(std::ranges::count_if(recorded, [](auto& choice) { return choice.point.name.starts_with("auto"); }), 4);

    const std::vector<Choice> replayed = choices_in({.plan = plan(), .plan_mode = PlanMode::replay}, run);
    EXPECT_GE(replayed.size(), 8);
    for (const Choice& choice : replayed) {
        EXPECT_EQ(choice.origin, ChoiceOrigin::replayed);
        EXPECT_TRUE(std::ranges::any_of(recorded, [&](const Choice& first) {
            return first.point.name == choice.point.name && first.point.kind == choice.point.kind &&
                   first.candidate == choice.candidate;
        })) << choice.point.name;
    }

    const UsedSelector used({.plan = plan(), .plan_mode = PlanMode::replay});
    expect_refusal([&] { sum(as_doubles(values), {}, queue()); }, "no entry for this format", HEDDLE_ERROR_PLAN);
    expect_refusal([&] { sum(std::span(values).first(9), {}, queue()); }, "this size class", HEDDLE_ERROR_PLAN);
}

TEST_P(Selection, AChoicePointTellsTheMethodTheClassOfKAndTheFormats) {
    const std::vector<std::int16_t> values{1, 2, 3, 4, 5, 6, 7, 8, 9};
    std::vector<std::uint8_t> mask(values.size(), 1);
    std::vector<std::string> points;
    const auto calls = [&] {
        dot(as_doubles(values), as_doubles(values), queue());
        heddle::max(values, {.mask = mask}, queue());
        kmeans(values, {.k = 8}, queue());
        kmeans(values, {.k = 8, .return_labels = true}, queue());
        kmeans(values, {.k = 9, .method = KMeansMethod::lloyd, .mask = mask}, queue());
    };
    for (const Choice& choice : choices_in({}, calls)) {
        points.push_back(choice.point.name + ": " + choice.point.inputs + " -> " + choice.point.outputs);
    }
    EXPECT_THAT(points,
                ElementsAre("dot: float64, float64 -> float64", "max: int16, uint8 -> float64",
                            "kmeans optimal k=1..8: int16 -> float64", "kmeans optimal k=1..8: int16 -> float64, int32",
                            "kmeans lloyd k=9..32: int16, uint8 -> float64"));
}

TEST_P(Selection, CallsOfOneClassAreOfferedTheSameAndChooseOnce) {
    const std::vector<float> values = some_values(1U << 16);
    for (const KMeansMethod method : {KMeansMethod::optimal, KMeansMethod::lloyd}) {
        const auto least = [&] { kmeans(std::span(values).first(32769), {.k = 1, .method = method}, queue()); };
        const auto largest = [&] { kmeans(values, {.k = 2, .method = method}, queue()); };
        const std::vector<Candidate> offered = candidates_in(least);
        const std::vector<Candidate> again = candidates_in(largest);
        EXPECT_EQ(offered, again);
        EXPECT_TRUE(std::ranges::equal(offered, again, {}, &Candidate::workspace_bytes, &Candidate::workspace_bytes));
        for (const Candidate& candidate : offered) {
            EXPECT_EQ(std::ranges::count(offered, candidate), 1) << candidate.tactic;
        }
    }
    const auto sums = [&] {
        for (const std::size_t count : {40000U, 65536U, 32768U, 32769U}) {
            sum(std::span(values).first(count), {}, queue());
        }
    };
    EXPECT_EQ(choices_in({}, sums).size(), 2);
}

TEST_P(Selection, AWorkspaceLimitAndLeastWorkspaceRuleTheDefaultOut) {
    const Buffer values(queue(), some_values(1100000));
    const std::vector<std::function<void()>> calls{[&] { dot(values, values); }, [&] { sum(values); },
                                                   [&] { kmeans(values, {.k = 2}); }};
    for (const auto& call : calls) {
        const std::vector<Candidate> offered = candidates_in(call);
        const std::uint64_t least = std::ranges::min(offered, {}, &Candidate::workspace_bytes).workspace_bytes;
        EXPECT_LT(least, offered.front().workspace_bytes);
        EXPECT_EQ(choices_in({.policy = Policy::least_workspace}, call).at(0).candidate.workspace_bytes, least);
        const Choice within = choices_in({.policy = Policy::fastest, .workspace_limit = least}, call).at(0);
        EXPECT_EQ(within.candidate.workspace_bytes, least);
    }
    const UsedSelector used({.workspace_limit = 100});
    expect_refusal(calls.back(), "fits a workspace of 100 bytes");
}

TEST_P(Selection, TrialsAreOneStageWhichCanBeCancelledAndRepeatNoNotice) {
    const std::vector<float> values{7, 3, 7, 3, 3};
    const UsedSelector used({.policy = Policy::fastest});
    const auto cancel = [](std::string_view stage, double) {
        if (stage == "timing the candidates") {
            throw std::range_error("stop");
        }
    };
    EXPECT_THROW(kmeans(values, {.k = 3, .progress = cancel}, queue()), std::range_error);

    std::vector<std::string> stages;
    const auto note = [&](std::string_view stage, double) {
        if ((stages.empty() || stages.back() != stage) && !stage.starts_with("copying")) {
            stages.emplace_back(stage);
        }
    };
    std::vector<std::string> notices;
    set_notice_handler([&](std::string_view message) { notices.emplace_back(message); });
    kmeans(values, {.k = 3, .progress = note}, queue());
    set_notice_handler({});
    EXPECT_THAT(stages, ElementsAre("timing the candidates", "counting the values", "placing the boundaries"));
    EXPECT_THAT(notices, ElementsAre(HasSubstr("only 2 distinct values")));
}

TEST_P(Selection, TheInputsFaultsReadAsWithNoSelector) {
    const std::vector<float> values{5, 5};
    const UsedSelector used({.policy = Policy::fastest});
    for (const Queue& where : {Device::open(GetParam()).queue(), Queue()}) {
        expect_refusal([&] { kmeans(values, {.k = 2, .nodata = 5}, where); }, "all 2 are", HEDDLE_ERROR_NO_DATA);
        expect_refusal([&] { heddle::min(values, {.nodata = 5}, where); }, "none of the 2", HEDDLE_ERROR_NO_DATA);
        expect_refusal([&] { kmeans(values, {.k = 65537}, where); }, "from 1 to 65536");
    }
}

TEST(SelectionOnTheCpu, TrialsOnAStretchFindTheValidCellsAndLeaveEveryLabelRight) {
    std::vector<std::uint8_t> values((std::size_t{1} << 22) + 9);
    values[0] = 200;
    values[1] = 100;
    std::vector<std::uint8_t> labels(values.size());
    const UsedSelector used(
        {.policy = Policy::fastest, .select = [](const auto&, auto) { return std::vector<std::size_t>{0, 1}; }});
    kmeans(values, {.k = 2, .nodata = 0, .labels = labels}, Device::cpu().create_queue(1));
    EXPECT_THAT(std::span(labels).first(2), ElementsAre(1, 0));
    EXPECT_EQ(std::ranges::count(labels, 255), values.size() - 2);
}

TEST(SelectionOnTheCpu, ACallFollowsTheLatestSelectorWhileAnotherThreadCalls) {
    const std::vector<float> values(100, 1);
    std::atomic<bool> is_done = false;
    std::thread other([&] {
        while (!is_done) {
            EXPECT_EQ(dot(values, values, Device::cpu()), 100);
        }
    });
    for (int round = 0; round < 200; ++round) {
        const bool takes_last = round % 2 == 0;
        const UsedSelector used({.select = [takes_last](const ChoicePoint&, std::span<const Candidate> offered) {
            return std::vector{takes_last ? offered.size() - 1 : 0};
        }});
        Placement placement;
        dot(values, values, Device::cpu(), &placement);
        EXPECT_STREQ(placement.candidate,
                     cpu::name_of(takes_last ? cpu::simd_levels().back() : cpu::simd_levels().front()));
    }
    is_done = true;
    other.join();
}

}  // namespace
}  // namespace heddle::testing
