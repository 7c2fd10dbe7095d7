#include "algorithms/zones/runs.hpp"

#include <algorithm>
#include <atomic>

#include "algorithms/cells/cells.hpp"
#include "algorithms/zones/labels.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::zones {
namespace {

/// Enough work to pay for a task, and little enough that a cancel is soon heard.
constexpr std::uint64_t cells_in_strip = 1U << 18U;

class Strips {
public:
    explicit Strips(const Map& map) : height_(map.height), rows_(divide_up(cells_in_strip, map.width)) {}

    std::uint64_t count() const { return divide_up(height_, rows_); }
    std::uint64_t first_row(std::uint64_t strip) const { return std::min(strip * rows_, height_); }

private:
    std::uint64_t height_;
    std::uint64_t rows_;
};

Runs joined(std::vector<Runs> parts) {
    std::uint64_t count = 0;
    for (const Runs& part : parts) {
        count += part.all.size();
    }
    Runs whole;
    whole.all.reserve(count);
    for (Runs& part : parts) {
        for (std::uint64_t row = 1; row <= part.height(); ++row) {
            whole.row_starts.push_back(whole.all.size() + part.row_starts[row]);
        }
        whole.all.insert(whole.all.end(), part.all.begin(), part.all.end());
        part = Runs();
    }
    return whole;
}

template <class Label>
std::uint64_t write_row(const Runs& runs, std::uint64_t row, Label* cells) {
    std::uint64_t changed = 0;
    std::uint32_t column = 0;
    for (std::uint64_t index = runs.row_starts[row]; index < runs.row_starts[row + 1]; ++index) {
        const Run run = runs.all[index];
        const auto label = static_cast<Label>(run.zone);
        for (; column < run.end; ++column) {
            changed += cells[column] != label ? 1 : 0;
            cells[column] = label;
        }
    }
    return changed;
}

}  // namespace

Runs runs_by_strips(const Map& map, core::Progress& progress,
                    const std::function<Runs(std::uint64_t first, std::uint64_t end)>& strip) {
    const Strips strips(map);
    std::vector<Runs> parts(strips.count());
    core::parallel_for(parts.size(), core::hardware_threads(), [&](std::uint64_t index, std::uint32_t worker) {
        parts[index] = strip(strips.first_row(index), strips.first_row(index + 1));
        if (worker == 0) {
            progress.report(static_cast<double>(index) / static_cast<double>(parts.size()));
        }
    });
    return joined(std::move(parts));
}

Runs runs_of(const Map& map, core::Progress& progress) {
    return runs_by_strips(map, progress, [&](std::uint64_t first, std::uint64_t end) {
        Runs runs;
        with_labels(map.labels, [&](auto cells) {
            for (std::uint64_t row = first; row < end; ++row) {
                const auto* labels = &cells[row * map.width];
                runs.add_row(map.width, [&](std::uint64_t column) { return zone_of(labels[column]); });
            }
        });
        return runs;
    });
}

std::uint64_t write_runs(const Runs& runs, const Map& map) {
    const Strips strips(map);
    std::atomic<std::uint64_t> changed = 0;
    core::parallel_for(strips.count(), core::hardware_threads(), [&](std::uint64_t strip, std::uint32_t) {
        with_labels(map.labels, [&](auto cells) {
            for (std::uint64_t row = strips.first_row(strip); row < strips.first_row(strip + 1); ++row) {
                changed += write_row(runs, row, &cells[row * map.width]);
            }
        });
    });
    return changed;
}

}  // namespace heddle::algorithms::zones
