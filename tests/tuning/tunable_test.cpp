// Users' kernels, on both devices.
#include <latch>
#include <thread>

#include "support/gpu.hpp"
#include "tuning/support.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;

constexpr const char* add_one = R"(
    __global__ void add(int* y, int n) {
        for (int step = 0; step < UNROLL; ++step) {
            int i = (blockIdx.x * UNROLL + step) * blockDim.x + threadIdx.x;
            if (i < n) y[i] += 1;
        }
    })";
const TunableOptions add_options{
    .kernel = "add", .parameters = {{"block", {"32", "64"}}, {"UNROLL", {"1", "3"}}}, .tile = "block * UNROLL"};

std::vector<std::string> numbers_below(int end) {
    std::vector<std::string> numbers(end);
    std::ranges::generate(numbers, [next = 0]() mutable { return std::to_string(next++); });
    return numbers;
}

class Tunables : public WithPlans, public ::testing::WithParamInterface<std::string> {
protected:
    void SetUp() override {
        if (GetParam() == "gpu") {
            HEDDLE_NEEDS_GPU();
        }
    }

    static Tunable tunable(const std::string& source, const TunableOptions& options,
                           const Selector& selector = Selector::fastest()) {
        return Tunable::create(Device::open(GetParam()), source, options, selector);
    }
};

INSTANTIATE_TEST_SUITE_P(, Tunables, ::testing::Values("cpu", "gpu"), [](const auto& test) { return test.param; });

TEST_P(Tunables, TrialsLeaveArraysAsOneLaunchWould) {
    std::vector<int> host(1000, 5);
    const Tunable add = tunable(add_one, add_options);
    const Choice choice = add.choose(Grid::cover(1000), host, 1000);
    EXPECT_THAT(host, Each(5));
    EXPECT_THAT(choice.trials, ::testing::AllOf(::testing::SizeIs(4), Each(::testing::Field(&Trial::dropped, ""))));
    EXPECT_EQ(choice.candidate.tactic, "UNROLL=" + choice.values[1] + " block=" + choice.values[0]);
    EXPECT_EQ(choice.point.size_class, 10);
    EXPECT_EQ(choice.point.outputs, "int32");
    add.launch(Grid::cover(1000), host, 1000);
    EXPECT_THAT(host, Each(6));

    const Buffer<int> buffer(Device::open(GetParam()), host);
    tunable(add_one, add_options).launch(Grid::cover(300), buffer.view(100, 300), 300);
    std::fill_n(host.begin() + 100, 300, 7);
    EXPECT_EQ(buffer.download(), host);
}

TEST_P(Tunables, OneArrayMayBeInputAndOutput) {
    std::vector<int> both(100, 3);
    tunable(
        "__global__ void k(const int* x, int* y) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < 100) y[i] = "
        "2 * x[i]; }",
        {.kernel = "k", .parameters = {{"block", {"32", "64"}}}})
        .launch(Grid::cover(100), both, both);
    EXPECT_THAT(both, Each(6));
}

TEST_P(Tunables, VariablesReachEveryCandidateAndTrialsLeaveThem) {
    const Tunable counter = tunable(R"(__constant__ int step; __device__ int total;
        __global__ void k(int* out) { total += step + 0 * A; *out = total; })",
                                    {.kernel = "k", .parameters = {{"A", {"1", "2"}}}});
    counter.set_variable("step", std::vector{7});
    std::vector<int> out(1);
    counter.launch(Grid(1, 1), out);
    counter.launch(Grid(1, 1), out);
    EXPECT_THAT(out, ElementsAre(14));
    EXPECT_THROW(counter.set_variable("step", std::vector{7.0}), Error);
}

TEST_P(Tunables, TrialsLeaveVariablesThatHaveNoPlainDeclaration) {
    for (const std::string source : {"__global__ void k(int* out) { static int calls; *out = ++calls; }",
                                     "#define COUNTER(name) __device__ int name\nCOUNTER(calls);\n"
                                     "__global__ void k(int* out) { *out = ++calls; }"}) {
        const Tunable counter = tunable(source, {.kernel = "k", .parameters = {{"block", {"1", "1x1"}}}});
        std::vector<int> out(1);
        for (const int calls : {1, 2, 3}) {
            // The last is of a new size class, so it tunes again.
            out.resize(calls == 3 ? 100 : 1);
            counter.launch(Grid(1, 1), out);
            EXPECT_EQ(out.front(), calls) << source;
        }
    }
}

