// The modes and the file.
#include <sys/wait.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "tuning/support.hpp"

namespace heddle::testing {
namespace {

const ChoicePoint point{"job", 10, "float32", "float64", "v1", "sm_90", 132};
const std::vector<Candidate> three{{"a", "1", 300}, {"b", "1", 100}, {"b", "2", 200}};

/// Version 1 of the format, as a release writes it.
constexpr const char* version_1 = R"({
  "format": "heddle-plan",
  "version": 1,
  "choices": [
    {
      "name": "job",
      "kind": "sm_90",
      "units": 132,
      "inputs": "float32",
      "outputs": "float64",
      "size_class": 10,
      "source": "v1",
      "implementation": "b",
      "tactic": "2"
    }
  ],
  "timings": []
}
)";

class Plans : public WithPlans {
protected:
    static void record(const fs::path& file, std::size_t index, const ChoicePoint& at = point) {
        choose(at, three, {}, Selector::create(taking(index, {.plan = file, .plan_mode = PlanMode::record})));
    }

    /// With nothing to run the candidates, so that a trial would fail.
    Choice replay(const ChoicePoint& at = point, const std::vector<Candidate>& candidates = three) const {
        return choose(at, candidates, {}, Selector::plan_reader(plan));
    }

    static ChoicePoint changed(const std::function<void(ChoicePoint&)>& change) {
        ChoicePoint other = point;
        change(other);
        return other;
    }

    static ChoicePoint of_class(std::uint32_t size_class) {
        return changed([&](ChoicePoint& other) { other.size_class = size_class; });
    }

    static std::size_t entries_in(const fs::path& file) {
        return nlohmann::json::parse(read_plan(file))["choices"].size();
    }

    static std::string with(std::string text, const std::string& from, const std::string& to) {
        return text.replace(text.find(from), from.size(), to);
    }
};

TEST_F(Plans, TheFormatIsPinned) {
    record(plan, 2);
    EXPECT_EQ(contents_of(plan), version_1);
}

TEST_F(Plans, AReplayFindsItsCandidateWhereverItStandsAndWritesNothing) {
    write(plan, version_1);
    const auto written = fs::last_write_time(plan);
    const Choice choice = replay(point, {{"b", "2", 999}, {"new"}, {"a", "1"}});
    EXPECT_EQ(choice.index, 0);
    EXPECT_EQ(choice.origin, ChoiceOrigin::replayed);
    EXPECT_THAT(choice.trials, IsEmpty());
    EXPECT_EQ(fs::last_write_time(plan), written);
    EXPECT_THAT(notices, IsEmpty());
}

TEST_F(Plans, AReplayRefusesEachChangeAndShowsBothEntries) {
    write(plan, version_1);
    const std::vector<std::tuple<ChoicePoint, std::string, std::string>> cases{
        {changed([](auto& other) { other.kind = "sm_80"; }), "kind of device", "present:  job on sm_80"},
        {changed([](auto& other) { other.units = 64; }), "number of units", "with 64 units"},
        {changed([](auto& other) { other.inputs = "float16"; }), "format", "(float16)"},
        {changed([](auto& other) { other.source = "v2"; }), "source has changed", "source v2"},
        {of_class(11), "this size class", "size class 11"}};
    const std::string recorded =
        "recorded: job on sm_90 with 132 units, size class 10, (float32) -> (float64), source v1: b [2]";
    const auto replay_at = [&](const ChoicePoint& at) { replay(at); };
    for (const auto& [other, cause, present] : cases) {
        EXPECT_THAT(std::bind_front(replay_at, other), refused(HEDDLE_ERROR_PLAN, cause, recorded, present));
    }
    EXPECT_THAT([&] { replay({.name = "other"}); }, refused(HEDDLE_ERROR_PLAN, "no entry of that name", "named job"));
    EXPECT_THAT([&] { replay(point, {{"b", "3"}}); },
                refused(HEDDLE_ERROR_PLAN, "no longer exists", recorded, "b [3]"));
    EXPECT_THAT([&] { replay(point, {{"b", "2", 0, "int8"}}); }, refused(HEDDLE_ERROR_PLAN, "other formats", "int8"));
    EXPECT_THAT(
        [&] {
            choose(point, three, {},
                   Selector::create({.workspace_limit = 100, .plan = plan, .plan_mode = PlanMode::replay}));
        },
        refused(HEDDLE_ERROR_PLAN, "workspace limit"));
    EXPECT_EQ(contents_of(plan), version_1);
}

