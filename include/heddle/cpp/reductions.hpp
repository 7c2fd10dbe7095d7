// Each takes a Queue or a Device to run on, and `auto` without one.
#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/queue.hpp>
#include <optional>

namespace heddle {

/// Where a built-in ran, and why. Its strings are never freed.
struct Placement : heddle_placement {
    Placement() : heddle_placement{sizeof(heddle_placement), "", "", "", 0} {}
};

/// With either set, only valid cells count: the finite ones that differ from `nodata` and whose mask is not 0.
struct Validity {
    std::optional<double> nodata{};
    Array mask{};  ///< uint8 or bool, one for each cell.
};

namespace detail {

inline heddle_cells cells(const Array& values, const std::optional<double>& nodata, const Array& mask) {
    return {.size = sizeof(heddle_cells),
            .values = values.c_array(),
            .mask = mask.c_array(),
            .nodata = nodata.value_or(0),
            .has_nodata = nodata ? 1 : 0};
}

}  // namespace detail

inline double dot(const Array& x, const Array& y, const Queue& queue = {}, Placement* placement = nullptr) {
    double result = 0;
    check(heddle_dot(queue.handle(), &x.c_array(), &y.c_array(), &result, placement));
    return result;
}

inline double reduce(heddle_reduction reduction, const Array& values, const Validity& validity = {},
                     const Queue& queue = {}, Placement* placement = nullptr) {
    const heddle_cells cells = detail::cells(values, validity.nodata, validity.mask);
    double result = 0;
    check(heddle_reduce(queue.handle(), reduction, &cells, &result, placement));
    return result;
}

inline double sum(const Array& values, const Validity& validity = {}, const Queue& queue = {},
                  Placement* placement = nullptr) {
    return reduce(HEDDLE_REDUCE_SUM, values, validity, queue, placement);
}

inline double min(const Array& values, const Validity& validity = {}, const Queue& queue = {},
                  Placement* placement = nullptr) {
    return reduce(HEDDLE_REDUCE_MIN, values, validity, queue, placement);
}

inline double max(const Array& values, const Validity& validity = {}, const Queue& queue = {},
                  Placement* placement = nullptr) {
    return reduce(HEDDLE_REDUCE_MAX, values, validity, queue, placement);
}

inline std::uint64_t count(const Array& values, const Validity& validity = {}, const Queue& queue = {},
                           Placement* placement = nullptr) {
    return static_cast<std::uint64_t>(reduce(HEDDLE_REDUCE_COUNT, values, validity, queue, placement));
}

}  // namespace heddle