TEST_P(Tunables, WhatEarlierLaunchesLeftInAVariableDropsNoCandidate) {
    const Tunable counter = tunable("__device__ int calls; __global__ void k(int* out) { *out = ++calls + 0 * A; }",
                                    {.kernel = "k", .parameters = {{"A", {"1", "2"}}}});
    std::vector<int> out(1);
    counter.launch(Grid(1, 1), out);
    out.resize(100);
    EXPECT_THAT(counter.choose(Grid(1, 1), out).trials, Each(::testing::Field(&Trial::dropped, "")));
}

TEST_P(Tunables, AnArrayThatOnlyLaterCandidatesMayWriteIsComparedToo) {
    const Tunable copy =
        tunable(R"(__device__ void touch(const int*) {}
        __device__ void touch(int* x) { *x += WRITES; }
        template <class T> __global__ void k(T* x, int* y) { *y = *x; touch(x); })",
                {.kernel = "k<T>", .parameters = {{"T", {"const int", "int"}}, {"WRITES", {"0", "1"}}}});
    std::vector<int> x{4};
    std::vector<int> y{0};
    const Choice choice = copy.choose(Grid(1, 1), x, y);
    ASSERT_EQ(choice.trials.size(), 4);
    EXPECT_THAT(choice.trials[2].dropped, IsEmpty());
    EXPECT_THAT(choice.trials[3].dropped, HasSubstr("in x"));
}

TEST_P(Tunables, ThreadsThatLaunchOnOneBufferAtOnceLoseNothing) {
    const Tunable add =
        tunable("__global__ void k(int* y) { atomicAdd(y + blockIdx.x * blockDim.x + threadIdx.x, 1); }",
                {.kernel = "k", .parameters = {{"block", {"32", "64"}}}});
    const Buffer<int> shared(Device::open(GetParam()), std::vector<int>(65536));
    std::latch start(4);
    {
        std::array<std::jthread, 4> threads;
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                start.arrive_and_wait();
                add.launch(Grid::cover(65536), shared);
            });
        }
    }
    EXPECT_THAT(shared.download(), Each(4));
}

TEST_P(Tunables, TemplateArgumentsSharedMemoryAndConstraints) {
    const Tunable reverse = tunable(R"(template <class T, int N> __global__ void k(T* y) {
            extern __shared__ int cells[];
            cells[threadIdx.x] = y[threadIdx.x % 4];
            __syncthreads();
            if (threadIdx.x < 4) y[threadIdx.x] = cells[N - 1 - threadIdx.x];
        })",
                                    {.kernel = "k<int, N>",
                                     .parameters = {{"N", {"8", "16", "32", "64"}}},
                                     .constraints = {"N != 16 && N * 2 <= 64"},
                                     .block = "N",
                                     .shared_bytes = "4 * N"});
    std::vector<int> y{1, 2, 3, 4};
    EXPECT_EQ(reverse.choose(Grid(1, 1), y).candidate_count, 2);
    reverse.launch(Grid(1, 1), y);
    EXPECT_THAT(y, ElementsAre(4, 3, 2, 1));
}

TEST_P(Tunables, ACandidateThatFailsIsDroppedWithItsReason) {
    const std::string source = R"(static_assert(A != 0, "A is zero");
        __global__ void k(float* y) { if (threadIdx.x == 0) *y += A == 2 ? 1.5f : 1.f; })";
    const TunableOptions options{.kernel = "k", .parameters = {{"A", {"0", "1", "2"}}, {"block", {"2048", "32"}}}};
    std::vector<float> y(1);
    const Choice choice = tunable(source, options).choose(Grid(1, 1), y);
    ASSERT_EQ(choice.trials.size(), 6);
    EXPECT_THAT(choice.trials[1].dropped, HasSubstr("A is zero"));
    EXPECT_THAT(choice.trials[2].dropped, HasSubstr("1024"));
    EXPECT_THAT(choice.trials[5].dropped, HasSubstr("in y, element 0 is 1.5 and not 1"));
    EXPECT_EQ(choice.index, 3);
    EXPECT_EQ(tunable(source, options, Selector::heuristic()).choose(Grid(1, 1), y).index, 3);
}

