#include "algorithms/kmeans/options.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace heddle::algorithms::kmeans {
namespace {

bool overlap(const core::Array& one, const core::Array& other) {
    const auto start_of = [](const core::Array& array) -> std::uint64_t {
        return array.buffer != nullptr ? array.buffer->address() : std::bit_cast<std::uintptr_t>(array.host);
    };
    return start_of(one) < start_of(other) + other.bytes() && start_of(other) < start_of(one) + one.bytes();
}

void check_labels(const core::Array& labels, const Cells& cells) {
    if (labels.element.type != HEDDLE_TYPE_INT32 && labels.element.type != HEDDLE_TYPE_UINT8) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans writes labels of int32 or uint8, but got an array of {}.",
                   labels.element.name());
    }
    if (labels.count != cells.values.count) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs room for {} labels, one for each cell, but got {}.",
                   cells.values.count, labels.count);
    }
    if (labels.read_only) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans writes its labels, but got a read-only array. Pass a writable one.");
    }
    if (overlap(labels, cells.values) || (cells.mask && overlap(labels, *cells.mask))) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans would write its labels over the values or the mask. Give the labels an array of their own.");
    }
    check_aligned(labels, "kmeans", "its labels");
}

void check_lloyd_options(const Options& options) {
    if (!options.initial_centres.empty() && options.initial_centres.size() != options.k) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans with k = {0} needs {0} initial centres, but got {1}.", options.k,
                   options.initial_centres.size());
    }
    for (const double centre : options.initial_centres) {
        if (!std::isfinite((centre - options.offset) / options.scale)) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs finite initial centres, but got {}.", centre);
        }
    }
    if (!std::isfinite(options.precision) || options.precision < 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs a precision of 0 or more, such as 0.001, but got {}.",
                   options.precision);
    }
}

}  // namespace

heddle_kmeans_method check_options(const Cells& cells, const Options& options) {
    if (options.k < 1 || options.k > 255) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs a k from 1 to 255, but got {}.", options.k);
    }
    if (!std::isfinite(options.scale) || !std::isfinite(options.offset)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs a finite scale and offset, but got {} and {}.", options.scale,
                   options.offset);
    }
    if (options.labels) {
        check_labels(*options.labels, cells);
    }
    check_lloyd_options(options);

    const bool has_lloyd_option =
        !options.initial_centres.empty() || options.precision != 0 || options.max_iterations != 0;
    switch (options.method) {
        case HEDDLE_KMEANS_DEFAULT: return has_lloyd_option ? HEDDLE_KMEANS_LLOYD : HEDDLE_KMEANS_OPTIMAL;
        case HEDDLE_KMEANS_LLOYD: return HEDDLE_KMEANS_LLOYD;
        case HEDDLE_KMEANS_OPTIMAL:
            if (has_lloyd_option) {
                core::fail(
                    HEDDLE_ERROR_ARGUMENT,
                    "The optimal method has no initial centres, precision or iteration limit, but one was given. "
                    "Leave it out, or use the lloyd method.");
            }
            return HEDDLE_KMEANS_OPTIMAL;
        default:
            core::fail(HEDDLE_ERROR_ARGUMENT, "A method must be one of the HEDDLE_KMEANS_* values, but is {}.",
                       options.method);
    }
}

}  // namespace heddle::algorithms::kmeans
