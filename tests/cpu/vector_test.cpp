// The vectoriser's corners, where a whole gang might go wrong though each of its threads is right.
#include <sys/mman.h>
#include <unistd.h>

#include <numeric>
#include <span>

#include "cpu/kernels.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

Kernel vectorised(const std::string& source, const CompileOptions& options = {}) {
    Kernel kernel = Device::cpu().compile(source, options).kernel("k");
    EXPECT_EQ(kernel.path(), "vector") << kernel.path_reason();
    return kernel;
}

/// Numbers that end where a page begins that cannot be touched.
class AtEndOfPage {
public:
    explicit AtEndOfPage(std::size_t count)
        : pages_(static_cast<std::byte*>(
              mmap(nullptr, 2 * page_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))),
          count_(count) {
        mprotect(pages_ + page_, page_, PROT_NONE);
        std::iota(numbers().begin(), numbers().end(), 0);
    }
    AtEndOfPage(const AtEndOfPage&) = delete;
    AtEndOfPage& operator=(const AtEndOfPage&) = delete;
    ~AtEndOfPage() { munmap(pages_, 2 * page_); }

    std::span<int> numbers() const { return {reinterpret_cast<int*>(pages_ + page_) - count_, count_}; }

private:
    std::size_t page_ = static_cast<std::size_t>(getpagesize());
    std::byte* pages_;
    std::size_t count_;
};

TEST(Vectoriser, SaysWhyItDeclines) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"__device__ int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }"
         "__global__ void k(int* p) { *p = f(*p); }",
         "f(int), which is recursive"},
        {"__global__ void k(void (**f)()) { (*f)(); }", "through a pointer"},
        {"__global__ void k(int* p) { while (atomicCAS(p, 0, 1) != 0) {} }", "may wait for another thread"},
        {"__global__ void k(int* p) { int old = *p; do old = atomicCAS(p, old, old); while (old != 5); }", "may wait"},
        {"__global__ void k(unsigned* p) { while (atomicInc(p, 1) != 0) {} }", "may wait"},
        {"__global__ void k(int* p) { int i = p[0]; if (i) goto in; for (; i < 9; ++i) { p[i] *= 3; in: p[2 * i] += i; "
         "} }",
         "middle of a loop"},
        {"__global__ void k(int* p) { if (p[threadIdx.x]) { __syncthreads(); p[0] = 1; } else { p[1] = 2; "
         "__syncthreads(); p[2] += 3; } "
         "}",
         "may reach a barrier"},
        {"__global__ void k(int* p) { __shared__ int got[64]; do got[threadIdx.x] = atomicCAS(p, 0, 1); while "
         "(got[threadIdx.x ^ p[1]]); }",
         "may wait"},
        {"__device__ int swap(int v) { return __shfl_xor_sync(0xffffu << (threadIdx.x & 16), v, 1); }"
         "__global__ void k(int* p) { if (threadIdx.x & 1) p[threadIdx.x] = swap(1); else p[0] += swap(2); }",
         "both sides of a branch"},
    };
    for (const auto& [source, reason] : cases) {
        const Kernel kernel = compile_for("cpu", source).kernel("k");
        EXPECT_EQ(kernel.path(), "scalar") << source;
        EXPECT_THAT(kernel.path_reason(), HasSubstr(reason));
    }
}

TEST(Vectoriser, TakesLoopsThatOnlyRetryASwap) {
    const Kernel kernel = vectorised(R"(#include <cuda_fp16.h>
        __global__ void k(unsigned* out) {
            for (int i = threadIdx.x; i < 200; i += blockDim.x) {
                unsigned old = out[0], assumed;
                do {
                    assumed = old;
                    old = atomicCAS(out, assumed, assumed + i);
                } while (old != assumed);
                atomicInc(out + 1, 6);
                atomicAdd((__half*)(out + 2), __half(1.0f));
            }
        })");
    std::vector<std::uint32_t> out(3);
    kernel.launch(Grid(2, 64), out);
    constexpr std::uint32_t half_400 = 0x5E40;
    EXPECT_THAT(out, ElementsAre(2 * 199 * 100, 400 % 7, half_400));
}