TEST_P(Tunables, AMistakeThatAllShareIsToldAsItIs) {
    std::vector<int> y(4);
    EXPECT_THAT([&] { tunable("__global__ void add(int* y) { nothing; }", add_options).launch(Grid::cover(4), y); },
                refused(HEDDLE_ERROR_COMPILE, "nothing"));
    EXPECT_THAT([&] { tunable(add_one, add_options).launch(Grid::cover(4), y); },
                refused(HEDDLE_ERROR_ARGUMENT, "2 arguments"));
    EXPECT_THAT([&] { tunable(add_one, add_options).launch(Grid::cover(4), std::vector<float>(4), 4); },
                refused(HEDDLE_ERROR_ARGUMENT, "float32"));
}

TEST_P(Tunables, AReplayFollowsThePlanUntilTheSourceChanges) {
    write(folder / "step.cuh", "#define STEP 1\n");
    TunableOptions options = add_options;
    options.compile.include_folders = {folder};
    const std::string source = std::string("#include \"step.cuh\"\n") + add_one;
    std::vector<int> y(600);
    tunable(source, options, Selector::create(taking(3, {.plan = plan, .plan_mode = PlanMode::record})))
        .launch(Grid::cover(600), y, 600);
    const auto replay = [&](const std::string& text, const TunableOptions& given, int n) {
        return tunable(text, given, Selector::plan_reader(plan)).choose(Grid::cover(n), y, n);
    };
    EXPECT_THAT(replay(source, options, 513).values, ElementsAre("64", "3"));
    write(folder / "step.cuh", "#define STEP 1\r\n");
    options.parameters = {{"UNROLL", {"3", "5"}}, {"block", {"128", "64"}}};
    EXPECT_THAT(replay(source, options, 600).values, ElementsAre("3", "64"));

    EXPECT_THAT([&] { replay(source, options, 512); }, refused(HEDDLE_ERROR_PLAN, "size class"));
    EXPECT_THAT([&] { replay(source + "// More.", options, 600); }, refused(HEDDLE_ERROR_PLAN, "source has changed"));
    options.parameters[0].values = {"5"};
    EXPECT_THAT([&] { replay(source, options, 600); }, refused(HEDDLE_ERROR_PLAN, "no longer exists", "UNROLL=3"));
    write(folder / "step.cuh", "#define STEP 2\n");
    EXPECT_THAT([&] { replay(source, options, 600); }, refused(HEDDLE_ERROR_PLAN, "source has changed"));
}

TEST_P(Tunables, EveryWayToChangeTheCodeChangesTheSource) {
    const auto source_with = [&](const std::string& first, const std::string& second, CompileOptions compile) {
        write(folder / "first.cuh", first);
        write(folder / "second.cuh", second);
        compile.include_folders = {folder};
        return tunable("#include <first.cuh>\n#include <second.cuh>\n__global__ void k() {}",
                       {.kernel = "k", .compile = compile})
            .choose(Grid(1, 1))
            .point.source;
    };
    const std::string one = "#undef N\n#define N 1\n";
    const std::string two = "#undef N\n#define N 2\n";
    EXPECT_NE(source_with(one, two, {}), source_with(two, one, {}));
    EXPECT_NE(source_with(one, two, {.flags = {"-D", "M=1"}}), source_with(one, two, {.flags = {"-D", "M=2"}}));
    EXPECT_NE(source_with(one, two, {.flags = {"--define-macro=M=1"}}), source_with(one, two, {}));
    EXPECT_EQ(source_with(one, two, {.defines = {"L", "M"}}), source_with(one, two, {.defines = {"M", "L"}}));
}

TEST_P(Tunables, AWrongArgumentIsNotBlamedOnThePlan) {
    std::vector<int> y(4);
    tunable(add_one, add_options, Selector::plan_writer(plan)).launch(Grid::cover(4), y, 4);
    EXPECT_THAT([&] { tunable(add_one, add_options, Selector::plan_reader(plan)).launch(Grid::cover(4), y, 1.5); },
                refused(HEDDLE_ERROR_ARGUMENT, "argument 2 (n)"));
}

