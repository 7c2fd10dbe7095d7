// What a replay costs, and whether it holds on a busy machine.
#include <future>
#include <random>
#include <set>
#include <thread>

#include "support/bench.hpp"
#include "support/fresh_process.hpp"
#include "support/scratch_folder.hpp"

namespace heddle::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* source =
#include "embedded/replay.cu.inc"
    ;

const std::vector<TunableParameter> parameters{{"block", {"64", "128", "256"}}, {"WAYS", {"1", "2", "4", "8"}}};

struct Outcome {
    std::size_t choice;
    std::size_t output_hash;
};

Outcome sum_columns(const std::string& device, const SelectorOptions& options) {
    constexpr int columns = 4096;
    constexpr int rows = 64;
    std::vector<float> x(std::size_t{columns} * rows);
    std::ranges::generate(x, [random = std::mt19937()]() mutable { return static_cast<float>(random()); });
    std::vector<float> sums(columns);
    const Tunable tunable = Tunable::create(
        Device::open(device), source, {.kernel = "column_sums", .parameters = parameters}, Selector::create(options));
    tunable.launch(Grid::cover(columns), x, sums, columns, rows);
    const std::string_view bytes(std::bit_cast<const char*>(sums.data()), sizeof(float) * sums.size());
    return {tunable.choose(Grid::cover(columns), x, sums, columns, rows).index, std::hash<std::string_view>()(bytes)};
}

/// Ten at a time, while a thread spins on each core.
std::vector<Outcome> in_busy_processes(int count, const std::string& device, const SelectorOptions& options) {
    std::vector<std::jthread> spinners(std::thread::hardware_concurrency());
    for (std::jthread& spinner : spinners) {
        spinner = std::jthread([](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
            }
        });
    }
    std::vector<Outcome> outcomes;
    while (std::ssize(outcomes) < count) {
        std::array<std::future<Outcome>, 10> running;
        for (std::future<Outcome>& one : running) {
            one = std::async(std::launch::async,
                             [&] { return in_fresh_process([&] { return sum_columns(device, options); }); });
        }
        std::ranges::transform(running, std::back_inserter(outcomes), &std::future<Outcome>::get);
    }
    return outcomes;
}

void processes(Suite& suite, const std::string& device, const fs::path& plan) {
    const std::string work = fmt::format("replay in 100 processes, {}", device);
    if (!suite.wants(work)) {
        return;
    }
    const Outcome recorded =
        in_fresh_process([&] { return sum_columns(device, {.plan = plan, .plan_mode = PlanMode::record}); });
    const auto replayed = in_busy_processes(100, device, {.plan = plan, .plan_mode = PlanMode::replay});
    const auto choices = std::ranges::count(replayed, recorded.choice, &Outcome::choice);
    const auto outputs = std::ranges::count(replayed, recorded.output_hash, &Outcome::output_hash);
    suite.check(choices == 100 && outputs == 100, work);
    std::set<std::size_t> other_choices;
    std::set<std::size_t> other_outputs;
    for (const Outcome& outcome : in_busy_processes(20, device, {.policy = Policy::fastest})) {
        other_choices.insert(outcome.choice);
        other_outputs.insert(outcome.output_hash);
    }
    Suite::print(fmt::format("{:<48} {} equal choices, {} equal outputs | 20 that tune anew: {} choices, {} outputs",
                             work, choices, outputs, other_choices.size(), other_outputs.size()));
}

void launches(Suite& suite, const std::string& name, const fs::path& plan, int power) {
    const std::string work = fmt::format("replay of a launch, 2^{}, {}", power, name);
    if (!suite.wants(work)) {
        return;
    }
    const int n = 1 << power;
    const Device device = Device::open(name);
    const Queue queue = device;
    const Buffer<float> x(queue, std::vector<float>(n, 1));
    const Buffer<float> y(queue, std::vector<float>(n));
    const TunableOptions options{.kernel = "saxpy", .parameters = {parameters.front()}};
    const Grid cover = Grid::cover(n);
    const Choice choice =
        Tunable::create(device, source, options, Selector::plan_writer(plan)).choose(cover, 1, x, y, n);
    const Tunable replayed = Tunable::create(device, source, options, Selector::plan_reader(plan));
    const Kernel fixed = device.compile(source).kernel("saxpy");
    const Grid fixed_grid = Grid::cover(n, std::stoi(choice.values.front()));

    // A long launch is timed to its end, and a short one until it is queued.
    const bool is_long = power > 16;
    const auto wait = [&] { queue.wait(); };
    const auto contender = [&](const auto& kernel, const Grid& grid) {
        return Contender{.timed =
                             [&, kernel = &kernel, grid] {
                                 kernel->launch(grid, 1, x, y, n);
                                 if (is_long) {
                                     wait();
                                 }
                             },
                         .after = wait};
    };
    const Sampling sampling{.samples = 201, .calls = is_long ? 1 : 200};
    const auto times = median_seconds({contender(replayed, cover), contender(fixed, fixed_grid)}, sampling);
    std::vector<float> result(n);
    y.download(result);
    const auto expected = static_cast<float>(2 * (sampling.samples + sampling.warm_ups) * sampling.calls);
    suite.check(std::ranges::count(result, expected) == n, work);
    Suite::report(work, times[0], "fixed by hand", times[1], Target::overhead(std::max(0.3e-6, 0.01 * times[1])));
}

void rows(Suite& suite) {
    const ScratchFolder folder;
    std::vector<std::string> devices{"cpu"};
    // A child that is forked after this process has used the GPU could not.
    if (in_fresh_process(Suite::has_gpu)) {
        devices.emplace_back("gpu");
    }
    for (const std::string& device : devices) {
        processes(suite, device, folder.path() + "/plan.json");
    }
    for (const std::string& device : devices) {
        for (const int power : {8, 24}) {
            launches(suite, device, folder.path() + "/plan.json", power);
        }
    }
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
