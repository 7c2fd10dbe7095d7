// Kernels that must give the same on the CPU and on a GPU.
#include <array>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <numeric>

#include "cpu/kernels.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Language = Kernels;
HEDDLE_ON_CPU_AND_GPU(Language);

TEST_P(Language, ArgumentsAreCheckedAndConverted) {
    const Kernel saxpy = compile(R"(
        __global__ void saxpy(float a, const float* x, float* y, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] += a * x[i];
        })")
                             .kernel("saxpy");
    EXPECT_EQ(saxpy.signature(), "saxpy(float a, const float* x, float* y, int n)");
    std::vector<float> y(1000, 1);
    saxpy.launch(Grid::cover(y.size()), 2, std::vector<float>(y.size(), 3), y, y.size());
    EXPECT_THAT(y, Each(7));
    EXPECT_THROW(saxpy.launch(Grid::cover(1), 2, std::vector<double>(1), y, 1), Error);
}

TEST_P(Language, EachThreadOfA3DGridRunsOnce) {
    std::vector<int> expected(std::size_t{2 * 3 * 4} * 5 * 3 * 7);
    std::iota(expected.begin(), expected.end(), 1);
    EXPECT_EQ(output_of<int>(R"(
        __global__ void k(int* y) {
            int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
            int i = ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
            y[i] += i + 1;
        })",
                             Grid({2, 3, 4}, {5, 3, 7}), expected.size()),
              expected);
}

TEST_P(Language, BlocksHaveStaticAndDynamicSharedMemoryOfTheirOwn) {
    EXPECT_THAT(output_of<int>(R"(
        __device__ int& base() { __shared__ int value; return value; }
        __global__ void k(int* y) {
            extern __shared__ int parts[];
            if (threadIdx.x == 0) base() = blockIdx.x;
            __syncthreads();
            parts[threadIdx.x] = base() + threadIdx.x;
            for (int half = blockDim.x / 2; half > 0; half /= 2) {
                __syncthreads();
                if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
            }
            if (threadIdx.x == 0) y[blockIdx.x] = parts[0] - blockDim.x * blockIdx.x;
        })",
                               Grid(70, 1024).shared(4096), 70),
                Each(1023 * 512));
}

TEST_P(Language, ABarrierCountsAndIgnoresThreadsThatHaveReturned) {
    EXPECT_THAT(output_of<int>(R"(
        __global__ void k(int* y) {
            if (threadIdx.x >= 70) return;
            int odd = __syncthreads_count(threadIdx.x % 2);
            int all = __syncthreads_and(threadIdx.x < 70), any = __syncthreads_or(threadIdx.x == 69);
            if (threadIdx.x == 3) { y[0] = odd; y[1] = all != 0; y[2] = any != 0; }
        })",
                               Grid(1, 128), 3),
                ElementsAre(35, 1, 1));
}

TEST_P(Language, ShufflesAndVotesWorkInPartialAndDividedWarps) {
    EXPECT_THAT(output_of<unsigned>(R"(
        __global__ void k(unsigned* y) {
            unsigned lane = threadIdx.x % 32, sum = threadIdx.x;
            unsigned odd = __ballot_sync(~0u, lane % 2);
            if (threadIdx.x >= 32) { y[0] = odd; return; }
            if (lane < 16) {
                for (int step = 8; step > 0; step /= 2) sum += __shfl_xor_sync(0xffffu, sum, step);
            } else {
                sum = __shfl_sync(0xffff0000u, sum, 20);
            }
            if (lane % 16 == 0) y[1 + lane / 16] = sum;
        })",
                                    Grid(1, 40), 3),
                ElementsAre(0xaa, 120, 20));
}

TEST_P(Language, AWarpMovesInStepThroughVolatileMemory) {
    EXPECT_THAT(output_of<int>(R"(
        __global__ void k(int* y) {
            __shared__ int parts[64];
            parts[threadIdx.x] = threadIdx.x;
            __syncthreads();
            volatile int* p = parts + threadIdx.x;
            if (threadIdx.x < 32) for (int half = 32; half > 0; half /= 2) p[0] += p[half];
            if (threadIdx.x == 0) *y = parts[0];
        })",
                               Grid(1, 64), 1),
                ElementsAre(63 * 32));
}

TEST_P(Language, AtomicsHoldAcrossBlocks) {
    EXPECT_THAT(output_of<int>("__global__ void k(int* y) { atomicAdd(y + threadIdx.x % 2, 1); }", Grid(500, 200), 2),
                Each(50000));
}

