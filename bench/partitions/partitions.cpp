// Whether partitions keep work apart, and what switching and tracing cost.
#include <fmt/ranges.h>

#include <atomic>
#include <thread>

#include "support/bench.hpp"
#include "support/peer_library.hpp"

namespace heddle::bench {
namespace {

constexpr const char* source =
#include "embedded/kernels.cu.inc"
    ;

void probe(Suite& suite, const Device& gpu, const Module& module, const std::vector<std::uint32_t>& units, Step step) {
    const std::string work =
        fmt::format("partitions of {}, {} step", fmt::join(units, " + "), step == Step::finest ? "finest" : "usual");
    if (!suite.wants(work)) {
        return;
    }
    std::vector<int> users(1024);
    std::vector<std::uint32_t> granted;
    std::vector<std::uint32_t> counted;
    for (const Partition& partition : gpu.split(units, step)) {
        std::vector<int> seen(users.size());
        module.kernel("probe").launch(Grid(16 * gpu.info().units, 1024).on(partition.create_queue()), seen);
        std::ranges::transform(users, seen, users.begin(), std::plus());
        granted.push_back(partition.units());
        counted.push_back(static_cast<std::uint32_t>(std::ranges::count(seen, 1)));
    }
    const auto shared = std::ranges::count_if(users, [](int count) { return count > 1; });
    suite.check(granted == counted && shared == 0, work);
    Suite::print(fmt::format("{:<48} granted {} | SM ids seen {}, {} shared", work, fmt::join(granted, " + "),
                             fmt::join(counted, " + "), shared));
}

/// From the launch until the wait returns, while a thread keeps `hog` busy with kernels of many waves.
double p99_beside(Suite& suite, const Kernel& busy, const Queue& queue, const Queue* hog) {
    constexpr int blocks = 16;
    constexpr int samples = 500;
    const Buffer<float> out(queue, blocks);
    std::atomic<bool> is_hogging = hog == nullptr;
    const std::jthread hogging([&](const std::stop_token& stop) {
        if (hog != nullptr) {
            const std::uint32_t hog_blocks = 64 * hog->device().info().units;
            const Buffer<float> hogs_out(*hog, hog_blocks);
            for (; !stop.stop_requested(); is_hogging = true) {
                busy.launch(Grid(hog_blocks, 256), hogs_out, 60'000);
                hog->wait();
            }
        }
    });
    while (!is_hogging) {
        std::this_thread::yield();
    }
    std::vector<double> times(samples);
    for (int sample = -20; sample < samples; ++sample) {
        std::this_thread::sleep_for(std::chrono::microseconds(300 + (sample % 7 * 50)));
        times[std::max(0, sample)] = seconds_of([&] {
            busy.launch(Grid(blocks, 1024), out, 12'000);
            queue.wait();
        });
    }
    suite.check(out.download() == std::vector<float>(blocks, 2), "the short kernel");
    std::ranges::sort(times);
    return times[(samples * 99 / 100) - 1];
}

void beside_a_hog(Suite& suite, const Device& gpu, const Module& module) {
    const std::string work = "partition beside a hog, 99th percentile";
    const auto driver = PeerLibrary::driver();
    if (!suite.wants(work) || !driver) {
        return;
    }
    void* urgent = nullptr;
    driver->checked<void*>("cuCtxSetCurrent")(gpu.queue().cuda_handles().context);
    // The driver clamps the priority to its highest.
    driver->checked<void**, unsigned, int>("cuStreamCreateWithPriority")(&urgent, 1, -100);
    driver->checked<void*>("cuCtxSetCurrent")(nullptr);

    const Kernel busy = module.kernel("busy");
    const std::vector<Partition> partitions = gpu.split({16, 0});
    const Queue hog_in_partition = partitions[1].create_queue();
    const Queue plain_hog = gpu.create_queue();
    const double alone = p99_beside(suite, busy, gpu.create_queue(), nullptr);
    const double apart = p99_beside(suite, busy, partitions[0].create_queue(), &hog_in_partition);
    Suite::report(work, apart, "alone on the GPU", alone, Target::time_ratio(1.2));
    Suite::report(work, apart, "plain streams", p99_beside(suite, busy, gpu.create_queue(), &plain_hog));
    Suite::report(work, apart, "a priority stream", p99_beside(suite, busy, gpu.wrap(urgent), &plain_hog));
}

/// Between one camera and six, each in a partition, beside background work.
void switching(Suite& suite, const Device& device, const Module& module) {
    const std::string work = fmt::format("switch of scenario, {}", device.id());
    if (!suite.wants(work)) {
        return;
    }
    const Kernel nothing = module.kernel("nothing");
    const Frame frame = [&](const Queue& queue, std::uint64_t) { nothing.launch(Grid(1, 32).on(queue), nullptr); };
    const Scenarios scenarios(device);
    const std::uint32_t partitions = std::min(7U, device.groups().count);
    std::vector<Share> many(partitions, Share{1});
    many.back() = {0, {"background"}};
    const Queue background = scenarios.add_workload({.name = "background", .run = frame});
    for (std::uint32_t camera = 0; camera < 6; ++camera) {
        scenarios.add_workload({.name = std::to_string(camera), .period_ms = 33, .run = frame});
        many[camera % partitions].workloads.push_back(std::to_string(camera));
    }
    scenarios.add_mapped("one", {{0, {"0", "background"}}});
    scenarios.add_mapped("six", many);
    scenarios.prepare();
    std::vector<double> times;
    for (int turn = 0; turn < 1000; ++turn) {
        const std::string name = turn % 2 == 0 ? "six" : "one";
        times.push_back(seconds_of([&] { scenarios.switch_to(name); }));
        suite.check(background.units() == scenarios.assignment(name, "background").units, work);
        for (const char* workload : {"background", "0", "1", "2", "3", "4", "5"}) {
            scenarios.run_frame(workload);
        }
    }
    std::ranges::sort(times);
    Suite::print(fmt::format("{:<48} median {}, 99th percentile {} | target under 100 us: {}", work,
                             format_seconds(times[499]), format_seconds(times[989]),
                             times[989] < 100e-6 ? "met" : "NOT MET"));
}

void tracing(Suite& suite, const Device& device, const Module& module, bool waits) {
    const std::string work = fmt::format("trace of a launch{}, {}", waits ? " and its wait" : "", device.id());
    if (!suite.wants(work)) {
        return;
    }
    const Queue queue = device;
    const Buffer<int> cell(queue, 1);
    const Kernel nothing = module.kernel("nothing");
    const auto launch = [&] {
        nothing.launch(Grid(1, 32), cell);
        if (waits) {
            queue.wait();
        }
    };
    const Sampling sampling{.samples = 51, .calls = 512};
    Trace trace;
    const auto check = [&] { suite.check(std::cmp_equal(trace.records().size(), sampling.calls), work); };
    const auto times = median_seconds(
        {{.timed = launch, .after = [&] { queue.wait(); }}, {launch, [&] { trace = Trace::start(); }, check}},
        sampling);
    Suite::report(work, times[1], "with no trace", times[0], waits ? Target() : Target::overhead(2e-6));
}

void rows(Suite& suite) {
    tracing(suite, Device::cpu(), Device::cpu().compile(source), false);
    switching(suite, Device::cpu(), Device::cpu().compile(source));
    if (!Suite::has_gpu()) {
        return;
    }
    const Device gpu = Device::gpu();
    const Module module = gpu.compile(source);
    for (const Step step : {Step::usual, Step::finest}) {
        probe(suite, gpu, module, {16, 0}, step);
        probe(suite, gpu, module, {2, 6, 10, 0, 22}, step);
    }
    beside_a_hog(suite, gpu, module);
    switching(suite, gpu, module);
    tracing(suite, gpu, module, false);
    tracing(suite, gpu, module, true);
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
