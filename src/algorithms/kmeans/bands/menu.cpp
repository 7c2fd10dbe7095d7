#include "algorithms/kmeans/bands/menu.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/bands/gpu/shapes.cuh"
#include "algorithms/kmeans/trials.hpp"

namespace heddle::algorithms::kmeans::bands {
namespace {

constexpr auto on_cpu = std::to_array<Tactic>({
    {.name = "bounds=on", .uses_bounds = true},
    {.name = "bounds=off"},
    {.name = "bounds=on", .uses_bounds = true, .narrower_by = 1},
    {.name = "bounds=on", .uses_bounds = true, .narrower_by = 2},
});

/// Those that a shape or a GPU may rule out are at the ends.
constexpr auto on_gpu = std::to_array<Tactic>({
    {.name = "fused cells=16384", .labeller = Labeller::fused, .cells_per_block = 16384},
    {.name = "fused cells=4096", .labeller = Labeller::fused, .cells_per_block = 4096},
    {.name = "plain"},
    {.name = "tensor", .labeller = Labeller::tensor},
});

bool can_fuse(std::uint32_t bands, std::uint32_t k) {
    return bands <= most_fused_bands && k <= most_fused_centres;
}

/// The kernel needs the instructions of sm_80. The CPU's compiler gets a slow imitation, for tests.
bool has_tensor_kernel(const core::Queue& queue) {
    const std::string& architecture = queue.device().info().architecture;
    return !architecture.starts_with("sm_") || std::stoi(architecture.substr(3)) >= 80;
}

Menu<Tactic> menu_for(const core::Queue& queue, const Pass& pass) {
    if (is_cpu(queue)) {
        return {on_cpu};
    }
    const auto usable = std::span(on_gpu).first(has_tensor_kernel(queue) ? 4 : 3);
    if (can_fuse(pass.form.bands, pass.most_centres)) {
        return {usable};
    }
    return {usable.subspan(2), usable.size() - 3};
}

/// Enough for bounds to begin to pay.
constexpr std::uint32_t trial_iterations = 8;

std::vector<double> try_tactic(core::Queue& queue, const Tactic& tactic, Chunk chunk, Pass pass,
                               core::Progress& progress) {
    const double work_per_unit = is_cpu(queue) ? 0x1p27 : 0x1p30;
    const double enough = work_per_unit * queue.units() / static_cast<double>(pass.centres.size() + 512);
    chunk.count = std::min(chunk.count, static_cast<std::uint32_t>(std::clamp(enough, 1024.0, 0x1p26)));
    const std::unique_ptr<Worker> worker = rows_worker(queue, tactic);
    for (std::uint32_t iteration = 0; iteration < trial_iterations; ++iteration) {
        worker->begin(pass, true);
        worker->add(chunk, progress);
        std::ranges::transform(worker->finish_as_means(pass), pass.centres, pass.centres.begin(),
                               [](double mean, double centre) { return std::isnan(mean) ? centre : mean; });
    }
    return std::move(pass.centres);
}

}  // namespace

tuning::Task task_for(const Form& form, std::uint64_t cells, std::uint32_t k) {
    constexpr std::array names{std::array{"kmeans bands=1..16 k=1..32", "kmeans bands=1..16 k=33..65536"},
                               std::array{"kmeans bands=17..4096 k=1..32", "kmeans bands=17..4096 k=33..65536"}};
    return {.name = names.at(can_fuse(form.bands, 1) ? 0 : 1).at(can_fuse(1, k) ? 0 : 1),
            .problem_size = cells,
            .inputs = {form.type, form.is_weighted ? heddle_type{HEDDLE_TYPE_FLOAT64} : heddle_type{}},
            .outputs = {HEDDLE_TYPE_FLOAT64}};
}

// Rough figures, from an H200 and its host. The placement counts the copy of one value for each cell, so the rest of
// the row's is added here.
tuning::Cost cost_of(const Form& form, std::uint32_t k, double passes) {
    const double on_one_thread = passes * (3e-9 + (form.bands * (0.5e-9 + (k * 0.015e-9))));
    const double copying = static_cast<double>((form.bands - 1) * core::type_size(form.type)) / 35e9;
    return {.cpu_seconds_per_cell = on_one_thread,
            .gpu_seconds_per_cell = (on_one_thread / 400) + copying,
            .gpu_seconds_per_call = passes * 60e-6};
}

const Tactic& default_tactic(const core::Queue& queue, const Pass& pass) {
    const Menu<Tactic> menu = menu_for(queue, pass);
    return menu.tactics[menu.default_row];
}

const Tactic& chosen_tactic(const Data& data, const Pass& start, core::Progress& progress) {
    core::Queue& queue = data.queue();
    if (data.example() == nullptr) {
        return default_tactic(queue, start);
    }
    const tuning::Task task = task_for(start.form, start.cell_count, start.most_centres);
    const auto workspace = [&](const Tactic& tactic) {
        const bool has_labels = !is_cpu(queue) && tactic.labeller != Labeller::fused;
        const std::uint64_t for_labels = has_labels ? (tactic.labeller == Labeller::tensor ? 12 : 4) : 0;
        return task.largest_size() * (tactic.uses_bounds ? 8 : for_labels);
    };
    TrialProgress trial_progress(progress);
    std::vector<double> centres;
    return choose_tactic(
        task, queue, menu_for(queue, start), workspace,
        [&](const Tactic& tactic) {
            centres = try_tactic(queue, tactic, *data.example(), start, trial_progress.for_trial());
        },
        [&] {
            std::string bytes;
            append_bytes<double>(bytes, centres);
            return bytes;
        });
}

}  // namespace heddle::algorithms::kmeans::bands