TEST_P(Language, TemplatesLambdasStructsAndLocalArrays) {
    struct Pair {
        std::int8_t small;
        double large;
    };
    const Module module = compile(R"(
        struct Pair { signed char small; double large; };
        namespace work { template <class T, int size> __global__ void k(T* y, Pair pair) {
            int local[size];
            for (int i = 0; i < size; ++i) local[i] = i;
            auto at = [&](int i) { return local[i * 1000]; };
            pair.small += threadIdx.x;
            __syncthreads();
            y[threadIdx.x] = pair.small + at(threadIdx.x) + pair.large;
        } })");
    std::vector<double> y(3);
    module.kernel("work::k<double, 5000>").launch(Grid(1, 3), y, Pair{10, 0.5});
    EXPECT_THAT(y, ElementsAre(10.5, 1011.5, 2012.5));
}

TEST_P(Language, Recursion) {
    EXPECT_THAT(output_of<int>(R"(
        __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
        __global__ void k(int* y) { y[threadIdx.x] = fibonacci(10 + threadIdx.x); })",
                               Grid(1, 3), 3),
                ElementsAre(55, 89, 144));
}

TEST_P(Language, VariablesAreSharedWithTheHostAndBetweenKernels) {
    const Module module = compile(R"(
        __constant__ float weights[2] = {1, 2};
        __device__ float total = 100;
        __global__ void add() { total += weights[0] * weights[1]; }
        __global__ void read(float* y) { *y = total; })");
    module.kernel("add").launch(Grid(1, 1));
    module.variable("weights").upload(std::array{3.F, 4.F});
    module.kernel("add").launch(Grid(1, 1));
    std::vector<float> y(1);
    module.kernel("read").launch(Grid(1, 1), y);
    EXPECT_THAT(y, ElementsAre(114));
}

TEST_P(Language, WhatCppLeavesOpenIsAsOnAGpu) {
    constexpr int least = std::numeric_limits<int>::min();
    std::vector<int> y{0, -1, least, 40, 0, 0, 0, 0};
    compile(R"(
        __global__ void k(int* y, float huge, float nan) {
            int zero = y[0], minus_one = y[1], least = y[2], far = y[3];
            y[0] = 7u / (unsigned)zero; y[1] = least / minus_one; y[2] = least % minus_one;
            y[3] = 1 << far; y[4] = least >> far;
            y[5] = (int)huge; y[6] = (unsigned)-huge; y[7] = (int)nan;
        })")
        .kernel("k")
        .launch(Grid(1, 1), y, 1e20, std::numeric_limits<float>::quiet_NaN());
    EXPECT_THAT(y, ElementsAre(-1, least, 0, 0, -1, std::numeric_limits<int>::max(), 0, 0));
}

TEST_P(Language, PrintfTakesEachKindOfArgument) {
    const Kernel kernel = compile(R"(
        __global__ void k(float x) { printf("%d %.2f %s %llx %c 100%%\n", -3, x, "text", 1ull << 40, 'z'); })")
                              .kernel("k");
    ::testing::internal::CaptureStdout();
    kernel.launch(Grid(1, 1), 1.5);
    Device::open(GetParam()).queue().wait();
    EXPECT_EQ(::testing::internal::GetCapturedStdout(), "-3 1.50 text 10000000000 z 100%\n");
}

TEST_P(Language, ABuiltInIndexIsAnOrdinaryValue) {
    EXPECT_THAT(output_of<int>(R"(
        __device__ int area(dim3 size) { return size.x * size.y; }
        __global__ void k(int* y) {
            auto place = threadIdx;
            place.x += 10;
            y[threadIdx.x] = place.x + area(threadIdx.x ? blockDim : gridDim);
        })",
                               Grid(1, 2), 2),
                ElementsAre(11, 13));
}

TEST_P(Language, ASharedObjectsConstructorIsLeftOut) {
    EXPECT_THAT(output_of<int>(R"(
        struct Total { int sum; __device__ Total() : sum(-1) {} };
        template <class T> __device__ T& one() { __shared__ T object; return object; }
        __global__ void k(int* y) {
            __shared__ Total totals[2];
            if (threadIdx.x == 0) totals[1].sum = 3, one<Total>().sum = 4;
            __syncthreads();
            y[threadIdx.x] = totals[1].sum + one<Total>().sum;
        })",
                               Grid(1, 40), 40),
                Each(7));
}

