// From labels to zones that a machine can drive, and what lies in them. All arrays are in host memory.
#pragma once

#include <heddle/heddle.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/kmeans.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/stack.hpp>
#include <vector>

namespace heddle {

struct SimplifyOptions {
    std::uint64_t width = 0;        ///< Of the map, whose labels lie row after row.
    std::uint32_t smoothing = 0;    ///< Each cell takes the commonest label within so many cells of it.
    std::uint64_t least_patch = 0;  ///< Then each patch of fewer cells takes the label of a neighbour.
    Progress progress{};
};

/// Changes int32 or uint8 labels in place, and gives the count of those that differ afterwards.
inline std::uint64_t simplify(const Array& labels, const SimplifyOptions& options) {
    const Progress* progress = &options.progress;
    const heddle_simplify_options given{.size = sizeof given,
                                        .width = options.width,
                                        .smoothing = options.smoothing,
                                        .least_patch = options.least_patch,
                                        .progress = options.progress ? detail::report_progress : nullptr,
                                        .progress_user = static_cast<void*>(&progress)};
    return detail::result_of<std::uint64_t>(heddle_zones_simplify, &labels.c_array(), &given);
}

/// A count and an area for each zone, and of the rest one row of `bands` values, which are NaN for an empty zone.
struct ZoneTable {
    std::uint32_t bands = 1;
    std::vector<std::uint64_t> counts;
    std::vector<double> areas;
    std::vector<double> means;
    std::vector<double> deviations;  ///< Standard deviations, of the population.
    std::vector<double> minima;
    std::vector<double> maxima;
};

/// What lies in each zone, added up over chunks.
class ZoneStatistics : public detail::Handle<heddle_statistics, heddle_statistics_release> {
public:
    ZoneStatistics(std::uint32_t zone_count, std::uint32_t bands)
        : Handle(detail::result_of<heddle_statistics*>(heddle_statistics_create, zone_count, bands)) {}

    /// `cell_areas` is float64: one for each cell, or none for areas of 1.
    void add(const Stack& chunk, const Array& labels, const Array& cell_areas = {}) {
        check(heddle_statistics_add(handle(), detail::CStack(chunk).get(), &labels.c_array(), &cell_areas.c_array()));
    }

    void add(const Stack& chunk, const Array& labels, std::floating_point auto cell_area) {
        add(chunk, labels, std::array<double, 1>{cell_area});
    }

    /// Of the cells so far.
    ZoneTable table() const {
        const auto info = detail::result_of<heddle_statistics_info>(heddle_statistics_get_info, handle());
        const auto rows = [&](const double* values) {
            return std::vector<double>(values, values + (std::uint64_t{info.count} * info.bands));
        };
        return {.bands = info.bands,
                .counts = {info.counts, info.counts + info.count},
                .areas = {info.areas, info.areas + info.count},
                .means = rows(info.means),
                .deviations = rows(info.deviations),
                .minima = rows(info.minima),
                .maxima = rows(info.maxima)};
    }
};

}  // namespace heddle
