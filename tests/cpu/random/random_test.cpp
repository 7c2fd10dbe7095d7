// Random kernels must give the same bits on the vector path, on the scalar path and on a GPU.
// HEDDLE_RANDOM_FIRST and HEDDLE_RANDOM_COUNT choose the seeds.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <heddle/heddle.hpp>
#include <set>

#include "dice.hpp"
#include "kernel.hpp"
#include "last_words.hpp"
#include "support/gpu.hpp"

namespace heddle::testing {
namespace {

template <class T>
std::vector<T> noise(std::size_t count) {
    std::vector<T> values(count);
    std::ranges::generate(values, [dice = Dice(count)]() mutable { return static_cast<T>(dice.bits()); });
    return values;
}

struct Results {
    std::vector<std::uint64_t> out;
    std::vector<std::uint64_t> tallies;
    std::vector<float> sums;
};

/// One way to run kernels.
class Way {
public:
    Way(Device device, CompileOptions options) : device_(std::move(device)), options_(std::move(options)) {
        // Otherwise each compiler chooses which products to fuse.
        options_.flags.emplace_back("--fmad=false");
    }

    void compile(const std::string& source) { module_ = device_.compile(source, options_); }

    Kernel compiled(const RandomKernel& kernel) const { return module_.kernel(kernel.name); }

    /// `is_alone` keeps a CPU's launch on the calling thread.
    Results run(const RandomKernel& kernel, bool is_alone) const {
        Results results{noise<std::uint64_t>(kernel.output_words()), noise<std::uint64_t>(RandomKernel::tally_words),
                        std::vector<float>(RandomKernel::sum_count)};
        const Grid grid({kernel.grid[0], kernel.grid[1], kernel.grid[2]},
                        {kernel.block[0], kernel.block[1], kernel.block[2]});
        const Queue queue = is_alone && !device_.is_gpu() ? device_.create_queue(1) : device_.queue();
        compiled(kernel).launch(grid.shared(kernel.shared_bytes).on(queue), input_, results.out, results.tallies,
                                results.sums, kernel.n, kernel.p, 0, kernel.near_wrap);
        return results;
    }

private:
    Device device_;
    CompileOptions options_;
    Buffer<std::uint32_t> input_{device_, noise<std::uint32_t>(RandomKernel::input_words)};
    Module module_;
};

template <class T>
std::string first_difference(const char* name, const std::vector<T>& found, const std::vector<T>& expected) {
    const auto [ours, theirs] = std::ranges::mismatch(found, expected);
    return ours == found.end() ? "" : fmt::format("{}[{}] is {}, not {}. ", name, ours - found.begin(), *ours, *theirs);
}

/// Empty if they agree.
std::string disagreement(const RandomKernel& kernel, const Way& tested, const Way& reference) {
    try {
        const Results expected = reference.run(kernel, true);
        const Results found = tested.run(kernel, false);
        return first_difference("out", found.out, expected.out) +
               first_difference("tallies", found.tallies, expected.tallies) +
               first_difference("sums", found.sums, expected.sums);
    } catch (const Error& error) {
        return error.what();
    }
}

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text == nullptr ? otherwise : std::stoull(text);
}

/// `tested` is the CPU's usual way.
void expect_agreement(Way tested, Way reference, std::uint64_t count) {
    constexpr std::uint64_t kernels_per_module = 10;
    const std::uint64_t first = setting("HEDDLE_RANDOM_FIRST", 0);
    const std::uint64_t end = first + setting("HEDDLE_RANDOM_COUNT", count);
    std::vector<std::string> declined;
    for (std::uint64_t start = first; start < end; start += kernels_per_module) {
        std::vector<RandomKernel> kernels;
        std::string source(random_prelude());
        for (std::uint64_t seed = start; seed < std::min(end, start + kernels_per_module); ++seed) {
            source += kernels.emplace_back(random_kernel(seed)).source;
        }
        {
            const std::string doing = fmt::format("Compiling seeds {} to {}.\n", start, kernels.back().seed);
            SCOPED_TRACE(doing);
            const LastWords last_words(doing);
            ASSERT_NO_THROW(reference.compile(source));
            ASSERT_NO_THROW(tested.compile(source));
        }
        for (const RandomKernel& kernel : kernels) {
            const LastWords last_words(kernel.description());
            const std::string problem = disagreement(kernel, tested, reference);
            EXPECT_TRUE(problem.empty()) << problem << '\n' << kernel.description();
            EXPECT_NE(reference.compiled(kernel).path(), "vector");
            if (const Kernel compiled = tested.compiled(kernel); compiled.path() != "vector") {
                declined.push_back(fmt::format("Seed {}: {}", kernel.seed, compiled.path_reason()));
            }
        }
    }
    // A kernel that the vectoriser declines tests nothing of it.
    fmt::print("{} of {} kernels took the vector path.\n", end - first - declined.size(), end - first);
    EXPECT_LE(declined.size(), 1 + ((end - first) / 20)) << ::testing::PrintToString(declined);
}

TEST(RandomKernels, GiveTheSameOnTheVectorAndScalarPaths) {
    expect_agreement({Device::cpu(), {}}, {Device::cpu(), {.flags = {"--cpu-path=scalar"}}}, 300);
}

// Rare among the seeds: LLVM leaves these a select of a constant whose lanes are all undefined, some as poison.
TEST(RandomKernels, AgreeWhereAConstantHasNoDefinedLane) {
    Way vector(Device::cpu(), {});
    Way scalar(Device::cpu(), {.flags = {"--cpu-path=scalar"}});
    for (const std::uint64_t seed : {1504, 2887, 3015}) {
        const RandomKernel kernel = random_kernel(seed);
        const std::string source = std::string(random_prelude()) + kernel.source;
        vector.compile(source);
        scalar.compile(source);
        EXPECT_EQ(vector.compiled(kernel).path(), "vector");
        EXPECT_EQ(disagreement(kernel, vector, scalar), "") << kernel.description();
    }
}

TEST(RandomKernels, GiveTheSameOnTheCpuAndAGpu) {
    HEDDLE_NEEDS_GPU();
    const CompileOptions options{.defines = {"AGAINST_GPU"}};
    expect_agreement({Device::cpu(), options}, {Device::gpu(), options}, 60);
}

TEST(RandomKernels, AreFixedByTheirSeedAndCoverTheLanguage) {
    std::string all;
    std::set<int> last_warp_sizes;
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        const RandomKernel kernel = random_kernel(seed);
        ASSERT_EQ(kernel.description(), random_kernel(seed).description());
        all += kernel.source;
        last_warp_sizes.insert(kernel.block_threads() % 32);
    }
    EXPECT_GE(last_warp_sizes.size(), 28U);
    for (const char* construct : {"switch", "continue;", "goto", "return;", "+= total", "__syncthreads_count",
                                  "extern __shared__", "__shfl_sync", "__shfl_up_sync", "__shfl_down_sync",
                                  "__shfl_xor_sync(mask", "__all_sync", "atomicMin", "helper(", "put("}) {
        EXPECT_NE(all.find(construct), std::string::npos) << construct;
    }
}

}  // namespace
}  // namespace heddle::testing
