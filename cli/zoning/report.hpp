#pragma once

#include <heddle/cpp/zones.hpp>
#include <optional>
#include <string>
#include <vector>

#include "support/console.hpp"
#include "zoning/areas.hpp"
#include "zoning/fit.hpp"

namespace heddle::cli {

struct Report {
    Fit fit;
    Row band_names;
    std::uint64_t cells = 0;
    std::optional<ZoneTable> statistics;
    std::optional<std::uint64_t> changed;  ///< By smoothing and by merging patches.
    Areas areas;

    /// Each zone's cells on the map, which are not those of the fit after trimming or smoothing.
    const std::vector<std::uint64_t>& counts() const { return statistics ? statistics->counts : fit.clusters.counts; }
    std::uint64_t mapped() const;

    /// A heading and a row for each zone.
    std::vector<Row> legend() const;
    /// Such as "5 zones, 5982 cells, 59.82 ha".
    std::string summary() const;

    void print_as_text() const;
    void print_as_json() const;
};

/// For a picture.
std::string title_of(const KMeansArguments& arguments);

}  // namespace heddle::cli
