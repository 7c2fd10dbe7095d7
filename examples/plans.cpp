// Makes the same three choices three times: recording a plan, replaying it, and for the least workspace.
#include <algorithm>
#include <array>
#include <cstdio>
#include <heddle/heddle.hpp>
#include <numeric>
#include <random>
#include <vector>

namespace {

using Keys = std::vector<std::uint32_t>;

constexpr const char* source = R"(
    __global__ void halve(unsigned* keys, int n) {
        int first = blockIdx.x * blockDim.x * UNROLL + threadIdx.x;
        for (int step = 0; step < UNROLL; ++step) {
            int i = first + step * blockDim.x;
            if (i < n) keys[i] /= 2;
        }
    })";

void radix_sort(Keys& keys) {
    Keys spare(keys.size());
    for (unsigned shift = 0; shift < 32; shift += 8) {
        std::array<std::size_t, 257> starts{};
        for (const std::uint32_t key : keys) {
            ++starts[((key >> shift) & 255) + 1];
        }
        std::partial_sum(starts.begin(), starts.end(), starts.begin());
        for (const std::uint32_t key : keys) {
            spare[starts[(key >> shift) & 255]++] = key;
        }
        std::ranges::copy(spare, keys.begin());
    }
}

void work(const heddle::Device& device) {
    Keys keys(200'000);
    std::ranges::generate(keys, std::mt19937());

    // A kernel of ours, with nine candidates.
    const auto halve =
        heddle::Tunable::create(device, source,
                                {.kernel = "halve",
                                 .parameters = {{"block", {"64", "128", "256"}}, {"UNROLL", {"1", "2", "4"}}},
                                 .tile = "block * UNROLL"});
    halve.launch(heddle::Grid::cover(keys.size()), keys, keys.size());

    // Code of ours. Heddle puts the keys back after each trial.
    const auto sort = [&](std::size_t way) {
        way == 0 ? radix_sort(keys) : static_cast<void>(std::ranges::sort(keys));
    };
    const heddle::Choice choice =
        heddle::choose({.name = "sort", .size_class = heddle::size_class(keys.size()), .outputs = "uint32"},
                       {{.implementation = "radix", .workspace_bytes = sizeof(std::uint32_t) * keys.size()},
                        {.implementation = "in place"}},
                       {.run = sort, .outputs = {keys}});
    sort(choice.index);

    // A built-in.
    std::printf("  The middle key is %u, and their first zone's centre %.0f.\n", keys[keys.size() / 2],
                heddle::kmeans(keys, {.k = 4}, device).centres.front());
}

void tell(const heddle::Choice& choice) {
    const std::string& tactic = choice.candidate.tactic;
    std::printf("  %s: %s%s%s, with %llu bytes of workspace, after %zu trials\n", choice.point.name.c_str(),
                choice.candidate.implementation.c_str(), tactic.empty() ? "" : " ", tactic.c_str(),
                static_cast<unsigned long long>(choice.candidate.workspace_bytes), choice.trials.size());
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        static_cast<void>(std::fputs("Usage: heddle-plans PLAN.json\n", stderr));
        return 2;
    }
    const heddle::Device device = heddle::Device::best();
    const auto run = [&](const char* title, heddle::SelectorOptions options) {
        std::puts(title);
        options.report = tell;
        heddle::use_selector(heddle::Selector::create(options));
        work(device);
    };
    run("Record", {.plan = argv[1], .plan_mode = heddle::PlanMode::record});
    run("Replay", {.plan = argv[1], .plan_mode = heddle::PlanMode::replay});
    run("Least workspace", {.policy = heddle::Policy::least_workspace});
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
