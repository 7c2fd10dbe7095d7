#include "algorithms/kmeans/menu.hpp"

#include <algorithm>
#include <array>

#include "algorithms/kmeans/boundaries.hpp"
#include "algorithms/kmeans/layout.hpp"
#include "algorithms/kmeans/lloyd.hpp"
#include "algorithms/kmeans/optimal/optimal.hpp"

namespace heddle::algorithms::kmeans {
namespace {

constexpr auto optimal_on_cpu = std::to_array<Tactic>({
    {.name = "copies=some task=32768"},
    {.name = "copies=some task=4096", .task_cells = 4096},
    {.name = "copies=none task=32768", .copies = Copies::none},
    {.name = "copies=none threads=1", .copies = Copies::none, .most_threads = 1},
    {.name = "copies=some task=32768", .narrower_by = 1},
    {.name = "copies=some task=32768", .narrower_by = 2},
});

constexpr auto lloyd_on_cpu = std::to_array<Tactic>({
    {.name = "copies=early bins=1x", .copies = Copies::early},
    {.name = "copies=late bins=1x", .copies = Copies::late},
    {.name = "copies=some bins=1x"},
    {.name = "copies=none bins=1x", .copies = Copies::none},
    {.name = "copies=early bins=4x", .copies = Copies::early, .fineness = 4},
    {.name = "copies=late bins=1x", .copies = Copies::late, .narrower_by = 1},
    {.name = "copies=late bins=1x", .copies = Copies::late, .narrower_by = 2},
});

constexpr auto optimal_on_gpu = std::to_array<Tactic>({
    {.name = "copies=some blocks=1 cache=2048"},
    {.name = "copies=some blocks=2 cache=2048", .tally_blocks_per_unit = 2},
    {.name = "copies=some blocks=4 cache=2048", .tally_blocks_per_unit = 4},
    {.name = "copies=some blocks=1 cache=4096", .most_cached_bins = 4096},
    {.name = "copies=none blocks=1 cache=2048", .copies = Copies::none},
});

constexpr auto lloyd_on_gpu = std::to_array<Tactic>({
    {.name = "copies=some bins=1x blocks=1"},
    {.name = "copies=some bins=1x blocks=2", .tally_blocks_per_unit = 2},
    {.name = "copies=some bins=4x blocks=1", .fineness = 4},
    {.name = "copies=none bins=1x blocks=1", .copies = Copies::none},
});

/// The tables and the search on the host grow with k, so the best tactic does not hold for every k.
struct ClassOfK {
    std::uint32_t largest;
    const char* optimal;
    const char* lloyd;
};

constexpr auto classes_of_k = std::to_array<ClassOfK>({
    {8, "kmeans optimal k=1..8", "kmeans lloyd k=1..8"},
    {32, "kmeans optimal k=9..32", "kmeans lloyd k=9..32"},
    {255, "kmeans optimal k=33..255", "kmeans lloyd k=33..255"},
});

const ClassOfK& class_of(std::uint32_t k) {
    return *std::ranges::lower_bound(classes_of_k, k, {}, &ClassOfK::largest);
}

}  // namespace

tuning::Task task_for(const Cells& cells, std::uint64_t count, const Options& options) {
    const ClassOfK& names = class_of(options.k);
    return {.name = options.method == HEDDLE_KMEANS_OPTIMAL ? names.optimal : names.lloyd,
            .problem_size = count,
            .inputs = cells.types(),
            .outputs = {HEDDLE_TYPE_FLOAT64, options.labels ? options.labels->element.type : heddle_type{}}};
}

Menu<Tactic> menu_for(const core::Queue& queue, std::uint64_t cells, const Options& options) {
    if (options.method == HEDDLE_KMEANS_OPTIMAL) {
        // With few tasks for each thread, the last leave most threads idle.
        const std::uint64_t tasks = cells / optimal_on_cpu.front().task_cells;
        const bool needs_smaller_tasks = queue.units() > 1 && tasks > 1 && tasks <= 8 * std::uint64_t{queue.units()};
        return is_cpu(queue) ? Menu<Tactic>{optimal_on_cpu, needs_smaller_tasks ? 1U : 0U}
                             : Menu<Tactic>{optimal_on_gpu};
    }
    if (!is_cpu(queue)) {
        return {lloyd_on_gpu};
    }
    // Many centres take many iterations, which nearly always repay a copy of all the cells.
    const Copies copies = options.k > classes_of_k.front().largest ? Copies::early : Copies::late;
    return {lloyd_on_cpu,
            static_cast<std::size_t>(std::ranges::find(lloyd_on_cpu, copies, &Tactic::copies) - lloyd_on_cpu.begin())};
}

std::uint32_t first_bins(const core::Queue& queue, const Tactic& tactic, heddle_kmeans_method method, std::uint32_t k) {
    return method == HEDDLE_KMEANS_OPTIMAL ? bins_for_optimum(k) : bins_for_lloyd(queue, k) * tactic.fineness;
}

std::uint64_t workspace_of(const core::Queue& queue, const Tactic& tactic, const tuning::Task& task,
                           const core::Element& element, const Options& options) {
    const std::uint32_t k = class_of(options.k).largest;
    const std::uint64_t cells = task.largest_size();
    const std::uint64_t bins = std::max(most_bins_in_layout(first_bins(queue, tactic, options.method, k), element.type),
                                        options.method == HEDDLE_KMEANS_LLOYD ? most_bins_in_split(k) : 0);
    const std::uint64_t tables = is_cpu(queue) ? table_bytes_on_cpu(queue, tactic, cells, bins) : bins * sizeof(Tally);
    return tables + (most_cells_copied(queue, tactic.copies, cells) * element.size);
}

}  // namespace heddle::algorithms::kmeans