TEST(Vectoriser, AnAtomicIsPutOffOnlyWhereNothingCanTell) {
    const Kernel last = vectorised(R"(__global__ void k(int* out) {
        atomicSub(out + blockIdx.x / 100, 1);
        atomicSub(out + 3, blockIdx.x);
    })");
    std::vector<int> out(4);
    last.launch(Grid(300, 40), out);
    EXPECT_THAT(out, ElementsAre(-4000, -4000, -4000, -40 * 150 * 299));

    for (const std::string rest :
         {"atomicAdd(own, 5); own[0] *= 2;", "atomicAdd(own, 5); atomicMax(own, 10);",
          "if (threadIdx.x == 0) { atomicAdd(own, 5); return; } __syncthreads(); own[0] *= 2;"}) {
        std::vector<int> cells(50);
        vectorised("__global__ void k(int* out) { int* own = out + blockIdx.x; " + rest + " }")
            .launch(Grid(50, rest.starts_with("if") ? 2 : 1), cells);
        EXPECT_THAT(cells, Each(10)) << rest;
    }
}

TEST(Vectoriser, AnAtomicIsNotPutOffPastOneOfAnotherType) {
    std::vector<float> cells(50);
    vectorised("__global__ void k(float* p) { atomicAdd(p + blockIdx.x, 1.f); atomicExch(p + blockIdx.x, 5.f); }")
        .launch(Grid(50, 1), cells);
    EXPECT_THAT(cells, Each(5));
}

TEST(Vectoriser, AnAtomicThatMayBeInSharedMemoryIsNotPutOff) {
    std::vector<int> out(2000);
    vectorised(R"(__global__ void k(int* out, int is_global) {
        __shared__ int cells[2];
        cells[0] = cells[1] = 7;
        __syncthreads();
        if (threadIdx.x == 0) atomicAdd(is_global ? out : cells + blockIdx.x % 2, 1);
        else if (threadIdx.x == 32) out[blockIdx.x] = cells[1 - blockIdx.x % 2];
    })")
        .launch(Grid(2000, 64), out, 0);
    EXPECT_THAT(out, Each(7));
}

TEST(Vectoriser, StopsWhereLanesOfAMaskComeLate) {
    for (const std::string body : {"if (t < 16) { out[t] = 1; __syncwarp(); out[32 + t] = out[t ^ 16]; } if (out[64] + "
                                   "t >= 16) { out[t] = 1; __syncwarp(); out[32 + t] = out[t ^ 16]; }",
                                   "for (int round = out[64]; round < out[64] + 2; ++round) if (t / 16 == round) { "
                                   "out[t] = 1; __syncwarp(); out[32 + t] = out[t ^ 16]; }"}) {
        const std::string source = "__global__ void k(int* out) { int t = threadIdx.x; " + body + " }";
        std::vector<int> out(65);
        EXPECT_THAT([&] { vectorised(source).launch(Grid(1, 32), out); },
                    ::testing::ThrowsMessage<Error>(HasSubstr("--cpu-path=scalar")))
            << body;
        out.assign(65, 0);
        Device::cpu().compile(source, {.flags = {"--cpu-path=scalar"}}).kernel("k").launch(Grid(1, 32), out);
        EXPECT_THAT(std::span(out).first(64), Each(1)) << body;
    }
}

TEST(Vectoriser, LanesOfAMaskMayLeaveForGood) {
    std::vector<int> out(50);
    vectorised(R"(__global__ void k(int* out, int n) {
        for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = __popc(__ballot_sync(~0u, 1));
    })")
        .launch(Grid(1, 32), out, 50);
    EXPECT_THAT(std::span(out).first(32), Each(32));
    EXPECT_THAT(std::span(out).last(18), Each(18));
}

TEST(Vectoriser, AnIndexMayWrapInsideAGang) {
    const Kernel kernel = vectorised(R"(__global__ void k(const int* table, unsigned start, long long* out) {
        const unsigned i = start + threadIdx.x;
        out[threadIdx.x] = table[(unsigned char)i] + 1000LL * i + 7LL * (int)i;
    })");
    std::vector<int> table(256);
    std::iota(table.begin(), table.end(), 0);
    for (const std::uint32_t start : {0U, 250U, 0x7FFFFFF5U, 0xFFFFFFF5U}) {
        std::vector<std::int64_t> out(64);
        kernel.launch(Grid(1, 64), table, start, out);
        for (std::uint32_t thread = 0; thread < out.size(); ++thread) {
            const std::uint32_t i = start + thread;
            EXPECT_EQ(out[thread], (i % 256) + (1000LL * i) + (7LL * static_cast<int>(i))) << start << " " << thread;
        }
    }
}

