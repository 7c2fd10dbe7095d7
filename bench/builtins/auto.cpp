// `auto` on host data beside the better of the two devices.
#include <array>
#include <span>

#include "builtins/random.hpp"
#include "support/bench.hpp"
#include "support/fresh_process.hpp"

namespace heddle::bench {
namespace {

constexpr std::array devices{"auto", "cpu", "gpu"};

struct Outcome {
    double seconds = 0;
    double result = 0;
    bool ran_on_gpu = false;
};

struct Work {
    std::string_view job;
    int power;

    std::string name(std::string_view process) const {
        return fmt::format("auto {}, 2^{}, {} process", job, power, process);
    }
};

struct Data {
    std::vector<float> values;
    std::vector<std::uint8_t> labels;
};

Queue queue_for(const std::string& device) {
    return device == "auto" ? Queue() : Device::open(device).queue();
}

Outcome run_once(const Work& work, Data& data, const Queue& queue) {
    const std::size_t count = std::size_t{1} << work.power;
    const auto values = std::span(data.values).first(count);
    if (work.job == "dot") {
        Placement placement;
        const double result = dot(values, values, queue, &placement);
        return {0, result, *placement.device == 'g'};
    }
    const KMeansResult result = kmeans(values, {.k = 5, .labels = std::span(data.labels).first(count)}, queue);
    return {0, result.inertia, *result.placement.device == 'g'};
}

void report(Suite& suite, const std::string& name, const std::array<Outcome, 3>& outcomes) {
    const auto& [automatic, cpu, gpu] = outcomes;
    suite.check(automatic.result == cpu.result && cpu.result == gpu.result, name);
    const bool gpu_wins = gpu.seconds < cpu.seconds;
    Suite::report(fmt::format("{} (took {})", name, automatic.ran_on_gpu ? "gpu" : "cpu"), automatic.seconds,
                  fmt::format("{} {} | {}", gpu_wins ? "cpu" : "gpu",
                              format_seconds(std::max(cpu.seconds, gpu.seconds)), gpu_wins ? "gpu" : "cpu"),
                  std::min(cpu.seconds, gpu.seconds), Target::time_ratio(1.2));
}

void time_fresh(Suite& suite, const Work& work, Data& data) {
    std::array<Outcome, 3> outcomes;
    std::array<std::vector<double>, 3> seconds;
    const int rounds = work.power < 26 ? 21 : 5;
    for (int round = 0; round < rounds; ++round) {
        // Starting the GPU is slow, and far from a close call where the data is small.
        for (std::size_t device = 0; device < (round < (work.power < 26 ? 1 : 3) ? 3 : 2); ++device) {
            outcomes[device] = in_fresh_process([&] {
                std::ranges::fill_n(data.labels.begin(), std::ptrdiff_t{1} << work.power, 0);  // Its own pages.
                Outcome outcome;
                outcome.seconds = seconds_of([&] { outcome = run_once(work, data, queue_for(devices[device])); });
                return outcome;
            });
            seconds[device].push_back(outcomes[device].seconds);
            outcomes[device].seconds = median(seconds[device]);
        }
    }
    report(suite, work.name("fresh"), outcomes);
}

void time_warm(Suite& suite, const Work& work, Data& data) {
    std::array<Outcome, 3> outcomes;
    const std::array queues{queue_for(devices[0]), queue_for(devices[1]), queue_for(devices[2])};
    std::vector<Contender> contenders;
    for (std::size_t device = 0; device < devices.size(); ++device) {
        const auto call = [&, device] { outcomes[device] = run_once(work, data, queues[device]); };
        // Long enough for the threads of the contender before to have gone to sleep, and for this one's to wake.
        const auto settle = [call] {
            for (double spent = 0; spent < 0.01;) {
                spent += seconds_of(call);
            }
        };
        contenders.push_back({.timed = call, .before = settle});
    }
    const int calls = std::clamp((1 << 24) >> work.power, 1, work.job == "dot" ? 256 : 8);
    const auto seconds = median_seconds(contenders, {.samples = work.power < 26 ? 21 : 5, .calls = calls});
    for (std::size_t device = 0; device < devices.size(); ++device) {
        outcomes[device].seconds = seconds[device];
    }
    report(suite, work.name("warm"), outcomes);
}

std::vector<Work> wanted(const Suite& suite, std::string_view process) {
    std::vector<Work> works;
    for (const char* job : {"dot", "k-means"}) {
        for (int power = 10; power <= 28; power += 2) {
            if (const Work work{job, power}; suite.wants(work.name(process))) {
                works.push_back(work);
            }
        }
    }
    return works;
}

void rows(Suite& suite) {
    const std::vector<Work> fresh = wanted(suite, "fresh");
    const std::vector<Work> warm = wanted(suite, "warm");
    if ((fresh.empty() && warm.empty()) ||
        !in_fresh_process([] { return Outcome{0, 0, Suite::has_gpu()}; }).ran_on_gpu) {
        return;
    }
    Data data{random_values(std::uint64_t{1} << 28, 1), std::vector<std::uint8_t>(std::size_t{1} << 28)};
    // As on a user's second run, the kernels are in the disk cache.
    for (const char* job : {"dot", "k-means"}) {
        in_fresh_process([&] { return run_once({job, 10}, data, Device::gpu()); });
    }
    for (const Work& work : fresh) {
        time_fresh(suite, work, data);
    }
    for (const Work& work : warm) {
        time_warm(suite, work, data);
    }
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
