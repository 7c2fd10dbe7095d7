// What a fit asks of each chunk, and the answer.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "algorithms/cells/stack.hpp"
#include "algorithms/kmeans/bands/rules/draw.cuh"
#include "algorithms/kmeans/bands/rules/sums.cuh"
#include "algorithms/kmeans/passes/bins.cuh"

namespace heddle::algorithms::kmeans {

/// How a caller's chunks are held on a device.
struct Form {
    std::string format;  ///< That of every chunk's stack.
    /// Whether they are rows in the data's units, or else one band's cells as they are stored.
    bool has_rows = true;
    heddle_type type = HEDDLE_TYPE_FLOAT64;
    std::uint32_t bands = 1;
    bool is_weighted = false;
    std::vector<double> least;  ///< For rows: each band's limits, if there are any.
    std::vector<double> greatest;
    Validity validity{};  ///< For cells.

    static Form rows_of(const Stack& stack);
    static Form cells_of(const Stack& stack);

    /// The bands, and the weights if there are any.
    std::uint32_t columns() const { return bands + (is_weighted ? 1 : 0); }
};

/// The places of a table of exact sums.
struct Grid {
    std::vector<std::int32_t> exponents;
    std::uint32_t places = 0;
    bool has_float32_terms = false;

    std::uint64_t words_for(std::uint32_t clusters) const {
        return clusters * (1 + (std::uint64_t{places} * exponents.size()));
    }
    bands::TableView table_at(std::int64_t* start, std::uint32_t clusters, const std::int32_t* exponents_there) const {
        return {start, start + clusters, exponents_there, places, static_cast<std::uint32_t>(exponents.size())};
    }
};

/// Each names what its summary holds.
enum class Question : std::uint8_t {
    sample,      ///< peaks: one more than each sampled key.
    tally,       ///< sums and peaks: the tallies of `windows`.
    rank,        ///< sums and peaks: each bin's count and extreme keys, for `windows`, of which each band has two.
    survey,      ///< sums: the valid cells. peaks: the columns' extremes. There is one centre.
    means,       ///< sums: a table on `grid`.
    describe,    ///< sums: the same, and one on `grid_of_squares`. peaks: each cluster's extremes.
    draw,        ///< picks: one for each race. peaks: the key of the greatest mass.
    potentials,  ///< sums: one for each candidate.
    label,       ///< Nothing.
};

struct Pass {
    Question question = Question::label;
    Form form;
    std::uint64_t cell_count = 0;  ///< Of the whole data.
    std::vector<Window> windows;

    /// For `rank`, one row from which distances are ranked in place of values, or none.
    std::vector<double> centres;
    std::uint32_t most_centres = 1;  ///< Of any pass of this fit, so that all can use one kernel.
    /// While it stays the same, centres are only added at the end.
    std::uint64_t lineage = 0;
    std::vector<double> factors;
    std::vector<double> least;  ///< Of the cells and the centres, in each band.
    std::vector<double> greatest;
    Grid grid;
    Grid grid_of_squares;

    bands::Races races{};
    std::vector<double> candidates;
    double units_per_mass = 0;

    std::uint32_t centre_count() const { return static_cast<std::uint32_t>(centres.size() / form.bands); }
    std::uint32_t candidate_count() const { return static_cast<std::uint32_t>(candidates.size() / form.bands); }
    bands::CentresView centres_view() const { return {centres.data(), factors.data(), centre_count(), form.bands}; }
};

struct Pick {
    bands::Leader leader = bands::Leader::none();
    std::vector<double> row;
};

/// Which cells were seen, well enough to tell a chunk that is missing or came twice.
struct Coverage {
    std::uint64_t cells = 0;
    std::uint64_t check = 0;

    static Coverage of(std::uint64_t first, std::uint64_t count) {
        return {count, bands::mixed(first + count) - bands::mixed(first)};
    }
    void operator+=(const Coverage& other) {
        cells += other.cells;
        check += other.check;
    }
    bool operator==(const Coverage&) const = default;
};

/// Sums are added, of peaks the greatest stays, and of picks the winner.
struct Summary {
    Coverage coverage;
    std::vector<std::int64_t> sums;
    std::vector<std::uint64_t> peaks;
    std::vector<Pick> picks;

    /// Of no cells.
    static Summary empty_for(const Pass& pass);
    /// `other` is of the same pass.
    void merge(const Summary& other);
};

struct SummarySize {
    std::uint64_t sums = 0;
    std::uint64_t peaks = 0;
    std::uint64_t picks = 0;
};

SummarySize summary_size(const Pass& pass);

/// A Tally's counts and sums are spread over so many words of a summary, in halves, so that adding them needs no carry.
constexpr std::uint64_t sums_per_tally = 11;

}  // namespace heddle::algorithms::kmeans