TEST_F(Plans, OnePlanServesManyKinds) {
    const ChoicePoint older = changed([](auto& other) { other.kind = "sm_80"; });
    record(plan, 1);
    record(plan, 2, older);
    EXPECT_EQ(replay().index, 1);
    EXPECT_EQ(replay(older).index, 2);
}

TEST_F(Plans, PreferReplaysWhatItCanTunesTheRestAndSaysWhich) {
    write(plan, version_1);
    const Selector selector = Selector::create({.plan = plan, .plan_mode = PlanMode::prefer});
    EXPECT_EQ(choose(point, three, {}, selector).index, 2);
    EXPECT_THAT(notices, ::testing::StartsWith("Replayed job"));
    const Choice tuned = choose(of_class(11), three, {.run = [](std::size_t) {}}, selector);
    EXPECT_EQ(tuned.origin, ChoiceOrigin::timed);
    EXPECT_THAT(notices, HasSubstr("Tuned and recorded job on sm_90 with 132 units, size class 11"));
    EXPECT_EQ(replay(of_class(11)).index, tuned.index);
}

TEST_F(Plans, TwoSourcesUnderOneNameCannotBothBeRecorded) {
    const Selector writer = Selector::plan_writer(plan);
    choose(point, {{"a"}}, {}, writer);
    EXPECT_THAT([&] { choose(changed([](auto& other) { other.source = "v2"; }), {{"a"}}, {}, writer); },
                refused(HEDDLE_ERROR_PLAN, "another name"));
}

TEST_F(Plans, ARunTakesWhatItsReplayWillThoughTheCandidatesChange) {
    for (const PlanMode mode : {PlanMode::record, PlanMode::prefer}) {
        fs::remove(plan);
        const Selector writer = Selector::create(taking(0, {.plan = plan, .plan_mode = mode}));
        EXPECT_EQ(choose(point, {{"a"}, {"b"}}, {}, writer).candidate.implementation, "a");
        EXPECT_EQ(choose(point, {{"b"}, {"a"}}, {}, writer).candidate.implementation, "a");
        EXPECT_EQ(replay(point, {{"b"}, {"a"}}).candidate.implementation, "a");
    }
}

TEST_F(Plans, TwoSetsOfCandidatesUnderOneNameCannotBothBeRecorded) {
    const Selector writer = Selector::plan_writer(plan);
    choose(point, {{"a"}}, {}, writer);
    EXPECT_THAT([&] { choose(point, {{"b"}}, {}, writer); }, refused(HEDDLE_ERROR_PLAN, "another name"));
    EXPECT_EQ(replay(point, {{"a"}}).index, 0);
}

TEST_F(Plans, TheOrderOfRecordingLeavesNoTrace) {
    for (const std::uint32_t size_class : {9, 10, 2}) {
        record(plan, 1, of_class(size_class));
        record(folder / "other.json", 1, of_class(size_class == 10 ? 10 : 11 - size_class));
    }
    EXPECT_EQ(contents_of(plan), contents_of(folder / "other.json"));
}

TEST_F(Plans, OnlyChoicesCountInADiff) {
    const fs::path other = folder / "other.json";
    const std::size_t index = choose(point, three, {.run = [](std::size_t) {}}, Selector::plan_writer(plan)).index;
    EXPECT_THAT(contents_of(plan), HasSubstr("milliseconds"));
    record(other, index);
    EXPECT_EQ(diff_plans(plan, other), "[]");
    record(other, (index + 1) % 3);
    record(other, 0, of_class(11));
    const auto differences = nlohmann::json::parse(diff_plans(plan, other));
    ASSERT_EQ(differences.size(), 2);
    EXPECT_EQ(differences[0]["first"]["tactic"], three[index].tactic);
    EXPECT_TRUE(differences[1]["first"].is_null());
}

TEST_F(Plans, AMergeKeepsAllAndSettlesConflictsOnlyWhenTold) {
    const fs::path first = folder / "first.json";
    const fs::path second = folder / "second.json";
    record(first, 0);
    record(second, 1);
    record(second, 2, of_class(11));
    EXPECT_THAT([&] { merge_plans({first, second}, plan); }, refused(HEDDLE_ERROR_PLAN, "conflict", "a [1]", "b [1]"));
    EXPECT_FALSE(fs::exists(plan));
    merge_plans({first, second}, plan, MergeRule::keep_first);
    EXPECT_EQ(replay().index, 0);
    EXPECT_EQ(replay(of_class(11)).index, 2);
    merge_plans({second}, plan, MergeRule::keep_last);
    EXPECT_EQ(replay().index, 1);
}