TEST_P(Language, WhatNvrtcLetsPassCompiles) {
    EXPECT_THAT(output_of<int>(R"(
        #include <vector_types.h>
        #if defined(__x86_64__) || CUDART_VERSION < 11000
        #error The macros are the host's.
        #endif
        __device__ int max(int a, int b) { return a > b ? a : b; }
        __device__ __noinline__ int store(int* to, int value) { *to = value; }
        __global__ void k(int* y) {
            __shared__ alignas(float4) char a[3];
            alignas(32) __shared__ char b[3];
            if ((size_t)a % 16 != 0 || (size_t)b % 32 != 0) return;
            int first;
            if (threadIdx.x == 0) first = y[3] + 5;
            const int narrowed[] = {1.5f * __shfl_sync(~0u, first, 0)};
            asm volatile("" ::: "memory");
            switch (threadIdx.x) {
                case 1: int twice = 2 * narrowed[0]; store(y, twice); break;
                case 2: y[1] = max(narrowed[0], 3);
            }
            if (threadIdx.x != 3) goto end;
            int last = 9;
            #pragma unroll
            y[2] = last;
            end:;
        })",
                               Grid(1, 32), 4),
                ElementsAre(14, 7, 9, 0));
}

TEST_P(Language, ObjectsOnTheHeapHaveVirtualFunctions) {
    EXPECT_THAT(output_of<int>(R"(
        struct Shape { __device__ virtual int area() const = 0; __device__ virtual ~Shape() {} };
        struct Square : Shape { int side = 3; __device__ int area() const override { return side * side; } };
        struct alignas(64) Line : Shape { __device__ int area() const override { return (size_t)this % 16; } };
        __global__ void k(int* y) {
            const Shape* shape = threadIdx.x ? (Shape*)new Square : new Line;
            int* kept = (int*)malloc(sizeof(int));
            *kept = shape->area();
            delete shape;
            y[threadIdx.x] = *kept + (clock64() > 0);
            free(kept);
        })",
                               Grid(1, 2), 2),
                ElementsAre(1, 10));
}

TEST_P(Language, FlagsChooseTheStandardTheFusingAndTheDefaultSpace) {
    const auto result_with = [](const std::string& flag, const std::string& function) {
        std::vector<float> y{1 + 0x1p-12F};
        compile(function + "\n__global__ void k(float* y) { *y = f(*y); }", {.flags = {flag}})
            .kernel("k")
            .launch(Grid(1, 1), y);
        return y[0];
    };
    const std::string year = "__device__ float f(float x) { return __cplusplus / 100 + __float2int_rd(x); }";
    EXPECT_EQ(result_with("-std=c++14", year), 2015);
    EXPECT_EQ(result_with("-std=c++20", year), 2021);
    const std::string fusable = "__device__ float f(float x) { return x * x - 1; }";
    EXPECT_EQ(result_with("--fmad=false", fusable), 0x1p-11F);
    EXPECT_EQ(result_with("--fmad=true", fusable), 0x1p-11F + 0x1p-24F);
    EXPECT_EQ(result_with("-default-device", "float f(float x) { return floorf(x) + blockDim.x; }"), 2);
}

std::string failure_of(const std::string& source) {
    try {
        std::vector<int> y(1);
        Device::cpu().compile(source).kernel("k").launch(Grid(3, 64), y);
    } catch (const Error& error) {
        return error.what();
    }
    return "no failure";
}

TEST(CpuKernels, WhatCannotRunIsNamedWithItsLine) {
    struct Case {
        std::string before;
        std::string body;
        std::string named;
    };
    const std::vector<Case> cases{
        {"", R"(asm volatile("membar.gl;");)", "inline PTX"},
        {"", "*y = tex2D<float>(cudaTextureObject_t(*y), 1, 2);", "a texture cannot run"},
        {"", "texture<float, 1, cudaReadModeElementType> old;", "a texture cannot run"},
        {"", "texture<float, cudaTextureType2D> old;", "a texture cannot run"},
        {"", "surface<void, 2> old;", "a surface cannot run"},
        {"", "surface<void, cudaSurfaceType2D> old;", "a surface cannot run"},
        {"", "#include <type_traits>\n", "Include <cuda/std/type_traits>"},
        {"", "#include <cuda/std/atomic>\n", "libcu++ <cuda/std/atomic> cannot run"},
        {"", "surf2Dwrite(1, cudaSurfaceObject_t(*y), 0, 0);", "a surface cannot run"},
        {"", "#include <cub/cub.cuh>\n", "CUB <cub/cub.cuh> cannot run"},
        {"", "#include <thrust/sort.h>\n", "Thrust <thrust/sort.h> cannot run"},
        {"__global__ void child() {}", "child<<<1, 1>>>();", "a launch from a kernel"},
        {"#include <cooperative_groups.h>", "sync(cooperative_groups::this_grid());", "a barrier across the grid"},
        {"__device__ int f(int);", "*y = f(1);", "f(int) is used but not defined"},
        {R"(extern "C" __device__ int getpid();)", "*y = getpid();", "getpid is used but not defined"},
        {"int f() { return 1; }", "*y = f();", "Mark a function that kernels call __device__"},
        {"", "*y = __nvvm_read_ptx_sreg_smid();", "the GPU's instruction"},
        {"", "*y = " + std::string(100000, '~') + "1;", "nests too deeply"},
    };
    for (const auto& [before, body, named] : cases) {
        EXPECT_THAT(failure_of(before + "\n__global__ void k(int* y) {\n" + body + "}"),
                    ::testing::AllOf(HasSubstr("source.cu:3:"), HasSubstr(named)));
    }
}