TEST_P(Tunables, EachSizeClassIsChosenOnceUnlessOneIsGiven) {
    std::vector<std::uint32_t> classes;
    const SelectorOptions noting{.report = [&](const Choice& choice) { classes.push_back(choice.point.size_class); }};
    TunableOptions options = add_options;
    std::vector<int> y(100);
    for (const std::optional<std::uint32_t> given : {std::optional<std::uint32_t>(), std::optional(42U)}) {
        options.size_class = given;
        const Tunable add = tunable(add_one, options, Selector::create(noting));
        for (const int n : {100, 10, 70, 16}) {
            add.launch(Grid::cover(n), y, n);
        }
    }
    EXPECT_THAT(classes, ElementsAre(7, 4, 42));
}

TEST(TunableSpaces, AWrongOneIsRefusedBeforeAnyCompile) {
    const std::vector<std::string> many = numbers_below(300);
    const std::vector<TunableParameter> a{{"A", {"1", "2"}}};
    const std::vector<std::pair<TunableOptions, std::string>> cases{
        {{.parameters = {{"A", {}}}}, "no value"},
        {{.parameters = {{"A", {"1", "1"}}}}, "1 twice"},
        {{.parameters = {a[0], a[0]}}, "given twice"},
        {{.parameters = {{"A B", {"1"}}}}, "named as in C"},
        {{.parameters = {{"block", {"16,16"}}}}, "16x16"},
        {{.parameters = {{"A", many}, {"B", many}}}, "65536 candidates"},
        {{.parameters = {{"A", many}, {"B", many}, {"C", many}}}, "combinations"},
        {{.parameters = a, .constraints = {"A > 2"}}, "No combination"},
        {{.parameters = a, .constraints = {"B > 2"}}, "B"},
        {{.parameters = a, .constraints = {"A >"}}, "A >"},
        {{.parameters = a, .constraints = {"4 % (A - 1)"}}, "4 % 0"},
        {{.parameters = a, .constraints = {std::string(100'000, '(')}}, "constraint"},
        {{.parameters = {{"T", {"float"}}}, .constraints = {"T > 1"}}, "not a whole number"},
        {{.parameters = {{"A", {"010"}}}, .tile = "A"}, "not a whole number"},
        {{.parameters = a, .constraints = {"A < 010"}}, "a whole number"},
        {{.parameters = a, .tolerance = -1}, "tolerance"},
        {{.parameters = a, .compile = {.defines = {"A=3"}}}, "both defined and tuned"}};
    for (auto [options, words] : cases) {
        options.kernel = "k";
        EXPECT_THAT([&given = options] { Tunable::create(Device::cpu(), "not CUDA", given); },
                    refused(HEDDLE_ERROR_ARGUMENT, words));
    }
}

TEST(TunableSpaces, ALargeOneServesThoughEverySecondCandidateDoesNotCompile) {
    const Tunable half = Tunable::create(Device::cpu(), "static_assert(A >= 0 && B == 1); __global__ void k() {}",
                                         {.kernel = "k", .parameters = {{"A", numbers_below(64)}, {"B", {"0", "1"}}}});
    EXPECT_THAT(half.choose(Grid(1, 1)).values, ElementsAre("0", "1"));
}

TEST(TunableSpaces, ConstraintsReadAsInC) {
    const auto count = [](const std::string& constraint) {
        return Tunable::create(
                   Device::cpu(), "__global__ void k() {}",
                   {.kernel = "k", .parameters = {{"block", {"1", "2x2", "3x1x2", "8"}}}, .constraints = {constraint}})
            .choose(Grid(1, 1))
            .candidate_count;
    };
    EXPECT_EQ(count("block - 1 - 1 * 2 > 0"), 3);
    EXPECT_EQ(count("block.y == 2 || block.z == 2 && block.x == 0"), 1);
    EXPECT_EQ(count("block != 1 && 12 % (block - 1) == 0"), 1);
    EXPECT_EQ(count("!(-block / 4 < 0)"), 1);
}

}  // namespace
}  // namespace heddle::testing
