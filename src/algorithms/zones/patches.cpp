#include "algorithms/zones/patches.hpp"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "algorithms/zones/labels.hpp"
#include "core/error.hpp"

namespace heddle::algorithms::zones {
namespace {

using RunIndex = std::uint32_t;

/// Sets of runs. A patch goes by its first run, which holds its zone and its size.
class Patches {
public:
    Patches(Runs& runs, std::uint32_t zones) : runs_(runs), borders_(zones) { nodes_.reserve(runs.all.size()); }

    /// Rows come in order.
    void add_row(std::uint64_t row) {
        auto above = static_cast<RunIndex>(runs_.row_starts[row == 0 ? 0 : row - 1]);
        for (auto run = static_cast<RunIndex>(runs_.row_starts[row]); run < runs_.row_starts[row + 1]; ++run) {
            const auto [end, zone] = runs_.all[run];
            const std::uint32_t start = runs_.start_of(run, row);
            nodes_.push_back({.parent = run, .next = run, .cells = end - start});
            if (row == 0) {
                continue;
            }
            above = each_overlap(above, start, end, [&, own = zone](RunIndex other, std::uint32_t) {
                if (own != no_zone && runs_.all[other].zone == own) {
                    join(run, other);
                }
            });
        }
    }

    /// 0 for a run of no-data, and for one that is not the first of its patch.
    std::uint64_t cells_of(RunIndex patch) const {
        return nodes_[patch].parent == patch && runs_.all[patch].zone != no_zone ? nodes_[patch].cells : 0;
    }

    /// Gives the patch that it is part of afterwards.
    RunIndex absorb(RunIndex patch) {
        find_neighbours(patch);
        Election election(runs_.all[patch].zone);
        for (const RunIndex neighbour : neighbours_) {
            const std::int32_t zone = runs_.all[neighbour].zone;
            election.enter(zone, std::exchange(borders_[zone], 0));
        }
        runs_.all[patch].zone = election.winner();
        for (const RunIndex neighbour : neighbours_) {
            if (runs_.all[neighbour].zone == election.winner()) {
                join(patch, neighbour);
            }
        }
        return patch_of(patch);
    }

    void give_runs_their_zones() {
        for (RunIndex run = 0; run < nodes_.size(); ++run) {
            runs_.all[run].zone = runs_.all[patch_of(run)].zone;
        }
    }

private:
    struct Node {
        RunIndex parent;
        RunIndex next;  ///< A patch's runs form a ring.
        std::uint64_t cells;
    };

    RunIndex patch_of(RunIndex run) {
        while (nodes_[run].parent != run) {
            run = nodes_[run].parent = nodes_[nodes_[run].parent].parent;
        }
        return run;
    }

    void join(RunIndex one, RunIndex other) {
        const auto [first, second] = std::minmax({patch_of(one), patch_of(other)});
        if (first != second) {
            nodes_[second].parent = first;
            nodes_[first].cells += nodes_[second].cells;
            std::swap(nodes_[first].next, nodes_[second].next);
        }
    }

    /// Calls visit(run, length) for the runs that cover a range of columns. `run` holds column `start`, and the result
    /// column `end`.
    template <class Visit>
    RunIndex each_overlap(RunIndex run, std::uint32_t start, std::uint32_t end, const Visit& visit) const {
        while (start < end) {
            const std::uint32_t stop = std::min(runs_.all[run].end, end);
            visit(run, stop - start);
            start = stop;
            run += runs_.all[run].end == stop ? 1 : 0;
        }
        return run;
    }

    RunIndex run_at(std::uint64_t row, std::uint32_t column) const {
        const Run* all = runs_.all.data();
        return static_cast<RunIndex>(std::ranges::upper_bound(all + runs_.row_starts[row],
                                                              all + runs_.row_starts[row + 1], column, {}, &Run::end) -
                                     all);
    }

    /// Lists the patches that touch this one, some more than once, and adds up the border with each zone.
    void find_neighbours(RunIndex patch) {
        neighbours_.clear();
        const auto touch = [&](RunIndex run, std::uint32_t length) {
            const RunIndex neighbour = patch_of(run);
            if (const std::int32_t zone = runs_.all[neighbour].zone; neighbour != patch && zone != no_zone) {
                borders_[zone] += length;
                neighbours_.push_back(neighbour);
            }
        };
        const std::vector<std::uint64_t>& row_starts = runs_.row_starts;
        RunIndex run = patch;
        do {
            const std::uint64_t row = std::ranges::upper_bound(row_starts, run) - row_starts.begin() - 1;
            const std::uint32_t start = runs_.start_of(run, row);
            if (start != 0) {
                touch(run - 1, 1);
            }
            if (run + 1 != row_starts[row + 1]) {
                touch(run + 1, 1);
            }
            for (const std::uint64_t beside : {row - 1, row + 1}) {
                if (beside < runs_.height()) {
                    each_overlap(run_at(beside, start), start, runs_.all[run].end, touch);
                }
            }
            run = nodes_[run].next;
        } while (run != patch);
    }

    Runs& runs_;
    std::vector<Node> nodes_;
    std::vector<std::uint64_t> borders_;  ///< For each zone. All are 0 between calls.
    std::vector<RunIndex> neighbours_;
};

}  // namespace

void absorb_small_patches(Runs& runs, std::uint32_t zones, std::uint64_t least, core::Progress& progress) {
    if (runs.all.size() >= UINT32_MAX) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "Removing small patches takes a map of fewer than {} runs of equal labels, but got {}. Smooth it.",
                   UINT32_MAX, runs.all.size());
    }
    constexpr double share_for_finding = 0.25;
    Patches patches(runs, zones);
    for (std::uint64_t row = 0; row < runs.height(); ++row) {
        patches.add_row(row);
        progress.report(share_for_finding * static_cast<double>(row) / static_cast<double>(runs.height()));
    }

    std::map<std::uint64_t, std::vector<RunIndex>> waiting_by_size;
    std::uint64_t waiting = 0;
    const auto wait_if_small = [&](RunIndex patch, std::uint64_t more_than) {
        if (const std::uint64_t cells = patches.cells_of(patch); cells > more_than && cells < least) {
            waiting_by_size[cells].push_back(patch);
            ++waiting;
        }
    };
    for (RunIndex run = 0; run < runs.all.size(); ++run) {
        wait_if_small(run, 0);
    }
    // A patch joins one that is no smaller, so a run is visited once for each doubling at most.
    std::uint64_t done = 0;
    while (!waiting_by_size.empty()) {
        auto smallest = waiting_by_size.extract(waiting_by_size.begin());
        std::ranges::sort(smallest.mapped());
        for (const RunIndex patch : smallest.mapped()) {
            if (patches.cells_of(patch) == smallest.key()) {
                wait_if_small(patches.absorb(patch), smallest.key());
            }
            if (++done % 1024 == 0) {
                progress.report(share_for_finding +
                                ((1 - share_for_finding) * static_cast<double>(done) / static_cast<double>(waiting)));
            }
        }
    }
    patches.give_runs_their_zones();
}

}  // namespace heddle::algorithms::zones
