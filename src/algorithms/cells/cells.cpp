#include "algorithms/cells/cells.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include "core/error.hpp"

namespace heddle::algorithms {
namespace {

/// Empty for a value that no cell of this type can hold.
template <class Cell>
std::optional<Cell> as_cell(double value) {
    using Limits = std::numeric_limits<Cell>;
    if (!is_real<Cell> && !(value >= Limits::lowest() && value <= Limits::max() && value == std::trunc(value))) {
        return std::nullopt;
    }
    return static_cast<Cell>(value);
}

}  // namespace

void check_aligned(const core::Array& array, const char* job, const char* name) {
    if (std::bit_cast<std::uintptr_t>(array.host) % array.element.size != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "{} needs {} at an address that is a multiple of {}, but got {}. Pass a copy.", job, name,
                   array.element.size, fmt::ptr(array.host));
    }
}

void check(const Cells& cells, const char* job, std::uint32_t bands) {
    constexpr std::array accepted{HEDDLE_TYPE_INT8,  HEDDLE_TYPE_UINT8,  HEDDLE_TYPE_INT16,   HEDDLE_TYPE_UINT16,
                                  HEDDLE_TYPE_INT32, HEDDLE_TYPE_UINT32, HEDDLE_TYPE_FLOAT32, HEDDLE_TYPE_FLOAT64};
    if (std::ranges::find(accepted, cells.type()) == accepted.end()) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "{} takes 8-, 16- or 32-bit integers, float32 or float64, but got {}. Convert the values first.",
                   job, cells.values.element.name());
    }
    check_aligned(cells.values, job, "its values");
    if (!cells.mask) {
        return;
    }
    if (const heddle_type type = cells.mask->element.type; type != HEDDLE_TYPE_UINT8 && type != HEDDLE_TYPE_BOOL) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} takes a mask of uint8 or bool, but got {}.", job,
                   cells.mask->element.name());
    }
    if (cells.mask->count != cells.values.count / bands) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs a mask of {} elements, one for each cell, but got {}.", job,
                   cells.values.count / bands, cells.mask->count);
    }
}

Validity validity_of(const Cells& cells) {
    return with_cell_type(cells.type(), [&]<class Cell>(Cell) {
        const std::uint64_t first = key_of(std::numeric_limits<Cell>::lowest());
        const std::uint64_t last = key_of(std::numeric_limits<Cell>::max());
        const std::optional<Cell> nodata = cells.nodata ? as_cell<Cell>(*cells.nodata) : std::nullopt;
        return Validity{first, last - first, nodata ? key_of(*nodata) : 0, nodata.has_value()};
    });
}

double value_of(heddle_type type, std::uint64_t key) {
    return with_cell_type(
        type, [&]<class Cell>(Cell) { return static_cast<double>(cell_of<Cell>(static_cast<KeyOf<Cell>>(key))); });
}

}  // namespace heddle::algorithms
