#include "algorithms/reductions/reductions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/reductions/kernels.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"

namespace heddle::algorithms::reductions {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The CPU must read host data to send it, so it may as well reduce it: no cost is low enough to tip that.
constexpr tuning::Cost stays_on_the_host{};

/// Processors differ in which NaN they give.
double with_one_nan(double value) {
    return std::isnan(value) ? not_a_number : value;
}

const char* name_of(heddle_reduction reduction) {
    switch (reduction) {
        case HEDDLE_REDUCE_SUM: return "sum";
        case HEDDLE_REDUCE_MIN: return "min";
        case HEDDLE_REDUCE_MAX: return "max";
        case HEDDLE_REDUCE_COUNT: return "count";
        default:
            core::fail(HEDDLE_ERROR_ARGUMENT, "A reduction must be one of the HEDDLE_REDUCE_* values, but is {}.",
                       reduction);
    }
}

double result_of(heddle_reduction reduction, const Summary& summary, const Cells& cells) {
    if (reduction == HEDDLE_REDUCE_SUM) {
        return with_one_nan(summary.sum);
    }
    if (reduction == HEDDLE_REDUCE_COUNT) {
        return static_cast<double>(summary.count);
    }
    if (summary.count == 0) {
        core::fail(HEDDLE_ERROR_NO_DATA,
                   "{} needs a valid cell, but none of the {} is. Check the no-data and the mask.", name_of(reduction),
                   cells.values.count);
    }
    const double least = value_of(cells.type(), summary.min_key);
    const double greatest = value_of(cells.type(), summary.max_key);
    if (std::isnan(least) || std::isnan(greatest)) {
        return not_a_number;
    }
    return reduction == HEDDLE_REDUCE_MIN ? least : greatest;
}

std::string bytes_of(double sum) {
    std::string bytes;
    append_bytes<double>(bytes, std::array{with_one_nan(sum)});
    return bytes;
}

std::string bytes_of(const Summary& summary) {
    std::string bytes = bytes_of(summary.sum);
    // With no valid cell, the keys are whatever a device starts from.
    if (summary.count != 0) {
        append_bytes<std::uint64_t>(bytes, std::array{summary.count, summary.min_key, summary.max_key});
    }
    return bytes;
}

/// Sets `total` to run(tactic, count of cells) for the chosen tactic, and names its implementation.
template <class Part, class Run>
const char* run_chosen(const tuning::Task& task, const core::Queue& queue, Part& total, const Run& run) {
    // Far more than the caches hold, so a trial on more cells would tell the same.
    constexpr std::uint64_t most_trial_cells_per_unit = std::uint64_t{1} << 25;
    const Tactic& chosen = choose_tactic(
        task, queue, menu_for(queue, task.largest_size(), std::is_same_v<Part, double>),
        [&](const Tactic& tactic) { return workspace_of(queue, tactic, task.largest_size(), sizeof(Part)); },
        [&](const Tactic& tactic) {
            total = run(tactic, std::min(task.problem_size, most_trial_cells_per_unit * queue.units()));
        },
        [&] { return bytes_of(total); });
    const Traced traced(task, queue, chosen);
    total = run(chosen, task.problem_size);
    return implementation_of(queue, chosen);
}

}  // namespace

Result dot(core::Queue* queue, const core::Array& x, const core::Array& y) {
    const core::StandardFloatMode float_mode;
    const heddle_type type = x.element.type;
    if (x.element != y.element || (type != HEDDLE_TYPE_FLOAT32 && type != HEDDLE_TYPE_FLOAT64)) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "dot takes two float32 or two float64 arrays, but got {} and {}. Convert them first.",
                   x.element.name(), y.element.name());
    }
    if (x.count != y.count) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "dot takes two arrays of one length, but got {} and {} elements.", x.count,
                   y.count);
    }
    check_aligned(x, "dot", "x");
    check_aligned(y, "dot", "y");

    double sum = 0;
    const tuning::Task task{"dot", x.count, {type, type}, {HEDDLE_TYPE_FLOAT64}};
    const auto run = [&](core::Queue& chosen, bool /*is_trial*/) {
        DotOperands operands{Resident::input(chosen, x), Resident::input(chosen, y), type, x.count};
        return run_chosen(task, chosen, sum, [&](const Tactic& tactic, std::uint64_t count) {
            operands.count = count;
            return is_cpu(chosen) ? dot_on_cpu(chosen, tactic, operands) : dot_on_gpu(chosen, tactic, operands);
        });
    };
    const auto result = [&] { return bytes_of(sum); };
    const tuning::Placement placement =
        tuning::run_placed(task, queue, std::array{&x, &y}, stays_on_the_host, {std::cref(run), std::cref(result)});
    return {with_one_nan(sum), placement};
}

Result reduce(core::Queue* queue, heddle_reduction reduction, const Cells& cells) {
    const core::StandardFloatMode float_mode;
    const char* name = name_of(reduction);
    check(cells, name);
    const Validity validity = cells.nodata || cells.mask ? validity_of(cells) : every_cell;

    Summary summary;
    const tuning::Task task{name, cells.values.count, cells.types(), {HEDDLE_TYPE_FLOAT64}};
    const auto run = [&](core::Queue& chosen, bool /*is_trial*/) {
        ResidentCells resident = ResidentCells::of(chosen, cells, validity);
        return run_chosen(task, chosen, summary, [&](const Tactic& tactic, std::uint64_t count) {
            resident.count = count;
            return is_cpu(chosen) ? summarise_on_cpu(chosen, tactic, resident)
                                  : summarise_on_gpu(chosen, tactic, resident);
        });
    };
    const auto result = [&] { return bytes_of(summary); };
    const core::Array mask = cells.mask.value_or(core::Array{});
    const tuning::Placement placement = tuning::run_placed(task, queue, std::array{&cells.values, &mask},
                                                           stays_on_the_host, {std::cref(run), std::cref(result)});
    return {result_of(reduction, summary, cells), placement};
}

}  // namespace heddle::algorithms::reductions
