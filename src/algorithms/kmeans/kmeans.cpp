#include "algorithms/kmeans/kmeans.hpp"

#include <utility>

#include "algorithms/kmeans/bands/fit.hpp"
#include "algorithms/kmeans/bands/menu.hpp"
#include "algorithms/kmeans/chunks/one_band.hpp"
#include "algorithms/kmeans/chunks/trim.hpp"
#include "algorithms/kmeans/menu.hpp"
#include "algorithms/kmeans/options.hpp"
#include "algorithms/kmeans/single_pass.hpp"
#include "algorithms/kmeans/trials.hpp"
#include "algorithms/kmeans/whole_band.hpp"
#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/notice.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Fitted to an H200 and its host.
tuning::Cost cost_of(const Source& source, const Options& options) {
    if (!options.is_plain_band) {
        constexpr double usual_iterations = 30;
        const double passes = std::min<double>(usual_iterations, options.most_iterations()) + 4;
        return bands::cost_of(Form::rows_of(source.stack), options.k, passes * std::max(options.restarts, 1U));
    }
    if (options.method == HEDDLE_KMEANS_OPTIMAL) {
        return {.cpu_seconds_per_cell = 12e-9, .gpu_seconds_per_cell = 1e-11, .gpu_seconds_per_call = 80e-6};
    }
    return {.cpu_seconds_per_cell = 60e-9, .gpu_seconds_per_cell = 6e-10, .gpu_seconds_per_call = 500e-6};
}

std::optional<Clusters> fit_in_chunks(core::Queue& queue, const Source& source, const Options& options,
                                      core::Progress& progress) {
    const std::uint64_t budget = memory_budget(queue, options.memory_bytes);
    Form form = options.is_plain_band ? Form::cells_of(source.stack) : Form::rows_of(source.stack);
    Limits limits;
    if (options.trim != 0) {
        progress.begin("finding the medians");
        Data untrimmed(queue, source, Form::rows_of(source.stack), budget, progress);
        limits = trimming_limits(untrimmed, options.trim);
        limits.apply_to(form, source.stack.layers.front());
    }
    Data data(queue, source, std::move(form), budget, progress);
    std::optional<Clusters> clusters =
        options.is_plain_band ? solve_in_chunks(data, options, progress) : bands::fit(data, options, progress);
    if (!clusters && limits.valid != 0) {
        core::fail(HEDDLE_ERROR_NO_DATA,
                   "kmeans needs at least one cell, but a trim of {} leaves out all {}. Raise it.", options.trim,
                   limits.valid);
    }
    if (clusters && options.trim != 0) {
        clusters->trimmed = limits.valid - clusters->valid;
    }
    if (clusters && options.labels) {
        progress.begin("labelling the cells");
        if (options.is_plain_band || options.trim != 0) {
            Data rows(queue, source, Form::rows_of(source.stack), budget, progress, true);
            label(rows, *clusters, *options.labels);
        } else {
            label(data, *clusters, *options.labels);
        }
    }
    return clusters;
}

std::optional<Clusters> fit_on(core::Queue& queue, const tuning::Task& task, const Source& source,
                               const Options& options, core::Progress& progress) {
    const Cells& cells = source.stack.layers.front().cells;
    const bool is_there = is_cpu(queue) || cells.values.buffer != nullptr;
    const std::uint64_t copied = cells.values.bytes() + (options.labels ? options.labels->bytes() : 0);
    if (options.is_plain_band && !source.add_all && options.trim == 0 &&
        (is_there || copied <= memory_budget(queue, options.memory_bytes))) {
        try {
            return solve_whole_band(queue, task, cells, options, progress);
        } catch (const core::Error& error) {
            if (is_there || error.status() != HEDDLE_ERROR_OUT_OF_MEMORY) {
                throw;
            }
        }
    }
    return fit_in_chunks(queue, source, options, progress);
}

}  // namespace

Clusters kmeans(core::Queue* queue, const Source& source, const Options& options, core::Progress& progress) {
    const core::StandardFloatMode float_mode;
    check(source.stack, "kmeans");
    const Options checked = check_options(source, options);
    if (source.cell_count == 0) {
        fail_for_no_data(0);
    }

    Clusters clusters;
    const core::Array labels = options.labels.value_or(core::Array{});
    const tuning::Task task = checked.is_plain_band
                                  ? task_for(source.stack.layers.front().cells, source.cell_count, checked)
                                  : bands::task_for(Form::rows_of(source.stack), source.cell_count, checked.k);
    TrialProgress trial_progress(progress);
    const auto run = [&](core::Queue& chosen, bool is_trial) {
        auto found = fit_on(chosen, task, source, checked, is_trial ? trial_progress.for_trial() : progress);
        if (!found) {
            fail_for_no_data(source.cell_count);
        }
        clusters = *std::move(found);
        return clusters.placement.candidate;
    };
    // Devices are tried only when every array is on the host.
    const auto result = [&] {
        return bytes_of(clusters) + core::digest({reinterpret_cast<const char*>(labels.host), labels.bytes()});
    };
    std::vector<const core::Array*> arrays = source.stack.arrays();
    arrays.push_back(&labels);
    const tuning::Placement placement =
        tuning::run_placed(task, queue, arrays, cost_of(source, checked), {std::cref(run), std::cref(result)});
    clusters.placement = placement;
    clusters.band_names = options.band_names;
    clusters.band_names.resize(clusters.bands);
    if (const std::size_t found = clusters.count(); found < options.k) {
        core::notice(
            fmt::format("kmeans was asked for {0} clusters and gives {1}: the cells have only {1} distinct {2}.",
                        options.k, found, found == 1 ? "value" : "values"));
    }
    return clusters;
}

}  // namespace heddle::algorithms::kmeans
