// Checked mode: what it must stop, and what it must let pass.
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "cpu/kernels.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::string>;

Module checked(const std::string& source) {
    return Device::cpu().compile(source, {.name = "k.cu", .check = true});
}

/// Empty if the launch passes.
template <class... Args>
std::string fault_of(const Kernel& kernel, const Grid& grid, Args&&... args) {
    try {
        kernel.launch(grid, std::forward<Args>(args)...);
        return "";
    } catch (const Error& error) {
        EXPECT_EQ(error.status(), HEDDLE_ERROR_FAULT) << error.what();
        return error.what();
    }
}

void expect_words(const std::string& message, const Words& words) {
    for (const std::string& word : words) {
        EXPECT_THAT(message, HasSubstr(word));
    }
}

/// The body of a kernel, from line 1, and what its fault must say: nothing if it must pass.
struct Case {
    std::string body;
    Words words{};
};

/// Two blocks of 64 threads, where `a` and `b` are 64 zeros each and `d` has 256 bytes.
void run(const std::vector<Case>& cases, const std::string& declarations = "") {
    std::string source = "extern __shared__ int d[];\n" + declarations;
    for (std::size_t index = 0; index < cases.size(); ++index) {
        source += "\n__global__ void k" + std::to_string(index) +
                  "(int* a, int* b, int zero) { const int t = threadIdx.x;\n#line 1\n" + cases[index].body + "\n}";
    }
    const Module module = checked(source);
    for (std::size_t index = 0; index < cases.size(); ++index) {
        SCOPED_TRACE(cases[index].body);
        std::vector<int> both(128);
        const std::string message = fault_of(module.kernel("k" + std::to_string(index)), Grid(2, 64).shared(256),
                                             std::span(both).first(64), std::span(both).last(64), 0);
        if (cases[index].words.empty()) {
            EXPECT_EQ(message, "");
        }
        expect_words(message, cases[index].words);
    }
}

TEST(Checked, CatchesAReadBeforeItsTestAndLivesOn) {
    const Module module = checked(R"(__global__ void twice(const float* data, float* out, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        float value = data[i];
        if (i < n) out[i] = 2 * value;
    })");
    EXPECT_TRUE(module.is_checked());
    const Kernel twice = module.kernel("twice");
    EXPECT_EQ(twice.path(), "scalar");
    const std::vector<float> data(1000, 3);
    std::vector<float> out(1000);
    EXPECT_EQ(fault_of(twice, Grid(16, 256), data, out, 1000),
              "The kernel twice stopped on the CPU. In block (3, 0, 0), thread (232, 0, 0): k.cu:3 reads 4 bytes at "
              "offset 4000 (element 1000) of the parameter data, outside its 4000 bytes.");
    EXPECT_THAT(out, Each(0));
    EXPECT_EQ(fault_of(twice, Grid(4, 250), data, out, 1000), "");
    EXPECT_THAT(out, Each(6));
}

TEST(Checked, NamesTheBlockAndThreadInThreeDimensions) {
    const Kernel kernel = checked(R"(__global__ void k(int* out) {
        if (blockIdx.x == 1 && blockIdx.z == 2 && threadIdx.y == 3 && threadIdx.z == 1) *out = 1;
    })")
                              .kernel("k");
    expect_words(fault_of(kernel, Grid({2, 2, 3}, {2, 4, 2}), nullptr),
                 {"block (1, 0, 2), thread (0, 3, 1): k.cu:2 writes", "parameter out, which is null"});
}

