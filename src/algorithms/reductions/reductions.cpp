#include "algorithms/reductions/reductions.hpp"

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
    const tuning::Task task{"dot", x.count};
    const auto job = [&](core::Queue& chosen) {
        const DotOperands operands{Resident::input(chosen, x), Resident::input(chosen, y), type, x.count};
        return run_chosen(task, chosen, [&](cpu::SimdLevel level) {
            sum = is_cpu(chosen) ? dot_on_cpu(chosen, level, operands) : dot_on_gpu(chosen, operands);
        });
    };
    const tuning::Placement placement = tuning::run_placed(task, queue, {&x, &y}, stays_on_the_host, std::cref(job));
    return {with_one_nan(sum), placement};
}

Result reduce(core::Queue* queue, heddle_reduction reduction, const Cells& cells) {
    const core::StandardFloatMode float_mode;
    const char* name = name_of(reduction);
    check(cells, name);
    const Validity validity = cells.nodata || cells.mask ? validity_of(cells) : every_cell;

    Summary summary;
    const tuning::Task task{name, cells.values.count};
    const auto job = [&](core::Queue& chosen) {
        const ResidentCells resident = ResidentCells::of(chosen, cells, validity);
        return run_chosen(task, chosen, [&](cpu::SimdLevel level) {
            summary = is_cpu(chosen) ? summarise_on_cpu(chosen, level, resident) : summarise_on_gpu(chosen, resident);
        });
    };
    const core::Array mask = cells.mask.value_or(core::Array{});
    const tuning::Placement placement =
        tuning::run_placed(task, queue, {&cells.values, &mask}, stays_on_the_host, std::cref(job));
    return {result_of(reduction, summary, cells), placement};
}

}  // namespace heddle::algorithms::reductions
