#include "algorithms/kmeans/whole_band.hpp"

#include "algorithms/kmeans/menu.hpp"
#include "algorithms/kmeans/options.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/kmeans/solve.hpp"
#include "algorithms/kmeans/trials.hpp"

namespace heddle::algorithms::kmeans {

std::optional<Clusters> solve_whole_band(core::Queue& queue, const tuning::Task& task, const Cells& cells,
                                         const Options& options, core::Progress& progress) {
    if (!is_cpu(queue)) {
        compile_passes(queue, cells.type());  // Before the copy, which a failure would waste.
        if (cells.values.buffer == nullptr) {
            progress.begin("copying the values to the GPU");
        }
    }
    const ResidentCells resident = ResidentCells::of(queue, cells, validity_of(cells), &progress);
    const Resident labels = options.labels ? Resident::output(queue, *options.labels) : Resident();

    Trials trials(queue, resident, labels, options, progress);
    const Tactic& tactic = choose_tactic(
        task, queue, menu_for(queue, task.largest_size(), options),
        [&](const Tactic& offered) { return workspace_of(queue, offered, task, cells.values.element, options); },
        [&](const Tactic& tried) {
            if (!trials.run(tried)) {
                fail_for_no_data(cells.values.count);
            }
        },
        [&] { return trials.result(); });
    const Traced traced(task, queue, tactic);
    std::optional<Clusters> clusters = solve(queue, tactic, resident, labels, options, progress);
    if (clusters && options.labels) {
        labels.finish_output(queue, *options.labels, &progress);
    }
    if (clusters) {
        clusters->placement.candidate = implementation_of(queue, tactic);
    }
    return clusters;
}

}  // namespace heddle::algorithms::kmeans
