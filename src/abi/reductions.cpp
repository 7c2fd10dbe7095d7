#include <heddle/heddle.h>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/placement.hpp"
#include "abi/stacks.hpp"
#include "algorithms/reductions/reductions.hpp"

using heddle::abi::guarded;
using heddle::abi::required;

heddle_status heddle_dot(heddle_queue* queue, const heddle_array* x, const heddle_array* y, double* result,
                         heddle_placement* placement) {
    return guarded([&] {
        double& value = required(result, "heddle_dot: result");
        const heddle::abi::PlacementOutput output(placement);
        const auto dot = heddle::algorithms::reductions::dot(
            heddle::abi::queue_or_auto(queue), heddle::abi::read_array(required(x, "heddle_dot: x"), "x"),
            heddle::abi::read_array(required(y, "heddle_dot: y"), "y"));
        value = dot.value;
        output.write(dot.placement);
    });
}

heddle_status heddle_reduce(heddle_queue* queue, heddle_reduction reduction, const heddle_cells* cells, double* result,
                            heddle_placement* placement) {
    return guarded([&] {
        double& value = required(result, "heddle_reduce: result");
        const heddle::abi::PlacementOutput output(placement);
        const auto reduced = heddle::algorithms::reductions::reduce(
            heddle::abi::queue_or_auto(queue), reduction, heddle::abi::read_cells(cells, "heddle_reduce: cells"));
        value = reduced.value;
        output.write(reduced.placement);
    });
}
