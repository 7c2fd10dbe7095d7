// One thread's share of a table of exact sums.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/kmeans/bands/rules/sums.cuh"
#include "cpu/simd_level.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Cells and their clusters. Those with no label are left out.
struct Labelled {
    std::span<const std::uint32_t> cells;
    const std::int32_t* labels;
};

/// How many clusters a thread holds at once: a power of two.
std::size_t slots_for(std::uint32_t clusters, std::size_t bytes_per_cluster);

/// Adds the busy places up in 32 bits, and carries them over to the table, which threads share, before they overflow.
class Adder {
public:
    struct Job {
        TableView table;
        std::uint32_t clusters;
        bool has_float32_rows;
        bool has_float32_terms;
        const double* centres;  ///< If not null, the terms are the squared differences from these.
        cpu::SimdLevel level;
    };

    explicit Adder(const Job& job);

    /// `sign` is 1, or -1 to take back what was added.
    void add(const RowsView& rows, const Labelled& cells, std::int32_t sign = 1);
    /// Carries all that it holds over to the table.
    void finish();

private:
    /// What it holds of one cluster. Clusters take turns in a slot if they are very many.
    struct alignas(16) Slot {
        std::int32_t cluster = no_label;
        std::int32_t terms = 0;
        std::int32_t taken_back = 0;  ///< Of those.
    };

    /// `Width` is `width_`, or 0 to read it.
    template <class Value, class Term, std::size_t Width>
    void add_as(const RowsView& given, const Labelled& labelled, std::int32_t sign);
    template <class Value, class Term>
    const Term* made_terms(const RowsView& rows, std::uint32_t cell, std::int32_t cluster);
    template <class Term>
    void add_rests(const Term* terms, std::int32_t cluster, std::int32_t sign) const;
    void count_in(Slot* slots, std::size_t at, std::int32_t cluster, std::int32_t sign);
    void carry(std::size_t index);

    Job job_;
    std::uint32_t busy_;
    std::size_t width_;  ///< The columns, in whole vectors.
    std::vector<Slot> slots_;
    std::vector<std::int32_t> words_;
    std::vector<std::byte> rounders_;  ///< Terms, by place and column.
    std::vector<std::byte> terms_;
};

}  // namespace heddle::algorithms::kmeans::bands
