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
    struct Slot {
        std::int32_t cluster = no_label;
        std::int32_t count = 0;
        std::uint32_t terms = 0;
    };

    template <class Value, class Term>
    void add_as(const RowsView& rows, const Labelled& cells, std::int32_t sign);
    template <class Term>
    bool add_terms(const Term* terms, std::int32_t* words, std::int32_t sign) const;
    template <class Term>
    void add_rests(const Term* terms, std::int32_t cluster, std::int32_t sign) const;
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
