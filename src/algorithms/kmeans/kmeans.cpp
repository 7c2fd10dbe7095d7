#include "algorithms/kmeans/kmeans.hpp"

#include <utility>

#include "algorithms/kmeans/menu.hpp"
#include "algorithms/kmeans/options.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/kmeans/solve.hpp"
#include "algorithms/kmeans/trials.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/notice.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Fitted to an H200 and its host.
tuning::Cost cost_of(const Options& options) {
    if (options.method == HEDDLE_KMEANS_OPTIMAL) {
        return {.cpu_seconds_per_cell = 12e-9, .gpu_seconds_per_cell = 1e-11, .gpu_seconds_per_call = 80e-6};
    }
    return {.cpu_seconds_per_cell = 60e-9, .gpu_seconds_per_cell = 6e-10, .gpu_seconds_per_call = 500e-6};
}

[[noreturn]] void fail_for_no_data(const Cells& cells) {
    if (cells.values.count == 0) {
        core::fail(HEDDLE_ERROR_NO_DATA, "kmeans needs at least one valid cell, but got no cells at all.");
    }
    core::fail(HEDDLE_ERROR_NO_DATA,
               "kmeans needs at least one valid cell, but all {} are no-data, masked or not finite. Check the no-data "
               "value and the mask.",
               cells.values.count);
}

const Tactic& chosen_tactic(const tuning::Task& task, core::Queue& queue, const Cells& cells, const Options& options,
                            Trials& trials) {
    return choose_tactic(
        task, queue, menu_for(queue, task.largest_size(), options),
        [&](const Tactic& tactic) { return workspace_of(queue, tactic, task, cells.values.element, options); },
        [&](const Tactic& tactic) {
            if (!trials.run(tactic)) {
                fail_for_no_data(cells);
            }
        },
        [&] { return trials.result(); });
}

Clusters run_on(core::Queue& queue, const tuning::Task& task, const Cells& cells, const Options& options,
                core::Progress& progress) {
    if (!is_cpu(queue)) {
        compile_passes(queue, cells.type());  // Before the copy, which a failure would waste.
        if (cells.values.buffer == nullptr) {
            progress.begin("copying the values to the GPU");
        }
    }
    const ResidentCells resident = ResidentCells::of(queue, cells, validity_of(cells), &progress);
    const Resident labels = options.labels ? Resident::output(queue, *options.labels) : Resident();

    Trials trials(queue, resident, labels, options, progress);
    const Tactic& tactic = chosen_tactic(task, queue, cells, options, trials);
    const Traced traced(task, queue, tactic);
    std::optional<Clusters> clusters = solve(queue, tactic, resident, labels, options, progress);
    if (!clusters) {
        fail_for_no_data(cells);
    }
    if (options.labels) {
        labels.finish_output(queue, *options.labels, &progress);
    }
    clusters->placement.candidate = implementation_of(queue, tactic);
    return *std::move(clusters);
}

}  // namespace

Clusters kmeans(core::Queue* queue, const Cells& cells, const Options& options, core::Progress& progress) {
    const core::StandardFloatMode float_mode;
    check(cells, "kmeans");
    Options checked = options;
    checked.method = check_options(cells, options);
    if (cells.values.count == 0) {
        fail_for_no_data(cells);
    }

    Clusters clusters;
    const core::Array mask = cells.mask.value_or(core::Array{});
    const core::Array labels = options.labels.value_or(core::Array{});
    const tuning::Task task = task_for(cells, checked);
    TrialProgress trial_progress(progress);
    const auto run = [&](core::Queue& chosen, bool is_trial) {
        clusters = run_on(chosen, task, cells, checked, is_trial ? trial_progress.for_trial() : progress);
        return clusters.placement.candidate;
    };
    // Devices are tried only when every array is on the host.
    const auto result = [&] {
        return bytes_of(clusters) + core::digest({reinterpret_cast<const char*>(labels.host), labels.bytes()});
    };
    const tuning::Placement placement = tuning::run_placed(task, queue, {&cells.values, &mask, &labels},
                                                           cost_of(checked), {std::cref(run), std::cref(result)});
    clusters.placement = placement;
    if (const std::size_t found = clusters.centres.size(); found < options.k) {
        core::notice(
            fmt::format("kmeans was asked for {0} clusters and gives {1}: the cells have only {1} distinct {2}.",
                        options.k, found, found == 1 ? "value" : "values"));
    }
    return clusters;
}

}  // namespace heddle::algorithms::kmeans
