// Selectors, on a program's own candidates.
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cmath>
#include <latch>
#include <set>
#include <thread>

#include "support/gpu.hpp"
#include "tuning/support.hpp"

namespace heddle::testing {
namespace {

const ChoicePoint job{.name = "job", .size_class = 10, .inputs = "float32", .outputs = "float32"};
const std::vector<Candidate> offers{{"a", "1", 300}, {"b", "1", 100}, {"b", "2", 100}};
const ChooseOptions idle{.run = [](std::size_t) {}};
const ChooseOptions never_run{.run = [](std::size_t) { ADD_FAILURE() << "A candidate was run."; }};

TEST(Model, TheSizeClassIsTheCeilingOfTheLogarithm) {
    for (const auto& [n, expected] : std::vector<std::pair<std::uint64_t, unsigned>>{
             {0, 0}, {1, 0}, {2, 1}, {3, 2}, {1024, 10}, {1025, 11}, {UINT64_MAX, 64}}) {
        EXPECT_EQ(size_class(n), expected) << n;
    }
}

TEST(Model, WorkspaceTellsNoCandidatesApart) {
    EXPECT_EQ((Candidate{"a", "1", 5}), (Candidate{"a", "1", 6}));
    EXPECT_THAT([] { choose(job, {{"a", "1", 5}, {"a", "1", 6}}, idle); },
                refused(HEDDLE_ERROR_ARGUMENT, "a [1] twice"));
    EXPECT_EQ(choose(job, {{"a", "1"}, {"a", "1", 0, "float16"}}, idle).candidate_count, 2);
}

TEST(Model, TheKindAndUnitsAreTheQueues) {
    const Choice choice = choose(job, offers, idle, {}, Device::cpu().create_queue(1));
    EXPECT_EQ(choice.point.kind, Device::cpu().info().architecture);
    EXPECT_EQ(choice.point.units, 1);
    EXPECT_EQ(choice.candidate.inputs, "float32");
}

TEST(Selectors, TheDefaultAndLeastWorkspaceTimeNothing) {
    const Choice first = choose(job, offers, never_run);
    EXPECT_EQ(first.index, 0);
    EXPECT_EQ(first.origin, ChoiceOrigin::untimed);
    EXPECT_TRUE(std::isnan(first.milliseconds));
    EXPECT_EQ(choose(job, offers, never_run, Selector::least_workspace()).index, 1);
}

TEST(Selectors, ALimitKeepsLargerCandidatesFromRunning) {
    std::set<std::size_t> run;
    const ChooseOptions noting{.run = [&](std::size_t index) { run.insert(index); }};
    EXPECT_EQ(choose(job, offers, noting, Selector::fastest_within(100)).origin, ChoiceOrigin::timed);
    EXPECT_THAT(run, ElementsAre(1, 2));
    EXPECT_THAT([] { choose(job, offers, idle, Selector::fastest_within(99)); },
                refused(HEDDLE_ERROR_ARGUMENT, "workspace of 99 bytes", "least needs 100"));
}

TEST(Selectors, SelectNarrowsAndReportIsToldOnce) {
    std::vector<std::string> told;
    SelectorOptions options = taking(1, {.workspace_limit = 100});
    options.report = [&](const Choice& choice) { told.push_back(choice.point.name + choice.candidate.tactic); };
    const Selector selector = Selector::create(options);
    EXPECT_EQ(choose(job, offers, never_run, selector).index, 2);
    EXPECT_EQ(choose(job, offers, never_run, selector).index, 2);
    EXPECT_THAT(told, ElementsAre("job2"));
}

TEST(Selectors, AWrongSelectionIsRefused) {
    for (const auto& [indices, words] : std::vector<std::pair<std::vector<std::size_t>, std::string>>{
             {{}, "none of the 3"}, {{3}, "gave 3"}, {{1, 1}, "1 twice"}, {{0, 1, 2, 0}, "counted 4"}}) {
        const Selector selector = Selector::create({.select = [given = indices](const auto&, auto) { return given; }});
        EXPECT_THAT([&] { choose(job, offers, idle, selector); }, refused(HEDDLE_ERROR_ARGUMENT, words));
    }
}

TEST(Selectors, ACallbacksExceptionReachesTheCallerAndTheDataIsPutBack) {
    EXPECT_THROW(
        choose(job, offers, idle, Selector::create({.report = [](const Choice&) { throw std::out_of_range("no"); }})),
        std::out_of_range);
    std::vector<int> data{1};
    const Selector impatient =
        Selector::create({.policy = Policy::fastest, .progress = [](std::string_view, double done) {
                              if (done > 0) {
                                  throw std::length_error("enough");
                              }
                          }});
    EXPECT_THROW(choose(job, offers, {.run = [&](std::size_t) { ++data[0]; }, .outputs = {data}}, impatient),
                 std::length_error);
    EXPECT_THAT(data, ElementsAre(1));
}

TEST(Selectors, TheUsersDataGoesWithTheLastUseOrAFailure) {
    const auto token = std::make_shared<int>();
    use_selector(Selector::create({.report = [token](const Choice&) {}}));
    EXPECT_EQ(token.use_count(), 2);
    use_selector({});
    EXPECT_THROW(Selector::create({.budget_seconds = -1, .report = [token](const Choice&) {}}), Error);
    EXPECT_EQ(token.use_count(), 1);
}

TEST(Selectors, ThreadsThatComeAtOnceGetOneChoice) {
    std::atomic<std::size_t> asked = 0;
    const Selector selector = Selector::create({.select = [&](const auto&, auto) {
        std::this_thread::yield();
        return std::vector{asked++ % 3};
    }});
    std::vector<std::size_t> chosen(8);
    {
        std::vector<std::jthread> threads;
        threads.reserve(chosen.size());
        for (std::size_t& index : chosen) {
            threads.emplace_back([&] { index = choose(job, offers, idle, selector).index; });
        }
    }
    EXPECT_THAT(chosen, ::testing::Each(0));
    EXPECT_EQ(asked, 1);
}

TEST(Selectors, AForkedChildWaitsForNoThreadOfItsParent) {
    const pid_t parent = getpid();
    std::latch is_deciding(1);
    std::latch has_forked(1);
    const Selector selector = Selector::create({.select = [&](const auto&, auto) {
        if (getpid() == parent) {
            is_deciding.count_down();
            has_forked.wait();
        }
        return std::vector<std::size_t>{1};
    }});
    const std::jthread deciding([&] { choose(job, offers, idle, selector); });
    is_deciding.wait();
    const pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(choose(job, offers, idle, selector).index == 1 ? 0 : 1);
    }
    has_forked.count_down();
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST(Selectors, AChoiceHoldsForItsWholeSizeClassWhileItsWorkspaceFits) {
    int told = 0;
    const Selector selector = Selector::create({.workspace_limit = 1000, .report = [&](const Choice&) { ++told; }});
    const auto choice_for = [&](std::uint64_t bytes) { return choose(job, {{"a", "", bytes}, {"b"}}, {}, selector); };
    EXPECT_EQ(choice_for(600).index, 0);
    EXPECT_EQ(choice_for(1000).candidate.workspace_bytes, 1000);
    EXPECT_EQ(told, 1);
    EXPECT_EQ(choice_for(1001).index, 1);
}

TEST(Selectors, SelectIsAskedAgainWhenTheChoiceNeedsMoreThanItSaw) {
    const Selector selector = Selector::create({.select = [](const auto&, auto candidates) {
        return std::vector<std::size_t>{candidates.front().workspace_bytes <= 1000 ? 0U : 1U};
    }});
    EXPECT_EQ(choose(job, {{"a", "", 1000}, {"b"}}, {}, selector).index, 0);
    EXPECT_EQ(choose(job, {{"a", "", 1001}, {"b"}}, {}, selector).index, 1);
}

TEST(OwnCandidates, EachRunStartsFromTheCallersDataAndWrongOnesAreDropped) {
    std::vector<float> data{1, 2, 3};
    const auto run = [&](std::size_t index) {
        EXPECT_THAT(data, ElementsAre(1, 2, 3));
        data[2] = std::array{6.0F, 6.1F, 0.0F, NAN, 6.00001F}[index];
        if (index == 2) {
            throw std::runtime_error("It has no room.");
        }
    };
    const std::vector<Candidate> five{{"a"}, {"b"}, {"c"}, {"d"}, {"e"}};
    const Choice choice = choose(job, five, {.run = run, .outputs = {data}}, Selector::fastest());
    EXPECT_THAT(data, ElementsAre(1, 2, 3));
    EXPECT_THAT(choice.index, ::testing::AnyOf(0, 4));
    ASSERT_EQ(choice.trials.size(), 5);
    EXPECT_THAT(choice.trials[1].dropped, HasSubstr("element 2 is 6.0999999 and not 6"));
    EXPECT_EQ(choice.trials[2].dropped, "It has no room.");
    EXPECT_THAT(choice.trials[3].dropped, HasSubstr("nan"));
    EXPECT_THAT(choice.trials[4].dropped, IsEmpty());
    EXPECT_THAT(
        choose(job, five, {.run = run, .outputs = {data}, .tolerance = 0.1}, Selector::fastest()).trials[1].dropped,
        IsEmpty());
}

TEST(OwnCandidates, NoDataWidensNoTolerance) {
    for (const std::size_t count : {10, 100'000}) {
        std::vector<float> cells(count, -3.4e38F);
        const ChooseOptions options{.run = [&](std::size_t index) { cells[1] = std::array{1.F, 2.F, 1.00001F}[index]; },
                                    .outputs = {cells}};
        const Choice choice = choose(job, offers, options, Selector::fastest());
        EXPECT_THAT(choice.trials[1].dropped, HasSubstr("element 1 is 2 and not 1"));
        EXPECT_THAT(choice.trials[2].dropped, IsEmpty());
    }
}

TEST(OwnCandidates, AnInfiniteToleranceTakesAnyNumber) {
    std::vector<float> cells(3);
    const ChooseOptions options{.run = [&](std::size_t index) { cells[1] = static_cast<float>(index); },
                                .outputs = {cells},
                                .tolerance = INFINITY};
    EXPECT_THAT(choose(job, offers, options, Selector::fastest()).trials[2].dropped, IsEmpty());
}

TEST(OwnCandidates, WhatCannotBeChosenAmongIsRefused) {
    EXPECT_THAT([] { choose({}, offers, idle); }, refused(HEDDLE_ERROR_ARGUMENT, "no name"));
    EXPECT_THAT([] { choose(job, {}, idle); }, refused(HEDDLE_ERROR_ARGUMENT, "no candidate"));
    EXPECT_THAT([] { choose(job, {{"\xff"}}, idle); }, refused(HEDDLE_ERROR_ARGUMENT, "UTF-8"));
    EXPECT_THAT([] { choose(job, offers, {}, Selector::fastest()); }, refused(HEDDLE_ERROR_ARGUMENT, "no callback"));
    EXPECT_THAT(
        [] { choose(job, offers, {.run = [](std::size_t) { throw Error(1, "Broken."); }}, Selector::fastest()); },
        refused(HEDDLE_ERROR_UNSUPPORTED, "of 3 tried", "Broken."));
}

using Auto = WithPlans;

TEST_F(Auto, IsRecordedAndReplayed) {
    use_selector(Selector::create(taking(has_gpu() ? 1 : 0, {.plan = plan, .plan_mode = PlanMode::record})));
    EXPECT_FALSE(Device::best().is_gpu());
    use_selector(Selector::plan_reader(plan));
    EXPECT_FALSE(Device::best().is_gpu());
}

TEST_F(Auto, AReplayOnAnotherKindOfMachineFails) {
    choose({.name = "auto", .kind = "sm_35", .units = 15}, {{"gpu"}}, idle, Selector::plan_writer(plan));
    use_selector(Selector::plan_reader(plan));
    EXPECT_THAT(Device::best, refused(HEDDLE_ERROR_PLAN, "kind of device", "auto on sm_35"));
    EXPECT_FALSE(Device::cpu().is_gpu());
}

}  // namespace
}  // namespace heddle::testing