TEST(CpuKernels, ATextureReferenceIsRefusedButItsNameIsFree) {
    EXPECT_THAT(
        failure_of("\ntexture<int, 1, cudaReadModeElementType> old; __global__ void k(int*) {}"),
        ::testing::AllOf(HasSubstr("source.cu:2:1: error: a texture cannot run"), HasSubstr("CUDA 12 removed")));
    EXPECT_EQ(failure_of("__device__ int texture[2], surface; __global__ void k(int* y) { *y = texture[surface]; }"),
              "no failure");
}

TEST(CpuKernels, NoSourceEndsTheProcess) {
    const auto failure_after = [](const std::string& text) {
        return failure_of(text + "\n__global__ void k(int*) {}");
    };
    EXPECT_EQ(failure_after("#pragma clang __debug llvm_fatal_error"), "no failure");
    EXPECT_EQ(failure_after(R"(__device__ __attribute__((section(".bss"))) int one = 1;)"), "no failure");
    EXPECT_THAT(failure_after(R"(__device__ void f() { asm("trap;"); } __device__ auto pointer = f;)"),
                HasSubstr("source.cu:1: error: inline PTX"));
    EXPECT_THAT(failure_after("__device__ char huge[1ull << 40];"), HasSubstr("Use a buffer"));
    EXPECT_THAT(failure_after("__global__ void j(int* y) { int a[1 << 30]; *y = a[*y]; }"),
                HasSubstr("a thread may have"));
#ifdef __x86_64__
    // LLVM's back end has no instruction for this, which it treats as fatal.
    EXPECT_THAT(failure_of(R"(__device__ int f() asm("llvm.vscale.i32"); __global__ void k(int* y) { *y = f(); })"),
                HasSubstr("gave up on this source"));
#endif
}

TEST(CpuKernels, AToolkitAmongTheIncludeFoldersIsPassedOver) {
    const std::filesystem::path toolkit =
        std::filesystem::path(::testing::TempDir()) / ("toolkit" + std::to_string(getpid()));
    std::filesystem::create_directories(toolkit);
    std::ofstream(toolkit / "cuda_fp16.h") << "#error This one is full of PTX.\n";
    std::ofstream(toolkit / "cuda_fp16.hpp") << "\n";
    EXPECT_NO_THROW(Device::cpu().compile("#include <cuda_fp16.h>\n__global__ void k(half*) {}",
                                          {.include_folders = {toolkit.string()}}));
    std::filesystem::remove_all(toolkit);
}

TEST(CpuKernels, AFailureNamesItsPlaceAndTheProcessGoesOn) {
    EXPECT_THAT(failure_of("__global__ void k(int* y) { __syncthreads(); assert(blockIdx.x * threadIdx.x != 126); }"),
                HasSubstr("In block (2, 0, 0), thread (63, 0, 0): the assertion"));
    EXPECT_THAT(failure_of("__global__ void k(int* y) { if (threadIdx.x % 2) __syncwarp(); else __syncthreads(); }"),
                HasSubstr("wait for one another for ever"));
    EXPECT_THAT(failure_of("__device__ int f(int* y, int n) { return n == *y ? 0 : f(y, n + 1) / f(y, n + 2); }\n"
                           "__global__ void k(int* y) { *y = f(y, 1); }"),
                HasSubstr("its recursion needs more"));
    EXPECT_THAT(
        failure_of("#include <cooperative_groups.h>\nusing namespace cooperative_groups;\n"
                   "__global__ void k(int* y) { if (threadIdx.x) tiled_partition<64>(this_thread_block()).sync(); }"),
        HasSubstr("all wait together"));
    EXPECT_EQ(failure_of("__global__ void k(int* y) { __syncthreads(); }"), "no failure");
}

}  // namespace
}  // namespace heddle::testing