TEST_F(Plans, ABadFileIsRefusedWithItsCauseAndLeftAlone) {
    const std::string good = version_1;
    std::string many_fields;
    for (int field = 0; field < 256; ++field) {
        many_fields += '"' + std::to_string(field) + "\": 0, ";
    }
    const std::vector<std::pair<std::string, std::string>> cases{
        {"", "empty"},
        {good.substr(0, good.size() / 2), "truncated"},
        {"job\n1\n2\n", "not JSON"},
        {R"({"choices": []})", "not a plan"},
        {std::string(200'000, '[') + std::string(200'000, ']'), "nested"},
        {with(good, "1,", "2,"), "newer Heddle"},
        {with(good, R"("units")", many_fields + R"("units")"), "more than 256 fields"},
        {with(good, "132", "-1"), "whole number"},
        {with(good, "132", "1e999"), "out of range"},
        {with(good, R"("units")", R"("note": 1, "units")"), "unknown field \"note\""},
        {with(good, R"("units")", R"("tactic": "1", "units")"), "twice"},
        {with(good, "v1", "v\\u0000"), "NUL"},
        {good + '\0' + good, "NUL byte"},
        {with(good, "      \"tactic", "<<<<<<< ours\n\"tactic"), "merge conflict"}};
    for (const auto& [text, cause] : cases) {
        write(plan, text);
        for (const PlanMode mode : {PlanMode::record, PlanMode::replay, PlanMode::prefer}) {
            EXPECT_THAT([&] { Selector::create({.plan = plan, .plan_mode = mode}); },
                        refused(HEDDLE_ERROR_PLAN, cause, plan.string()));
        }
        EXPECT_THAT([&] { merge_plans({}, plan); }, refused(HEDDLE_ERROR_PLAN, cause));
        EXPECT_EQ(contents_of(plan), text);
    }
}

TEST_F(Plans, EveryCutOfAFileIsCalledTruncated) {
    const std::string good = version_1;
    for (std::size_t length = 1; length + 1 < good.size(); ++length) {
        write(plan, good.substr(0, length));
        EXPECT_THAT([&] { replay(); }, refused(HEDDLE_ERROR_PLAN, "truncated")) << length;
    }
}

TEST_F(Plans, AFileAsAnEditorSavesItIsRead) {
    std::string text = "\xEF\xBB\xBF";
    for (const char letter : std::string_view(version_1)) {
        text += letter == '\n' ? "\r\n" : std::string(1, letter);
    }
    write(plan, text);
    EXPECT_EQ(replay().index, 2);
}

TEST_F(Plans, APathThatCannotServeIsRefusedAtOnce) {
    EXPECT_THAT([&] { Selector::plan_reader(plan); }, refused(HEDDLE_ERROR_NOT_FOUND, "does not exist"));
    EXPECT_THAT([&] { Selector::plan_writer(folder / "no" / "plan.json"); },
                refused(HEDDLE_ERROR_PLAN, "No such file"));
    EXPECT_THAT([&] { Selector::plan_writer(folder); }, refused(HEDDLE_ERROR_PLAN, "directory"));
    EXPECT_THAT([] { Selector::create({.plan = "", .plan_mode = PlanMode::replay}); },
                refused(HEDDLE_ERROR_ARGUMENT, "no plan"));
}

TEST_F(Plans, AWriteKeepsLinksAndPermissions) {
    const fs::path real = folder / "real.json";
    fs::create_symlink("real.json", folder / "between.json");
    fs::create_symlink("between.json", plan);
    record(plan, 0);
    const fs::perms own = fs::perms::owner_read | fs::perms::owner_write;
    fs::permissions(real, own);
    record(plan, 1);
    EXPECT_TRUE(fs::is_symlink(plan) && fs::is_symlink(folder / "between.json"));
    EXPECT_EQ(fs::status(real).permissions(), own);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 3);
}

TEST_F(Plans, ConcurrentWritersLoseNothingAndReadersSeeWholeFiles) {
    record(plan, 0, of_class(1000));
    const auto record_ten = [&](std::uint32_t first) {
        for (std::uint32_t size_class = first; size_class < first + 10; ++size_class) {
            record(plan, 0, of_class(size_class));
        }
    };
    const pid_t child = fork();
    if (child == 0) {
        record_ten(100);
        _exit(0);
    }
    {
        const std::array writers{std::jthread(record_ten, 0), std::jthread(record_ten, 10),
                                 std::jthread(record_ten, 20)};
        for (int read = 0; read < 30; ++read) {
            EXPECT_EQ(replay(of_class(1000)).index, 0);
        }
    }
    waitpid(child, nullptr, 0);
    EXPECT_EQ(entries_in(plan), 41);
}

}  // namespace
}  // namespace heddle::testing
