// Folds labelled cells into a table by cluster. A thread keeps to its columns, and the grid's second dimension is the
// slice of columns.
#pragma once

#include "algorithms/kmeans/bands/gpu/device.cuh"
#include "algorithms/kmeans/bands/rules/extremes.cuh"

namespace heddle::algorithms::kmeans::bands {

extern __shared__ uint64_t folded[];

/// A thread takes `Group` neighbouring columns of every cell that it sees.
template <uint32_t Group>
struct Seat {
    uint32_t threads_per_row;
    uint32_t column;  ///< The first.
    uint32_t slot;    ///< Among those that each cluster has in a plane of the block's table.

    __device__ explicit Seat(const Slicing& slicing)
        : threads_per_row(slicing.columns / Group),
          column((blockIdx.y * slicing.columns) + (threadIdx.x % threads_per_row * Group)),
          slot(slicing.copies == 0 ? 0 : threadIdx.x % (slicing.width() / Group)) {}

    /// Calls fold(label, read(cell, column, label)) for the cells that have a label. `read` is given the others too, so
    /// that its loads need not wait for the labels'.
    template <uint32_t InFlight, class Read, class Fold>
    __device__ __forceinline__ void for_each_cell(const RowsView& rows, const int32_t* labels, uint32_t columns,
                                                  const Read& read, const Fold& fold) const {
        const uint32_t at_once = folding_threads / threads_per_row;
        const uint32_t row = threadIdx.x / threads_per_row;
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
                if ((index == 0 || first + (index * at_once) < rows.count) && held_labels[index] != no_label) {
                    fold(held_labels[index], terms[index]);
                }
            }
        }
    }
};

/// Negative if adding `digit` to a word that held `before` wrapped it round.
__device__ __forceinline__ int32_t wrap_of(int32_t before, int32_t digit) {
    const auto after = static_cast<int32_t>(static_cast<uint32_t>(before) + digit);
    return (before ^ after) & (digit ^ after);
}

/// For clusters so many that shared memory cannot hold a column of them.
template <class Read>
__device__ __forceinline__ void add_terms_directly(const RowsView& rows, const int32_t* labels, const Slicing& slicing,
                                                   const TableView& table, const Read& read) {
    const Seat<1> seat(slicing);
    seat.for_each_cell<1>(rows, labels, table.columns, read, [&](int32_t label, decltype(read(0, 0, 0)) term) {
        add_rest_to(table, label, 0, seat.column, term.values[0]);
        if (seat.column == 0) {
            add_to(table.counts + label, 1);
        }
    });
}

/// Shared memory has a plane for each busy place and member of a group, and then the counts' copies. A plane is by
/// cluster and slot, so that clusters spread over the banks where the slots are few.
template <class Term, uint32_t Group, class Read>
__device__ __forceinline__ void add_terms(const RowsView& rows, const int32_t* labels, const Slicing& slicing,
                                          const TableView& table, const Read& read) {
    if (Group == 1 && slicing.copies == 0) {
        add_terms_directly(rows, labels, slicing, table, read);
        return;
    }
    constexpr uint32_t planes = busy_places<Term> * Group;
    const Seat<Group> seat(slicing);
    const uint32_t slots = slicing.width() / Group;
    const uint32_t plane_words = slicing.clusters * slots;
    const uint32_t words = planes * plane_words;
    const uint32_t count_words = slicing.clusters * slicing.copies;
    auto* const held = reinterpret_cast<int32_t*>(folded);
    for (uint32_t index = threadIdx.x; index < words + count_words; index += folding_threads) {
        held[index] = 0;
    }
    __syncthreads();

    Term rounders[planes];
#pragma unroll
    for (uint32_t plane = 0; plane < planes; ++plane) {
        const uint32_t column = min(seat.column + (plane % Group), table.columns - 1);
        rounders[plane] = rounder_for<Term>(table.exponent(plane / Group, column));
    }
    int32_t* const counts = held + words + (seat.slot / seat.threads_per_row);
    const auto add = [&](int32_t label, Packed<Term, Group> terms) {
        if (seat.column == 0) {
            atomicAdd(counts + (label * slicing.copies), 1);
        }
        int32_t digits[planes];
        int32_t before[planes];
        int32_t wraps = 0;
        KeyOf<Term> rests = 0;
#pragma unroll
        for (uint32_t plane = 0; plane < planes; ++plane) {
            digits[plane] = take_digit(terms.values[plane % Group], rounders[plane]);
            before[plane] = atomicAdd(held + (plane * plane_words) + (label * slots) + seat.slot, digits[plane]);
            wraps |= wrap_of(before[plane], digits[plane]);
            rests |= plane + Group < planes ? 0 : same_bits<KeyOf<Term>>(terms.values[plane % Group]);
        }
        if (wraps < 0) {
#pragma unroll
            for (uint32_t plane = 0; plane < planes; ++plane) {
                if (wrap_of(before[plane], digits[plane]) < 0) {
                    add_to(table.word(label, plane / Group, seat.column + (plane % Group)),
                           digits[plane] < 0 ? -(int64_t{1} << 32) : int64_t{1} << 32);
                }
            }
        }
        if (same_bits<Term>(rests) != 0) {
#pragma unroll
            for (uint32_t member = 0; member < Group; ++member) {
                add_rest_to(table, label, busy_places<Term>, seat.column + member, terms.values[member]);
            }
        }
    };
    seat.template for_each_cell<Group == 1 ? 32 / sizeof(Term) : 4>(rows, labels, table.columns, read, add);
    __syncthreads();

    // In the table's order, so that a warp's additions lie side by side.
    for (uint32_t index = threadIdx.x; index < slicing.clusters * busy_places<Term> * slicing.columns;
         index += folding_threads) {
        const uint32_t column = index % slicing.columns;
        const uint32_t place = index / slicing.columns % busy_places<Term>;
        const uint32_t cluster = index / slicing.columns / busy_places<Term>;
        const int32_t* own = held + (((place * Group) + (column % Group)) * plane_words) + (cluster * slots);
        int64_t total = 0;
        for (uint32_t slot = column / Group; slot < slots; slot += seat.threads_per_row) {
            total += own[slot];
        }
        if (total != 0) {
            add_to(table.word(cluster, place, (blockIdx.y * slicing.columns) + column), total);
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
    const Seat<1> seat(slicing);
    const uint32_t width = slicing.width();
    const uint32_t words = slicing.clusters * extreme_count * width;
    for (uint32_t index = threadIdx.x; index < words; index += folding_threads) {
        folded[index] = 0;
    }
    __syncthreads();
    uint32_t count = 0;
    seat.for_each_cell<4>(
        rows, labels, columns,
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