TEST(Vectoriser, ALaneThatIsOffTouchesNothing) {
    for (const std::size_t step : {1U, 2U, 3U, 4U}) {
        const Kernel kernel = vectorised(R"(__global__ void k(int* data, int n, int* nowhere) {
            const int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) data[STEP * i + STEP - 1] += 1000;
            if (i > 1 << 20) nowhere[data[i]] = *nowhere;
        })",
                                         {.defines = {"STEP=" + std::to_string(step)}});
        for (const std::size_t count : {4U, 36U, 64U}) {
            const AtEndOfPage data(count * step);
            kernel.launch(Grid(2, 96), data.numbers(), count, nullptr);
            for (std::size_t at = 0; at < count * step; ++at) {
                EXPECT_EQ(data.numbers()[at], at + (at % step == step - 1 ? 1000 : 0)) << step << " " << count;
            }
        }
    }
}

TEST(Vectoriser, ADivisionByZeroSparesTheOtherLanes) {
    const Kernel kernel = vectorised(R"(__global__ void k(int zero, long long* out, long long* unspecified) {
        const int t = threadIdx.x;
        if (t % 2) out[t / 2] = 6000 * t / t + 7000LL * t / t + 9 * t % t;
        else unspecified[t / 2] = t / zero + 1 % zero + 5LL / t + INT_MIN / (zero - 1) + LLONG_MIN % (t - 1);
    })");
    std::vector<std::int64_t> out(32);
    std::vector<std::int64_t> unspecified(32);
    kernel.launch(Grid(1, 64), 0, out, unspecified);
    EXPECT_THAT(out, Each(13000));
}

TEST(Vectoriser, MovesTheFieldsOfSmallStructsTogether) {
    const std::string source = R"(
        struct Record { T at[N]; };
        __global__ void k(const T* in, T* out, unsigned first, unsigned n) {
            const unsigned i = first + blockIdx.x * blockDim.x + threadIdx.x;
            if (i >= n) return;
            const Record old = ((const Record*)in)[i];
            Record turned;
            for (int field = 0; field < N; ++field) turned.at[field] = old.at[(field + 1) % N] + field;
            ((Record*)out)[i] = turned;
        })";
    const auto check = [&]<class T>(T, const std::string& type, std::size_t fields) {
        constexpr std::size_t first = 3;
        constexpr std::size_t records = 150;
        std::vector<T> in((records + 1) * fields);
        std::iota(in.begin(), in.end(), T{});
        std::vector<T> out(in.size());
        std::vector<T> expected(in.size());
        for (std::size_t at = first * fields; at < records * fields; ++at) {
            expected[at] = static_cast<T>(in[at - (at % fields) + ((at + 1) % fields)] + static_cast<T>(at % fields));
        }
        vectorised(source, {.defines = {"T=" + type, "N=" + std::to_string(fields)}})
            .launch(Grid(3, 64), in, out, first, records);
        EXPECT_EQ(out, expected) << type << fields;
    };
    check(0.0F, "float", 2);
    check(0.0F, "float", 3);
    check(0.0F, "float", 4);
    check(0.0, "double", 4);
    check(std::uint8_t{}, "uint8_t", 3);
    check(std::uint16_t{}, "uint16_t", 8);
}

TEST(Vectoriser, LanesKeepTheirConstantsBesideOneThatWentAnotherWay) {
    const Kernel kernel = vectorised(R"(__global__ void k(int* out, int rounds) {
        int value = threadIdx.x;
        if (threadIdx.x != 0) {
            do atomicAdd(&out[32 + threadIdx.x], 1); while (--rounds > 0);
        } else {
            value = 1;
        }
        __syncthreads();
        out[threadIdx.x] = value;
    })");
    std::vector<int> out(64);
    kernel.launch(Grid(1, 32), out, 2);
    for (int thread = 0; thread < 32; ++thread) {
        EXPECT_EQ(out[thread], std::max(thread, 1));
    }
}

TEST(Vectoriser, AStoreBetweenTwoFieldsIsSeen) {
    const Kernel kernel = vectorised(R"(__global__ void k(int* pairs, int* same) {
        const int t = threadIdx.x;
        int* own = pairs + 2 * t;
        const int left = own[0];
        same[2 * t + 1] = left + 5;
        const int right = own[1];
        own[0] = right;
        const int seen = same[2 * t];
        own[1] = seen + 1;
    })");
    const Buffer<int> pairs(Device::cpu(), std::vector<int>(128, 1));
    kernel.launch(Grid(1, 64), pairs, pairs);
    const std::vector<int> out = pairs.download();
    for (std::size_t at = 0; at < out.size(); ++at) {
        EXPECT_EQ(out[at], 6 + (at % 2));
    }
}

}  // namespace
}  // namespace heddle::testing
