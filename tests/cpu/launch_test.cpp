// How the CPU runs a launch: its arrays, its threads' turns, and its workers' memory.
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <thread>

#include "cpu/kernels.hpp"

namespace heddle::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;

const CompileOptions scalar{.flags = {"--cpu-path=scalar"}};

TEST(CpuLaunch, UsesAlignedHostArraysInPlaceAndCopiesTheRest) {
    const std::string source = R"(__global__ void k(const float* in, float* out, unsigned long long* seen) {
        *(float4*)out = *(const float4*)in;
        seen[0] = (size_t)in;
        seen[1] = (size_t)out;
    })";
    const auto address = [](std::span<float> floats) { return std::bit_cast<std::uint64_t>(floats.data()); };
    for (const bool check : {false, true}) {
        const Kernel kernel = Device::cpu().compile(source, {.check = check}).kernel("k");
        for (const std::size_t shift : {0U, 1U}) {
            alignas(16) std::array<float, 12> both{1, 2, 3, 4};
            const auto in = std::span(both).first(4);
            const auto out = std::span(both).subspan(4 + shift, 4);
            std::array<std::uint64_t, 2> seen{};
            kernel.launch(Grid(1, 1), in, out, seen);
            EXPECT_THAT(out, ElementsAre(1, 2, 3, 4));
            EXPECT_EQ(seen[0] == address(in), !check);
            EXPECT_EQ(seen[1] == address(out), !check && shift == 0);
        }
    }
}

TEST(CpuLaunch, AnArrayNeedsNoMoreAlignmentThanOnAGpu) {
    const Kernel kernel = Device::cpu()
                              .compile(R"(
        struct alignas(64) Line { float at[16]; };
        __device__ __noinline__ void twice(Line& line) { for (float& x : line.at) x *= 2; }
        __global__ void k(float* data) { Line* lines = (Line*)data; twice(lines[0]); lines[1] = lines[0]; })")
                              .kernel("k");
    alignas(64) std::array<float, 36> data{};
    data.fill(1);
    kernel.launch(Grid(1, 1), std::span(data).last(32));
    EXPECT_THAT(std::span(data).last(32), Each(2));
}

TEST(CpuLaunch, PreparingChecksAndRunsNothing) {
    const Kernel kernel = Device::cpu().compile("__global__ void k(int* out) { *out = 1; }").kernel("k");
    std::array<int, 1> out{};
    kernel.launch_values(Grid(1, 1), std::array{to_value(out)}, HEDDLE_LAUNCH_PREPARE);
    EXPECT_EQ(out[0], 0);
    EXPECT_THROW(kernel.launch_values(Grid(1, 2000), std::array{to_value(out)}, HEDDLE_LAUNCH_PREPARE), Error);
}

TEST(CpuLaunch, SaysWhichPathAKernelTakes) {
    const Module module = compile_for("cpu", "__global__ void k() {}", scalar);
    EXPECT_EQ(module.kernel("k").path(), "scalar");
    EXPECT_NE(module.kernel("k").path_reason(), "");
}

TEST(CpuLaunch, AThreadThatSpinsOnAnAtomicGivesWay) {
    const std::string source = R"(
        __global__ void relay(int* turn, int* order) {
            const int own = blockDim.x - 1 - threadIdx.x;
            while (atomicAdd(turn, 0) != own) {}
            order[own] = threadIdx.x;
            __threadfence();
            atomicAdd(turn, 1);
        }
        __global__ void lock(int* held, int* total) {
            if (threadIdx.x == blockDim.x - 1) atomicExch(held, 0);
            while (atomicCAS(held, 0, 1) != 0) {}
            *total += 1;
            __threadfence();
            atomicExch(held, 0);
        }
        __global__ void fence(int* flag, int* total) {
            if (threadIdx.x == blockDim.x - 1) *flag = 1;
            while (*flag == 0) __threadfence();
            atomicAdd(total, 1);
        })";
    for (const CompileOptions& options : {CompileOptions{}, scalar, CompileOptions{.check = true}}) {
        const Module module = Device::cpu().compile(source, options);
        std::array<int, 1> turn{};
        std::vector<int> order(70);
        module.kernel("relay").launch(Grid(1, 70), turn, order);
        EXPECT_THAT(std::span(order).first(3), ElementsAre(69, 68, 67));
        std::array<int, 1> held{1};
        std::array<int, 1> total{};
        module.kernel("lock").launch(Grid(1, 70), held, total);
        module.kernel("fence").launch(Grid(1, 70), held, total);
        EXPECT_EQ(total[0], 140);
    }
}

/// Needs a stack for each thread.
bool reverses() {
    static const auto* const kernel = new Kernel(Device::cpu()
                                                     .compile(R"(__global__ void k(int* out) {
        __shared__ int held[64];
        held[threadIdx.x] = threadIdx.x;
        __syncthreads();
        out[threadIdx.x] = held[63 - threadIdx.x];
    })",
                                                              scalar)
                                                     .kernel("k"));
    std::vector<int> out(64);
    kernel->launch(Grid(1, 64), out);
    return out.front() == 63 && out.back() == 0;
}

TEST(CpuLaunch, WorksInAForkedChildAndWhileItExits) {
    ASSERT_TRUE(reverses());
    const pid_t child = fork();
    if (child == 0) {
        std::atexit([] { _exit(reverses() ? 0 : 1); });
        reverses() ? std::exit(2) : _exit(3);
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

TEST(CpuLaunch, AFaultOnAnyWorkerReachesTheProgramsHandler) {
    // The first block waits, so that another worker takes the second.
    const Kernel kernel = Device::cpu()
                              .compile(R"(__global__ void k(volatile int* go, int* nowhere) {
                                  if (blockIdx.x == 0) while (*go == 0) {}
                                  *nowhere = 1;
                              })")
                              .kernel("k");
    const pid_t child = fork();
    if (child == 0) {
        std::signal(SIGSEGV, [](int) { _exit(7); });
        std::array<int, 1> go{Device::cpu().queue().units() == 1 ? 1 : 0};
        kernel.launch(Grid(2, 1), go, nullptr);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) == 7) << status;
}

TEST(CpuLaunch, WorksWhileAThreadEnds) {
    struct Last {
        bool& result;
        ~Last() { result = reverses(); }
    };
    bool while_ending = false;
    std::thread([&] {
        thread_local const Last last{while_ending};
        EXPECT_TRUE(reverses());
    }).join();
    EXPECT_TRUE(while_ending);
}

}  // namespace
}  // namespace heddle::testing
