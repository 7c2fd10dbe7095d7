#include "jobs.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <random>
#include <stdexcept>
#include <vector>

#include "runtime/support.hpp"

namespace heddle::testing {
namespace {

using Folder = std::filesystem::path;

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(what);
    }
}

void move_memory(const Device& device, const Folder& /*folder*/) {
    const Queue left = device.create_queue();
    const Queue right = device.create_queue();
    const Buffer<double> cells(left, 100'000);
    cells.fill(0.1);
    cells.view(1, 2).upload(std::array{2.0, 3.0});
    const Event filled = left.record();
    right.after(filled);
    right.record().wait();
    const std::vector<double> back = cells.download();
    require(back[0] == 0.1 && back[2] == 3 && back.back() == 0.1, "A buffer has other contents.");
}

void launch_kernels(const Device& device, const Folder& /*folder*/) {
    const Module module = device.compile(kernel_source(), {.name = "kernels.cu", .defines = {"UNUSED=1"}});
    const Queue queue = device.create_queue();
    const Buffer<float> x(queue, std::array{1.F, 2.F});
    std::array y{10.F, 20.F};
    module.kernel("saxpy").launch(Grid::cover(2).on(queue), 2, x, y, 2);
    module.kernel("saxpy").launch_async(Grid::cover(2).on(queue), 2, x, y, 2);
    queue.wait();
    require(y == std::array{14.F, 28.F}, "saxpy gave another result.");
    module.variable<int>("weights").fill(4);
    std::array out{0};
    module.kernel("weigh").launch(Grid(1, 1), out);
    require(out[0] == 8, "A variable has other contents.");
}

void compile_anew(const Device& device, const Folder& /*folder*/) {
    static std::atomic<unsigned> compiles = std::random_device()();
    const std::string source = "__global__ void k(int* n) { *n = " + std::to_string(++compiles) + "; }";
    const Module module = compile_for(device.is_gpu() ? device.info().architecture : "cpu", source);
    require(module.kernel("k").signature() == "k(int* n)", "A kernel has another signature.");
    require(diagnose().front() == '{', "The diagnosis is no object.");
}

/// Near 0, 100 and 200 in turn.
std::vector<float> three_groups(std::size_t count) {
    std::vector<float> cells(count);
    for (std::size_t index = 0; index < count; ++index) {
        cells[index] = static_cast<float>((index % 3 * 100) + (index / 3 % 2));
    }
    return cells;
}

void reduce_cells(const Device& device, const Folder& /*folder*/) {
    const std::vector<float> cells = three_groups(60'000);
    require(sum(cells, {}, device) == 6'030'000 && heddle::max(cells, {.nodata = 201}, device) == 200,
            "A reduction is wrong.");
    require(dot(cells, cells, device) == 1'006'030'000, "A dot product is wrong.");
}

void zone_one_band(const Device& device, const Folder& /*folder*/) {
    const std::vector<float> cells = three_groups(600);
    for (const KMeansMethod method : {KMeansMethod::optimal, KMeansMethod::lloyd}) {
        KMeansResult zones = kmeans(cells, {.k = 3, .method = method, .return_labels = true}, device);
        require(zones.centres[1] == 100.5 && zones.inertia == 150 && zones.labels[5] == 2, "Zones are wrong.");
        ZoneStatistics statistics(3, 1);
        statistics.add({{{cells, 1}}}, zones.labels);
        require(statistics.table().means[2] == 200.5, "A zone's mean is wrong.");
        simplify(zones.labels, {.width = 3, .smoothing = 1, .least_patch = 601});
        require(std::ranges::count(zones.labels, zones.labels[0]) == 600, "A small patch is left.");
    }
}

void zone_chunks(const Device& device, const Folder& /*folder*/) {
    const std::vector<float> cells = three_groups(240);
    const Stack half{{{cells, 2}}};
    const auto add_all = [&](const Feed& feed) {
        feed.add(half, 0);
        feed.add_summary(run_pass(feed.pass(), half, 120, device));
    };
    const KMeansResult fit = kmeans(Chunks{half, 240, add_all}, {.k = 3}, device);
    std::array<std::int32_t, 120> labels{};
    KMeansResult::from_json(fit.to_json()).predict(half, labels, device);
    require(fit.counts[0] == 80 && labels[0] == 0 && labels[1] == 2 && labels[2] == 1, "Chunks give other zones.");
}

void follow_plans(const Device& device, const Folder& folder) {
    const Folder plan = folder / "plan.json";
    const Selector selector =
        Selector::create({.policy = Policy::least_workspace, .plan = plan, .plan_mode = PlanMode::record});
    const Choice choice =
        choose({.name = "own"}, {{.implementation = "large", .workspace_bytes = 1}, {"small"}}, {}, selector, device);
    require(choice.index == 1 && read_plan(plan).find("small") != std::string::npos, "The plan has another choice.");
    merge_plans({plan}, folder / "merged.json");
    require(diff_plans(plan, folder / "merged.json").front() == '[', "The difference is no list.");
}

void tune_kernel(const Device& device, const Folder& /*folder*/) {
    const Selector selector = Selector::create({.policy = Policy::fastest, .plan = ""});
    std::array y{10.F, 20.F};
    Tunable::create(device, kernel_source(), {.kernel = "saxpy", .parameters = {{"block", {"32", "64"}}}}, selector)
        .launch(Grid::cover(2), 2, std::array{1.F, 2.F}, y, 2);
    require(y == std::array{12.F, 24.F}, "A tuned saxpy gave another result.");
}

void run_scenarios(const Device& device, const Folder& /*folder*/) {
    require(device.split({1}).front().create_queue().units() > 0, "A partition is empty.");
    const Scenarios scenarios(device);
    scenarios.add_workload({.name = "camera", .period_ms = 60'000, .run = [](const Queue&, std::uint64_t) {}});
    scenarios.add_mapped("small", {{1, {"camera"}}});
    scenarios.add_mapped("whole", {{0, {"camera"}}});
    scenarios.prepare();
    scenarios.start();
    scenarios.switch_to("whole");
    scenarios.stop();
    require(scenarios.run_frame("camera") && scenarios.latency("camera").frames > 0, "A frame was lost.");
}

void watch(const Device& device, const Folder& folder) {
    const Trace trace = Trace::start();
    const Buffer<int> cells(device, 1000);
    cells.fill(1);
    trace.write(folder / "trace.json");
    require(trace.records().size() + trace.dropped() > 0, "The trace is empty.");
    require(Monitor(Device::cpu()).sample().source != nullptr, "A load has no source.");
}

constexpr auto all_jobs = std::to_array<Job>({
    {"memory", move_memory},
    {"kernels", launch_kernels},
    {.name = "compiling", .run = compile_anew, .is_slow = true},
    {.name = "reductions", .run = reduce_cells, .needs_real_kernels = true},
    {.name = "band", .run = zone_one_band, .needs_real_kernels = true},
    {.name = "chunks", .run = zone_chunks, .needs_real_kernels = true, .is_slow = true},
    {.name = "plans", .run = follow_plans, .is_slow = true},
    {.name = "tuning", .run = tune_kernel, .is_slow = true},
    {"scenarios", run_scenarios},
    {"trace", watch},
});

}  // namespace

std::span<const Job> jobs() {
    return all_jobs;
}

}  // namespace heddle::testing
