#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <type_traits>

#include "algorithms/cells/rules.cuh"
#include "core/array.hpp"

namespace heddle::algorithms {

/// A caller's cells.
struct Cells {
    core::Array values;
    std::optional<core::Array> mask;
    std::optional<double> nodata;

    heddle_type type() const { return values.element.type; }
    /// Of the values and of the mask, if any. A mask of bool is read as uint8.
    std::array<heddle_type, 2> types() const { return {type(), mask ? heddle_type{HEDDLE_TYPE_UINT8} : heddle_type{}}; }
};

/// Refuses a type that the built-ins do not take, and a mask that does not fit. `job` is what messages call the job.
void check(const Cells& cells, const char* job, std::uint32_t bands = 1);

/// Refuses a host array whose address is no multiple of its element's size.
void check_aligned(const core::Array& array, const char* job, const char* name);

/// The finite cells that are not no-data.
Validity validity_of(const Cells& cells);

constexpr Validity every_cell{.first_key = 0, .span = UINT64_MAX, .nodata_key = 0, .has_nodata = false};

double value_of(heddle_type type, std::uint64_t key);

/// Calls visit(Cell{}) for a type that check() has passed.
template <class Visitor>
auto with_cell_type(heddle_type type, const Visitor& visit) {
    switch (type) {
        case HEDDLE_TYPE_INT8: return visit(std::int8_t{});
        case HEDDLE_TYPE_UINT8: return visit(std::uint8_t{});
        case HEDDLE_TYPE_INT16: return visit(std::int16_t{});
        case HEDDLE_TYPE_UINT16: return visit(std::uint16_t{});
        case HEDDLE_TYPE_INT32: return visit(std::int32_t{});
        case HEDDLE_TYPE_UINT32: return visit(std::uint32_t{});
        case HEDDLE_TYPE_FLOAT32: return visit(float{});
        default: return visit(double{});
    }
}

constexpr std::uint64_t divide_up(std::uint64_t count, std::uint64_t per_group) {
    return (count + per_group - 1) / per_group;
}

}  // namespace heddle::algorithms