TEST(Checked, AnAccessStaysInTheObjectThatItsPointerCameFrom) {
    run(
        {
            {"a[t + 1] = 1;",
             {"thread (63, 0, 0): k.cu:1 writes 4 bytes at offset 256 (element 64) of the parameter a"}},
            {"a[t] = b[t - 1];", {"reads 4 bytes at offset -4 (element -1) of the parameter b"}},
            {"int unused = a[64];", {"reads", "parameter a"}},
            {"a[1LL << 40] = 1;", {"offset 4398046511104"}},
            {"__shared__ int s[64], next[64];\ns[t + 1] = 1; next[t] = 2;",
             {"k.cu:2", "shared array s, outside its 256"}},
            {"d[t + 1] = 1;", {"dynamic shared array d, outside its 256 bytes"}},
            {"int own[4] = {};\na[t] = own[t];", {"thread (4, 0, 0): k.cu:2", "local array own"}},
            {"int own[4]; own[4] = 1;", {"offset 16", "local array own"}},
            {"a[t] = table[t];", {"thread (3, 0, 0)", "constant array table"}},
            {"counts[t] = 1;", {"thread (5, 0, 0)", "__device__ array counts"}},
            {"const_cast<int&>(fixed[zero]) = 1;", {"may only read"}},
            {"\natomicAdd(&a[t + 1], 1);", {"k.cu:2 atomically updates", "parameter a"}},
            {"\natomicCAS(&a[t + 1], 0, 1);", {"k.cu:2 atomically updates", "parameter a"}},
            {"\nb[t] = __ldg(a + 64);", {"k.cu:2 reads", "parameter a"}},
            {"\nmemcpy(b, a + 60, 20);", {"k.cu:2 reads 20 bytes at offset 240"}},
            {"memset(a + t, 0, 8 + zero);", {"thread (63, 0, 0)", "writes 8 bytes"}},
            {"remquof(7, 2, a + 64);", {"writes", "parameter a"}},
            {"*(t % 2 ? a + 64 : b) = 1;", {"thread (1, 0, 0)", "parameter a"}},
            {"for (int* p = a; p < a + 65; ++p) *p = 1;", {"offset 256", "parameter a"}},
            {"store(moved(a, 64));", {"helpers.h:1 writes", "parameter a"}},
            {"Span span{a + 64}, copy = span; store_in(copy);", {"helpers.h:1 writes", "parameter a"}},
            {"store_in(((Span*)a)[32]);", {"k.cu:1 reads 8 bytes", "parameter a"}},
            {"auto put = [&](int i) { a[i] = 1; }; put(64);", {"parameter a"}},
            {"__shared__ int* p; if (t == 0) p = a + 64; __syncthreads(); *p = 1;", {"parameter a"}},
            {"int* p = nullptr; p[2] = 1;", {"offset 8 of a null pointer"}},
            {"int* p; *p = 1;", {"null pointer"}},
            {"*(int*)0x123456780 = 1;", {"0x123456780, outside every buffer"}},
            {"int* p = new int[2]; p[2] = 1;", {"offset 8 of a block from malloc"}},
            {"int* p = new int; delete p; *p = 1;", {"which was freed"}},
            {"free(a);", {"not from malloc"}},

            {"int* one_based = moved(b, -1); store(one_based + 1 + t);"},
            {"Span span{b - 64}; a[t] = at(span, 64 + t);"},
            {"int* end = moved(a, 64); b[t] = end[-1 - t];"},
            {"memcpy(a + 64, nullptr, zero);"},
            {"*(int*)(((size_t)d + 15) / 16 * 16 + 4 * t) = *(int*)((size_t)a + 4 * t);"},
            {"int own[2] = {}; a[t] = *(int*)((size_t)own + 4);"},
            {"a[t] = inside[1] + names[t % 2][1] + \"text\"[t % 5];"},
            {"int* p = new int[2]{}; a[t] = p[1]; delete[] p;"},
            {"a[t] = depth(a + t, 5);"},
        },
        R"(
        __constant__ int table[3];
        __device__ int counts[5];
        __device__ int* inside = counts + 3;
        __device__ const char* names[] = {"one", "two"};
        __device__ const int fixed[2] = {1, 2};
        struct Span { int* start; };
        #line 1 "helpers.h"
        __device__ void store(int* p) { *p = 1; }
        __device__ int* moved(int* p, int by) { return p + by; }
        __device__ void store_in(Span span) { store(span.start); }
        __device__ int at(Span span, int i) { return span.start[i]; }
        __device__ int depth(int* p, int n) { int own[2] = {*p, n}; return n == 0 ? 0 : depth(own + 1, n - 1) + 1; }
        #line 1 "k.cu")");
}

TEST(Checked, AViewIsAsLongAsItSaysAndATableMayPointIntoAnyLiveBuffer) {
    const Module module = checked(R"(
        struct Rows { int* first; };
        __global__ void direct(int* row, int i) { row[i] = 1; }
        __global__ void by_struct(Rows rows, long long i) { rows.first[i] = 2; }
        __global__ void by_table(int** rows, int i) { rows[0][i] = 3; })");
    const Grid one(1, 1);
    Buffer<int> whole(Device::cpu(), std::vector<int>(6));
    const Buffer<int> other(Device::cpu(), std::vector<int>(6));
    EXPECT_EQ(fault_of(module.kernel("direct"), one, whole.view(2, 2), 1), "");
    EXPECT_THAT(fault_of(module.kernel("direct"), one, whole.view(2, 2), 2), HasSubstr("row, outside its 8 bytes"));
    EXPECT_THAT(fault_of(module.kernel("direct"), one, whole.view(2, 2), -1), HasSubstr("offset -4"));
    EXPECT_THAT(fault_of(module.kernel("direct"), one, whole.view(0, 0), 0), HasSubstr("outside its 0 bytes"));

    struct Rows {
        std::uint64_t first;
    };
    const Rows rows{whole.info().address + 4};
    std::vector<std::uint64_t> table{whole.info().address + 24};
    EXPECT_EQ(fault_of(module.kernel("by_struct"), one, rows, -1), "");
    EXPECT_EQ(fault_of(module.kernel("by_table"), one, table, -1), "");
    EXPECT_THAT(whole.download(), ElementsAre(2, 0, 0, 1, 0, 3));
    EXPECT_THAT(fault_of(module.kernel("by_table"), one, table, 0), HasSubstr("offset 24 of the buffer at"));
    const auto to_other = static_cast<std::int64_t>(other.info().address - rows.first) / 4;
    EXPECT_THAT(fault_of(module.kernel("by_struct"), one, rows, to_other), HasSubstr("outside its 24 bytes"));
    whole = {};
    EXPECT_THAT(fault_of(module.kernel("by_struct"), one, rows, 0), HasSubstr("outside every buffer"));
}

TEST(Checked, Alignment) {
    run(
        {
            {"\nb[0] = *(int*)((char*)a + 2);",
             {"k.cu:2 reads 4 bytes at offset 2 of the parameter a", "multiple of 4"}},
            {"*(int4*)b = *(int4*)(a + 2);", {"misaligned", "multiple of 16"}},
            {"*(double*)(d + 1) = 0;", {"misaligned", "dynamic shared array d"}},
            {"atomicAdd((unsigned long long*)(a + 1), 1);", {"misaligned"}},
            {"char own[8] = {}; a[t] = *(int*)(own + 1);", {"misaligned", "own"}},

            {"*(int4*)b = *(int4*)(a + 4); b[5] = ((int3*)(a + 1))->z;"},
            {"memcpy((char*)b + 1, (char*)a + 2, 16);"},
            {"char odd = t; int own[8]; store(&odd); *(int4*)(own + zero) = *(int4*)a; b[t] = own[t % 4];"},
            {"struct __attribute__((packed)) Packed { char c; int i; }; b[t] = ((Packed*)a)[1].i;"},
        },
        "__device__ __noinline__ void store(char* p) { *p = 0; }");
}

TEST(Checked, RacesInSharedMemory) {
    const std::string race = "a race in shared memory";
    run({
        {"__shared__ int s[64];\ns[t] = t + 1;\na[t] = s[63 - t];",
         {"thread (32, 0, 0)", race, "k.cu:2 writes 4 bytes at offset 128 (element 32) of the shared array s",
          "thread (31, 0, 0) reads at k.cu:3"}},
        {"d[0] = t;", {race, "thread (0, 0, 0) writes"}},
        {"d[0] += 1;", {race}},
        {"if (t == 0) d[0] = 0;\na[t] = d[0];", {race, "k.cu:2 reads"}},
        {"if (t == 63) d[0] = 0;\na[t] = d[0];", {race, "k.cu:1 writes"}},
        {"if (t < 9) d[0] = 1;\na[t] = d[0];", {race, "thread (9, 0, 0)"}},
        {"for (int i = 0; i < 2; ++i) { d[t] = 1; __syncthreads(); a[t] = d[63 - t]; }", {race}},
        {"d[t] = t; __syncwarp(); a[t] = d[t ^ 32];", {race}},
        {"d[t] = t; __syncwarp(t % 32 < 16 ? 0xffff : 0xffff0000); a[t] = d[t ^ 16];", {race}},
        {"__syncwarp(); d[t] = t; a[t] = d[t & ~1]; __syncwarp();", {race}},
        {"a[t] = d[0]; __syncwarp(); if (t == 31) d[0] = 1;", {race}},
        {"d[t] = 0; atomicAdd(&d[63 - t], 1);", {race, "atomically updates"}},
        {"d[t] = 0; __syncthreads(); atomicAdd(&d[63 - t], 1); a[t] = d[t];", {race}},
        {"if (t == 0) memset(d, 0, 256); a[t] = ((char*)d)[255];", {race}},
        {"volatile int* v = d; v[t] = t; a[t] = d[t ^ 1];", {race}},

        {"d[t] = t; __syncthreads(); a[t] = d[63 - t];"},
        {"d[t] = t; if (t >= 32) return; __syncthreads(); a[t] = d[t + 32];"},
        {"d[t] = t; __syncwarp(); int x = d[t ^ 31]; __syncwarp(); d[t] = x;"},
        {"d[t] = t; if (t % 2) return; __syncwarp(); a[t] = d[t + 1];"},
        {"d[t] = t; __syncwarp(3u << (t & 30)); __syncwarp(0x55555555u << t % 2); a[t] = d[t ^ 3];"},
        {"((char*)d)[t] = t; a[t] = ((char*)d)[t];"},
        {"d[0] = 7; a[t] = d[0]; __syncwarp(); b[t] = d[0];"},
        {"if (t == 0) d[0] = 0; __syncthreads(); a[t] = atomicAdd(d, 1); atomicInc((unsigned*)d, 9);"},
        {R"(d[t] = 1; __syncthreads();
            volatile int* v = d;
            if (t < 32) for (int step = 32; step > 0; step /= 2) v[t] += v[t + step];
            if (t == 0) assert(d[0] == 64);)"},
        {R"(d[t] = 0; __syncthreads();
            while (atomicCAS(d, 0, 1) != 0) {}
            d[1] += 1; __threadfence_block(); atomicExch(d, 0);
            __syncthreads(); assert(d[1] == 64);)"},
        {R"(volatile int* ready = d; if (t == 0) *ready = 0; __syncthreads();
            if (t == 63) { d[1] = 5; __threadfence_block(); *ready = 1; }
            while (*ready == 0) {}
            assert(d[1] == 5);)"},
        {R"(if (t == 0) a[blockIdx.x] = 0; __syncthreads();
            d[t] = t; __threadfence();
            if (atomicAdd(a + blockIdx.x, 1) == 63) assert(d[0] + d[40] == 40);)"},
    });
}

TEST(Checked, BarriersThatOnlyPartOfABlockReaches) {
    const std::string partly = "is a barrier that only part of the block reaches";
    run(
        {
            {"if (t < 16) __syncthreads();\na[t] = 1;",
             {"k.cu:1 " + partly, "thread (16, 0, 0) goes round it, and on to k.cu:2"}},
            {"if (t >= 16) { __syncthreads(); assert(zero == 0); }\na[t] = 1;", {partly, "thread (0, 0, 0) goes"}},
            {"if (t < 32) __syncthreads();\nelse __syncthreads();",
             {"thread (32, 0, 0): k.cu:2 " + partly, "waits at k.cu:1"}},
            {"if (t < 32) __syncthreads();\n__syncthreads();", {partly}},
            {"if (t < 32) __syncthreads(); printf(\"\");", {partly}},
            {"if (t < 32) wait(); else wait();", {partly, "another call"}},
            {"if (t < 32) { if (zero == 0) wait(); }\na[t] = 1;", {partly}},
            {"for (int i = 0; i < t; ++i) __syncthreads();\na[t] = 1;", {partly}},
            {"int i = 0; do __syncthreads(); while (++i < t);\na[t] = 1;", {partly}},
            {"for (int i = 0; i < 3; ++i) { if (t < 16) __syncthreads(); a[t] += i; }", {partly}},
            {"if (t < 16) __syncthreads();\n__syncwarp();", {"k.cu:1 " + partly}},
            {"\n__syncwarp(t == 0 ? 3 : ~0u);", {"k.cu:2 waits for ever"}},

            {"if (t >= 40) return; __syncthreads(); a[t] = 1;"},
            {"{ int own[2] = {t}; if (own[zero] >= 40) { a[t] = 0; return; } __syncthreads(); } a[t] = 1;"},
            {"if (t < 40) { __syncthreads(); a[t] = 1; } if (t < 40) b[t] = 1;"},
            {"if (blockIdx.x == 1) __syncthreads(); a[t] = 1; wait(); wait();"},
            {"for (int i = 0; i < 9; ++i) { if (i % 2) __syncthreads(); a[t] = i; if (t == i) return; } b[t] = 1;"},
            {"for (int i = 0; i < 9; ++i) { __syncthreads(); for (int j = 0; j < t; ++j) a[t] = j; if (t == 60 + i) "
             "return; }"},
            {"for (int i = 0; i < 9; ++i) { if (t == i) { a[t] = 1; return; } __syncthreads(); } b[t] = 1;"},
            {"int n = t; while (__syncthreads_or(n > 0)) n /= 2; a[t] = n;"},
        },
        "__device__ __noinline__ void wait() { __syncthreads(); }");
}

TEST(Checked, AssertionsTrapsAndDivisionByZero) {
    run(
        {
            {"\nassert(t != 5);", {"thread (5, 0, 0)", "t != 5", "k.cu:2"}},
            {"\n__trap();", {"k.cu:2 calls __trap()"}},
            {"\na[t] = 7 / (t - 9);", {"thread (9, 0, 0): k.cu:2 has an integer division by zero"}},
            {"unsigned long long unused = 7ULL % zero;", {"division by zero"}},
            {"a[t] = [](int x) -> int { if (x < 3) return 1; }(t);", {"thread (3, 0, 0)", "no return value"}},
            {"((void (*)())(size_t)zero)();", {"calls a null pointer"}},
            {"a[t] = ratio(t, 0);", {"division by zero"}},

            {"a[t] = zero == 0 ? 0 : t / zero; b[t] = 1.0f / zero > 0;"},
        },
        "__device__ __forceinline__ int ratio(int x, int y) { return x / y; }");
}

TEST(Checked, IsPartOfWhatTheCacheTellsApart) {
    const std::string source = "__global__ void k(int* out, int by) { *out = 1 / by; }";
    std::array<int, 1> out{};
    EXPECT_THAT(fault_of(checked(source).kernel("k"), Grid(1, 1), out, 0), HasSubstr("division by zero"));
    const Module plain = Device::cpu().compile(source, {.name = "k.cu"});
    EXPECT_FALSE(plain.is_checked());
    EXPECT_EQ(fault_of(plain.kernel("k"), Grid(1, 1), out, 0), "");
}

TEST(Checked, CoversATemplateThatIsCompiledLater) {
    std::array<short, 2> out{};
    const Module module = checked("template <class T> __global__ void k(T* out) { out[2] = 0; }");
    EXPECT_THAT(fault_of(module.kernel("k<short>"), Grid(1, 1), out), HasSubstr("(element 2) of the parameter out"));
}

TEST(Checked, NeverGoesToAGpuUnchecked) {
    EXPECT_EQ(Device::open_for_checking().id(), "cpu");
    const auto refusal = ::testing::ThrowsMessage<Error>(HasSubstr("only the CPU has"));
    EXPECT_THAT([] { compile_for("sm_90", "", {.check = true}); }, refusal);
    if (has_gpu()) {
        EXPECT_THAT([] { Device::gpu().compile("", {.check = true}); }, refusal);
    }
}

}  // namespace
}  // namespace heddle::testing
