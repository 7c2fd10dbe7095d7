#include "algorithms/kmeans/chunks/pass.hpp"

#include <algorithm>
#include <functional>

#include "algorithms/kmeans/bands/rules/extremes.cuh"
#include "algorithms/kmeans/passes/window_table.hpp"

namespace heddle::algorithms::kmeans {
namespace {

bool fits_float32(const Layer& layer) {
    const bool is_narrow = layer.cells.type() == HEDDLE_TYPE_FLOAT32 || layer.cells.values.element.size <= 2;
    return is_narrow && layer.scale == 1 && layer.offset == 0;
}

std::uint64_t bins_of(const Pass& pass) {
    std::uint64_t bins = 0;
    for (const Window& window : pass.windows) {
        bins += bins_in(window);
    }
    return bins;
}

}  // namespace

Form Form::rows_of(const Stack& stack) {
    return {.format = stack.format(),
            .type = std::ranges::all_of(stack.layers, fits_float32) ? HEDDLE_TYPE_FLOAT32 : HEDDLE_TYPE_FLOAT64,
            .bands = stack.bands(),
            .is_weighted = stack.weights.has_value()};
}

Form Form::cells_of(const Stack& stack) {
    const Cells& cells = stack.layers.front().cells;
    return {.format = stack.format(), .has_rows = false, .type = cells.type(), .validity = validity_of(cells)};
}

SummarySize summary_size(const Pass& pass) {
    const std::uint32_t k = pass.centre_count();
    const std::uint64_t extremes = std::uint64_t{k} * bands::extreme_count * pass.form.columns();
    switch (pass.question) {
        case Question::sample: return {.peaks = sample_size};
        case Question::tally: return {.sums = sums_per_tally * bins_of(pass), .peaks = 2 * bins_of(pass)};
        case Question::rank: return {.sums = bins_of(pass), .peaks = 2 * bins_of(pass)};
        case Question::survey: return {.sums = 1, .peaks = extremes};
        case Question::means: return {.sums = pass.grid.words_for(k)};
        case Question::describe:
            return {.sums = pass.grid.words_for(k) + pass.grid_of_squares.words_for(k), .peaks = extremes};
        case Question::draw: return {.peaks = 1, .picks = pass.races.count};
        case Question::potentials: return {.sums = pass.candidate_count()};
        case Question::label: break;
    }
    return {};
}

Summary Summary::empty_for(const Pass& pass) {
    const SummarySize size = summary_size(pass);
    return {.sums = std::vector<std::int64_t>(size.sums),
            .peaks = std::vector<std::uint64_t>(size.peaks),
            .picks = std::vector<Pick>(size.picks)};
}

void Summary::merge(const Summary& other) {
    coverage += other.coverage;
    std::ranges::transform(sums, other.sums, sums.begin(), std::plus<std::uint64_t>());
    std::ranges::transform(peaks, other.peaks, peaks.begin(), std::ranges::max);
    for (std::size_t race = 0; race < picks.size(); ++race) {
        if (picks[race].leader.is_beaten_by(other.picks[race].leader)) {
            picks[race] = other.picks[race];
        }
    }
}

}  // namespace heddle::algorithms::kmeans
