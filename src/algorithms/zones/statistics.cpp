#include "algorithms/zones/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/zones/labels.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"

namespace heddle::algorithms::zones {
namespace {

constexpr const char* measuring = "Measuring zones";
/// Bounds what an outlier at the origin can cost in precision.
constexpr std::uint64_t cells_between_recentring = 256;
/// The rows that are read at once stay in the first-level cache.
constexpr std::uint64_t values_in_block = 2048;

std::span<const double> checked_areas(const std::optional<core::Array>& given, std::uint64_t cells) {
    static constexpr double unit = 1;
    if (!given) {
        return {&unit, 1};
    }
    check_on_host(*given, measuring, "the cells' areas");
    if (given->element.type != HEDDLE_TYPE_FLOAT64 || (given->count != 1 && given->count != cells)) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "{} needs areas of float64, one for all cells or one for each of {}, but got {} of {}.", measuring,
                   cells, given->count, given->element.name());
    }
    check_aligned(*given, measuring, "the cells' areas");
    const std::span areas(static_cast<const double*>(static_cast<void*>(given->host)), given->count);
    const auto wrong = std::ranges::find_if(areas, [](double area) { return !std::isfinite(area) || area < 0; });
    if (wrong != areas.end()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs areas that are finite and 0 or more, but area {} is {}.", measuring,
                   wrong - areas.begin(), *wrong);
    }
    return areas;
}

}  // namespace

Statistics::Statistics(std::uint32_t zones, std::uint32_t bands) : bands_(bands) {
    if (zones == 0 || zones > HEDDLE_KMEANS_MAX_CLUSTERS || bands == 0 || bands > HEDDLE_KMEANS_MAX_BANDS) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} takes 1 to {} zones and 1 to {} bands, but got {} and {}.", measuring,
                   HEDDLE_KMEANS_MAX_CLUSTERS, HEDDLE_KMEANS_MAX_BANDS, zones, bands);
    }
    areas_.resize(zones);
    moments_.resize(std::uint64_t{zones} * bands);
    table_.counts.resize(zones);
    table_.areas.resize(zones);
    for (std::vector<double>* column : {&table_.means, &table_.deviations, &table_.minima, &table_.maxima}) {
        column->assign(moments_.size(), not_a_number());
    }
}

void Statistics::check_chunk(const Stack& chunk, const core::Array& labels) const {
    check(chunk, measuring);
    for (const core::Array* array : chunk.arrays()) {
        check_on_host(*array, measuring, "its layers");
    }
    if (chunk.bands() != bands_) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs chunks of {} bands, as it was created for, but got one of {}.",
                   measuring, bands_, chunk.bands());
    }
    check_on_host(labels, measuring, "its labels");
    check_labels(labels, chunk.count(), zones(), measuring);
    zones_in(labels, zones(), measuring);
}

inline void Statistics::add_cell(std::int32_t zone, const double* row, double area) {
    const std::uint64_t count = ++table_.counts[zone];
    areas_[zone].add(area);
    Moments* moments = &moments_[static_cast<std::uint64_t>(zone) * bands_];
    for (std::uint32_t band = 0; band < bands_; ++band) {
        if (count == 1) {
            moments[band] = Moments(row[band]);
        }
        moments[band].add(row[band]);
        if (count % cells_between_recentring == 0) {
            moments[band].recentre(count);
        }
    }
}

void Statistics::add(const Stack& chunk, const core::Array& labels, const std::optional<core::Array>& cell_areas) {
    const core::StandardFloatMode float_mode;
    check_chunk(chunk, labels);
    const std::span<const double> areas = checked_areas(cell_areas, labels.count);
    const std::vector<BandView> views = bands_of(chunk);
    const std::uint64_t block = divide_up(values_in_block, bands_);
    std::vector<double> rows(block * bands_);
    is_table_current_ = false;
    with_labels(labels, [&](auto cells) {
        for (std::uint64_t first = 0; first < cells.size(); first += block) {
            const std::uint64_t end = std::min<std::uint64_t>(first + block, cells.size());
            read_rows(views, first, end - first, rows.data());
            const double* row = rows.data();
            for (std::uint64_t cell = first; cell < end; ++cell, row += bands_) {
                bool is_valid = zone_of(cells[cell]) != no_zone;
                for (std::uint32_t band = 0; band < bands_; ++band) {
                    is_valid &= !std::isnan(row[band]);
                }
                if (is_valid) {
                    add_cell(cells[cell], row, areas[areas.size() == 1 ? 0 : cell]);
                }
            }
        }
    });
}

const Statistics::Table& Statistics::table() {
    if (std::exchange(is_table_current_, true)) {
        return table_;
    }
    const core::StandardFloatMode float_mode;
    std::ranges::transform(areas_, table_.areas.begin(), &CompensatedSum::value);
    for (std::uint64_t index = 0; index < moments_.size(); ++index) {
        if (const std::uint64_t count = table_.counts[index / bands_]; count != 0) {
            table_.means[index] = moments_[index].mean(count);
            table_.deviations[index] = moments_[index].deviation(count);
            table_.minima[index] = moments_[index].least();
            table_.maxima[index] = moments_[index].greatest();
        }
    }
    return table_;
}

}  // namespace heddle::algorithms::zones
