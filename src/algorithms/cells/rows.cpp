// Reads a stack's bands into rows on the host.
#include <algorithm>
#include <array>

#include "algorithms/cells/stack.hpp"
#include "cpu/simd_level.hpp"

namespace heddle::algorithms {
namespace {

/// What BandView::at() gives, in steps that each vectorise. `band` is a copy, which no store can change.
template <class Cell, class Value>
void read_column(const BandView band, std::uint64_t start, std::uint64_t count, Value* into, std::size_t step) {
    constexpr std::uint64_t at_once = 256;
    std::array<Cell, at_once> gathered;
    std::array<Value, at_once> column;
    for (std::uint64_t first = start; first < start + count; first += at_once) {
        const std::uint64_t length = std::min(at_once, start + count - first);
        const Cell* stored = static_cast<const Cell*>(band.values) + (first * band.stride);
        if (band.stride != 1) {
            for (std::uint64_t cell = 0; cell < length; ++cell) {
                gathered[cell] = stored[cell * band.stride];
            }
            stored = gathered.data();
        }
        for (std::uint64_t cell = 0; cell < length; ++cell) {
            column[cell] = band.value_of<Value>(stored[cell]);
        }
        for (std::uint64_t cell = 0; band.mask != nullptr && cell < length; ++cell) {
            column[cell] = band.mask[first + cell] != 0 ? column[cell] : static_cast<Value>(not_a_number());
        }
#pragma GCC unroll 8
        for (std::uint64_t cell = 0; cell < length; ++cell) {
            into[(first - start + cell) * step] = column[cell];
        }
    }
}

template <class Value>
void read_rows_as(std::span<const BandView> bands, std::uint64_t first, std::uint64_t count, Value* rows) {
    cpu::run_at(cpu::simd_levels().front(), [&] {
        for (const BandView& band : bands) {
            with_stored(band.type,
                        [&]<class Cell>(Cell) { read_column<Cell>(band, first, count, rows, bands.size()); });
            ++rows;
        }
    });
}

}  // namespace

void read_rows(std::span<const BandView> bands, std::uint64_t first, std::uint64_t count, float* rows) {
    read_rows_as(bands, first, count, rows);
}

void read_rows(std::span<const BandView> bands, std::uint64_t first, std::uint64_t count, double* rows) {
    read_rows_as(bands, first, count, rows);
}

}  // namespace heddle::algorithms
