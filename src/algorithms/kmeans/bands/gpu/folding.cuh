// Folds labelled cells into a table by cluster. A thread keeps to one column, and the grid's second dimension is the
// slice of columns.
#pragma once

#include "algorithms/kmeans/bands/gpu/device.cuh"
#include "algorithms/kmeans/bands/rules/extremes.cuh"

namespace heddle::algorithms::kmeans::bands {

extern __shared__ uint64_t folded[];

struct Seat {
    uint32_t column;
    uint32_t slot;  ///< Within a row of the block's table.

    __device__ explicit Seat(const Slicing& slicing)
        : column((blockIdx.y * slicing.columns) + (threadIdx.x % slicing.columns)),
          slot(slicing.copies == 0 ? 0 : threadIdx.x % slicing.width()) {}
};

/// Calls fold(label, read(cell, column, label)) for the cells that have a label. `read` is given the others too, so
/// that its loads need not wait for the labels'.
template <uint32_t InFlight, class Read, class Fold>
__device__ __forceinline__ void for_each_term(const RowsView& rows, const int32_t* labels, const Slicing& slicing,
                                              uint32_t column, uint32_t columns, const Read& read, const Fold& fold) {
    const uint32_t at_once = folding_threads / slicing.columns;
    const uint32_t row = threadIdx.x / slicing.columns;
    if (row >= at_once || column >= columns) {
        return;
    }
    const uint32_t tile = at_once * InFlight;
    for (uint32_t first = (blockIdx.x * tile) + row; first < rows.count; first += gridDim.x * tile) {
        int32_t held_labels[InFlight];
        decltype(read(0, 0, 0)) terms[InFlight];
#pragma unroll
        for (uint32_t index = 0; index < InFlight; ++index) {
            const uint32_t cell = min(first + (index * at_once), rows.count - 1);
            held_labels[index] = labels[cell];
            terms[index] = read(cell, column, held_labels[index]);
        }
#pragma unroll
        for (uint32_t index = 0; index < InFlight; ++index) {
            if (first + (index * at_once) < rows.count && held_labels[index] != no_label) {
                fold(held_labels[index], terms[index]);
            }
        }
    }
}

/// Shared memory has each cluster's busy places, and then the counts' copies.
template <class Term, class Read>
__device__ __forceinline__ void add_terms(const RowsView& rows, const int32_t* labels, const Slicing& slicing,
                                          const TableView& table, const Read& read) {
    constexpr uint32_t places = busy_places<Term>;
    const Seat seat(slicing);
    const uint32_t width = slicing.width();
    const uint32_t words = slicing.clusters * places * width;
    const uint32_t count_words = slicing.clusters * slicing.copies;
    auto* const held = reinterpret_cast<int32_t*>(folded);
    for (uint32_t index = threadIdx.x; index < words + count_words; index += folding_threads) {
        held[index] = 0;
    }
    __syncthreads();

    Term rounders[places];
#pragma unroll
    for (uint32_t place = 0; place < places; ++place) {
        rounders[place] = rounder_for<Term>(table.exponent(place, min(seat.column, table.columns - 1)));
    }
    int32_t* const counts = held + words + (seat.slot / slicing.columns);
    for_each_term<32 / sizeof(Term)>(
        rows, labels, slicing, seat.column, table.columns, read, [&](int32_t label, Term term) {
            if (width == 0) {
                add_rest_to(table, label, 0, seat.column, term);
                if (seat.column == 0) {
                    add_to(table.counts + label, 1);
                }
                return;
            }
            if (seat.column == 0) {
                atomicAdd(counts + (label * slicing.copies), 1);
            }
#pragma unroll
            for (uint32_t place = 0; place < places; ++place) {
                const int32_t digit = take_digit(term, rounders[place]);
                const int32_t before = atomicAdd(held + (((label * places) + place) * width) + seat.slot, digit);
                const auto after = static_cast<int32_t>(static_cast<uint32_t>(before) + digit);
                // The word wrapped round.
                if (((before ^ after) & (digit ^ after)) < 0) {
                    add_to(table.word(label, place, seat.column), digit < 0 ? -(int64_t{1} << 32) : int64_t{1} << 32);
                }
            }
            if (term != 0) {
                add_rest_to(table, label, places, seat.column, term);
            }
        });
    __syncthreads();

    for (uint32_t index = threadIdx.x; index < words; index += folding_threads) {
        if (held[index] != 0) {
            const uint32_t row = index / width;
            const uint32_t column = (blockIdx.y * slicing.columns) + (index % slicing.columns);
            add_to(table.word(row / places, row % places, column), held[index]);
        }
    }
    for (uint32_t index = threadIdx.x; index < count_words; index += folding_threads) {
        if (held[words + index] != 0) {
            add_to(table.counts + (index / slicing.copies), held[words + index]);
        }
    }
}

/// It looks first, since a peak seldom changes.
__device__ __forceinline__ void raise_to(uint64_t* peak, uint64_t number) {
    if (*static_cast<volatile uint64_t*>(peak) < number) {
        atomicMax(reinterpret_cast<unsigned long long*>(peak), static_cast<unsigned long long>(number));
    }
}

__device__ __forceinline__ void raise_extremes(const RowsView& rows, const int32_t* labels, const Slicing& slicing,
                                               uint32_t columns, uint64_t* peaks, int64_t* valid) {
    const Seat seat(slicing);
    const uint32_t width = slicing.width();
    const uint32_t words = slicing.clusters * extreme_count * width;
    for (uint32_t index = threadIdx.x; index < words; index += folding_threads) {
        folded[index] = 0;
    }
    __syncthreads();
    uint32_t count = 0;
    for_each_term<4>(
        rows, labels, slicing, seat.column, columns,
        [&](uint32_t cell, uint32_t column, int32_t) -> double {
            return column < rows.bands ? rows.row<Value>(cell)[column] : rows.weight(cell);
        },
        [&](int32_t label, double value) {
            ++count;
            note_extremes(value, [&](uint32_t extreme, uint64_t number) {
                const uint32_t row = (label * extreme_count) + extreme;
                if (width == 0) {
                    raise_to(peaks + (uint64_t{row} * columns) + seat.column, number);
                } else {
                    raise_to(folded + (row * width) + seat.slot, number);
                }
            });
        });
    if (valid != nullptr && seat.column == 0 && count != 0) {
        add_to(valid, count);
    }
    __syncthreads();
    for (uint32_t index = threadIdx.x; index < words; index += folding_threads) {
        if (folded[index] != 0) {
            const uint32_t column = (blockIdx.y * slicing.columns) + (index % slicing.columns);
            raise_to(peaks + (uint64_t{index / width} * columns) + column, folded[index]);
        }
    }
}

}  // namespace heddle::algorithms::kmeans::bands
