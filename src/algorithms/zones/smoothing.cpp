#include "algorithms/zones/smoothing.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "algorithms/zones/labels.hpp"

namespace heddle::algorithms::zones {
namespace {

/// How many cells of each zone lie in the window. It lists the zones that it has met, so that a map of many zones
/// costs only as much as those nearby.
class Votes {
public:
    explicit Votes(std::uint32_t zones) : tallies_(zones) {}

    void add(std::int32_t zone) {
        if (zone == no_zone) {
            return;
        }
        Tally& tally = tallies_[zone];
        ++tally.votes;
        ++total_;
        if (!tally.is_listed) {
            tally.is_listed = true;
            listed_.push_back(zone);
        }
    }

    void remove(std::int32_t zone) {
        if (zone != no_zone) {
            --tallies_[zone].votes;
            --total_;
        }
    }

    void clear() {
        for (const std::int32_t zone : listed_) {
            tallies_[zone] = {};
        }
        listed_.clear();
        total_ = 0;
    }

    std::int32_t commonest(std::int32_t own) {
        if (own == no_zone || 2 * tallies_[own].votes >= total_) {
            return own;
        }
        Election election(own);
        std::erase_if(listed_, [&](std::int32_t zone) {
            Tally& tally = tallies_[zone];
            election.enter(zone, tally.votes);
            tally.is_listed = tally.votes != 0;
            return !tally.is_listed;
        });
        return election.winner();
    }

private:
    struct Tally {
        std::uint64_t votes = 0;
        bool is_listed = false;
    };

    std::vector<Tally> tallies_;
    std::vector<std::int32_t> listed_;
    std::uint64_t total_ = 0;
};

/// The window slides along the row, so a step costs one column that enters and one that leaves.
template <class Label>
void add_smoothed_row(const Map& map, std::span<Label> cells, std::uint64_t row, std::uint64_t radius, Votes& votes,
                      Runs& runs) {
    const std::uint64_t width = map.width;
    const std::uint64_t top = (row - std::min(row, radius)) * width;
    const std::uint64_t bottom = std::min(row + radius + 1, map.height) * width;
    // A column beyond either edge, where the left one wraps round, is no-data.
    const auto exchange = [&](std::uint64_t leaving, std::uint64_t entering) {
        for (std::uint64_t start = top; start < bottom; start += width) {
            const std::int32_t left = leaving < width ? zone_of(cells[start + leaving]) : no_zone;
            const std::int32_t entered = entering < width ? zone_of(cells[start + entering]) : no_zone;
            if (left != entered) {
                votes.remove(left);
                votes.add(entered);
            }
        }
    };
    votes.clear();
    for (std::uint64_t column = 0; column < std::min(radius, width); ++column) {
        exchange(width, column);
    }
    runs.add_row(width, [&](std::uint64_t column) {
        exchange(column - radius - 1, column + radius);
        return votes.commonest(zone_of(cells[(row * width) + column]));
    });
}

}  // namespace

Runs smoothed(const Map& map, std::uint32_t radius, core::Progress& progress) {
    return runs_by_strips(map, progress, [&](std::uint64_t first, std::uint64_t end) {
        Runs runs;
        Votes votes(map.zones);
        with_labels(map.labels, [&](auto cells) {
            for (std::uint64_t row = first; row < end; ++row) {
                add_smoothed_row(map, cells, row, radius, votes, runs);
            }
        });
        return runs;
    });
}

}  // namespace heddle::algorithms::zones
