#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/array.hpp"
#include "core/progress.hpp"

namespace heddle::algorithms::zones {

/// A caller's labels, row after row.
struct Map {
    core::Array labels;
    std::uint64_t width;
    std::uint64_t height;
    std::uint32_t zones;  ///< Every label is below it.
};

/// Cells of one zone, or of no-data, that follow one another in a row.
struct Run {
    std::uint32_t end;  ///< The column after its last.
    std::int32_t zone;
};

/// A map in less memory than its cells take, which can be worked on while the caller's stays as it is.
struct Runs {
    std::vector<Run> all;
    std::vector<std::uint64_t> row_starts{0};  ///< Each row's first run, and then their count.

    std::uint64_t height() const { return row_starts.size() - 1; }
    std::uint32_t start_of(std::uint64_t run, std::uint64_t row) const {
        return run == row_starts[row] ? 0 : all[run - 1].end;
    }

    /// `zone_at` is called for each column, in order.
    template <class ZoneAt>
    void add_row(std::uint64_t width, const ZoneAt& zone_at) {
        std::int32_t zone = zone_at(0);
        for (std::uint32_t column = 1; column < width; ++column) {
            if (const std::int32_t next = zone_at(column); next != zone) {
                all.push_back({column, zone});
                zone = next;
            }
        }
        all.push_back({static_cast<std::uint32_t>(width), zone});
        row_starts.push_back(all.size());
    }
};

/// Joins the runs that `strip` gives for the rows from `first` to before `end`. It is called on several threads.
Runs runs_by_strips(const Map& map, core::Progress& progress,
                    const std::function<Runs(std::uint64_t first, std::uint64_t end)>& strip);

Runs runs_of(const Map& map, core::Progress& progress);

/// Gives the count of cells that it changed.
std::uint64_t write_runs(const Runs& runs, const Map& map);

}  // namespace heddle::algorithms::zones
