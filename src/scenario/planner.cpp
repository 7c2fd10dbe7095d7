#include "scenario/planner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "scenario/latencies.hpp"

namespace heddle::scenario {
namespace {

constexpr int most_confirmations = 10;

/// Sizes are counted in groups here. The partition that has all of them has the rest too.
class Planner {
public:
    Planner(const std::string& scenario, std::span<const std::size_t> workloads, const core::Groups& groups,
            Gauge& gauge)
        : scenario_(scenario), groups_(groups), gauge_(gauge) {
        for (const std::size_t index : workloads) {
            if (gauge.workload(index).is_background()) {
                background_.push_back(index);
            } else {
                parties_.push_back({{index}});
            }
        }
        room_ = groups.count - (background_.empty() || groups.count == 1 ? 0 : 1);
    }

    Planned run() {
        for (Party& party : parties_) {
            party.size = party.least = size_for_one(party.members.front());
        }
        while (used() > room_) {
            merge_the_smallest();
        }
        for (int attempt = 1;; ++attempt) {
            Planned planned = confirm();
            const std::optional<std::size_t> late = latest(planned.confirmed);
            if (!late) {
                return trim(std::move(planned));
            }
            if (attempt == most_confirmations || !make_room(planned.confirmed, attempt)) {
                const auto share = std::ranges::find_if(
                    planned.mapping, [&](const Share& one) { return std::ranges::count(one.workloads, *late) != 0; });
                refuse(*late, "With all of the scenario running", share->units, planned.confirmed[*late]);
            }
        }
    }

private:
    /// Workloads that share a partition.
    struct Party {
        std::vector<std::size_t> members;
        std::uint32_t size = 0;
        std::uint32_t least = 0;  ///< Smaller sizes are ruled out.
    };

    Planned confirm() {
        Planned planned{mapping(), {}};
        planned.confirmed = gauge_.together(planned.mapping);
        return planned;
    }

    /// One that falls behind its period can hold a long deadline for as long as a trial lasts, but not for ever.
    bool holds(std::size_t index, const std::vector<heddle_latency>& latencies) const {
        const heddle_latency& latency = latencies[index];
        return latency.frames != 0 && !misses_too_many(latency.missed, latency.frames) &&
               latency.median_ms <= gauge_.workload(index).period_ms;
    }

    bool holds(const Party& party, const std::vector<heddle_latency>& latencies) const {
        return std::ranges::all_of(party.members, [&](std::size_t index) { return holds(index, latencies); });
    }

    std::uint32_t units_of(std::uint32_t size) const {
        return core::Range{0, size, size == groups_.count}.units(groups_);
    }

    std::uint32_t used() const {
        std::uint32_t sum = 0;
        for (const Party& party : parties_) {
            sum += party.size;
        }
        return sum;
    }

    /// At worst each waits for all the others.
    bool fit(const std::vector<std::size_t>& members, std::uint32_t size) {
        double latency = 0;
        double deadline = HUGE_VAL;
        double load = 0;
        for (const std::size_t index : members) {
            const heddle_latency alone = gauge_.alone(index, units_of(size));
            latency += alone.p99_ms;
            deadline = std::min(deadline, gauge_.workload(index).deadline_ms);
            load += alone.median_ms / gauge_.workload(index).period_ms;
        }
        return latency <= deadline && load <= 1;
    }

    /// It tries sizes that grow by half, all of them for the curve's sake, and then those below the first that fits.
    std::optional<std::uint32_t> least_size(const std::vector<std::size_t>& members) {
        std::optional<std::uint32_t> least;
        for (std::uint32_t before = 0, size = 1; before < room_;
             before = std::exchange(size, std::min(room_, size + std::max(1U, size / 2)))) {
            if (!fit(members, size) || least) {
                continue;
            }
            for (least = size; before + 1 < *least;) {
                const std::uint32_t middle = (before + *least) / 2;
                (fit(members, middle) ? *least : before) = middle;
            }
        }
        return least;
    }

    /// One slow frame can spoil a 99th percentile, so only the median rules a workload out here.
    std::uint32_t size_for_one(std::size_t index) {
        if (const std::optional<std::uint32_t> size = least_size({index})) {
            return *size;
        }
        const heddle_latency best = gauge_.alone(index, units_of(room_));
        if (best.median_ms > std::min(gauge_.workload(index).deadline_ms, gauge_.workload(index).period_ms)) {
            refuse(index, "Even alone", units_of(room_), best);
        }
        return room_;
    }

    /// Their frames need not come at once, so only a trial tells how much of it they need.
    Party with_all_the_room(std::vector<std::size_t> members) {
        std::ranges::sort(members);
        std::uint32_t least = 1;
        for (const std::size_t index : members) {
            least = std::max(least, size_for_one(index));
        }
        return {std::move(members), room_, least};
    }

    void merge_the_smallest() {
        std::ranges::stable_sort(parties_, {},
                                 [](const Party& party) { return std::pair(party.size, party.members.size()); });
        Party& kept = parties_[1];
        kept.members.insert(kept.members.end(), parties_[0].members.begin(), parties_[0].members.end());
        std::ranges::sort(kept.members);
        const std::optional<std::uint32_t> size = least_size(kept.members);
        kept = size ? Party{kept.members, *size, *size} : with_all_the_room(kept.members);
        parties_.erase(parties_.begin());
        std::ranges::sort(parties_, {}, &Party::members);
    }

    /// The workload that missed the largest share of its deadlines, if any missed too many.
    std::optional<std::size_t> latest(const std::vector<heddle_latency>& latencies) const {
        const auto share_missed = [&](std::size_t index) {
            return static_cast<double>(latencies[index].missed + 1) / static_cast<double>(latencies[index].frames + 1);
        };
        std::optional<std::size_t> worst;
        for (const Party& party : parties_) {
            for (const std::size_t index : party.members) {
                if (!holds(index, latencies) && (!worst || share_missed(index) > share_missed(*worst))) {
                    worst = index;
                }
            }
        }
        return worst;
    }

    /// Grows the partitions of those that were late, faster with each attempt. With no room for that, all share one.
    /// The last attempt has all the room, so that a refusal is never for want of attempts.
    bool make_room(const std::vector<heddle_latency>& latencies, int attempt) {
        const std::uint32_t before = used();
        for (Party& party : parties_) {
            if (!holds(party, latencies)) {
                party.least = party.size + 1;
                party.size += std::min(room_ - used(), std::max(1U, party.size * (attempt - 1) / 4));
            }
        }
        if (used() != before && attempt + 1 < most_confirmations) {
            return true;
        }
        if (parties_.size() == 1) {
            parties_.front().size = room_;
            return before != room_;
        }
        std::vector<std::size_t> all;
        for (const Party& party : parties_) {
            all.insert(all.end(), party.members.begin(), party.members.end());
        }
        parties_ = {with_all_the_room(std::move(all))};
        return true;
    }

    /// Halves its way back over the sizes that were skipped, for all parties at once. `best` is of the present sizes.
    Planned trim(Planned best) {
        const auto may_shrink = [](const Party& party) { return party.least < party.size; };
        while (std::ranges::any_of(parties_, may_shrink)) {
            std::vector<Party> held = parties_;
            for (Party& party : parties_) {
                party.size = std::min(party.size, (party.least + party.size) / 2);
            }
            Planned tried = confirm();
            if (!latest(tried.confirmed)) {
                best = std::move(tried);
                continue;
            }
            // If none that shrank was late itself, the blame is on all of them.
            const auto is_late = [&](const Party& party) {
                return may_shrink(party) && !holds(party, tried.confirmed);
            };
            const bool is_known_who = std::ranges::any_of(held, is_late);
            for (std::size_t index = 0; index < held.size(); ++index) {
                if (!is_known_who || is_late(held[index])) {
                    held[index].least = parties_[index].size + 1;
                }
            }
            parties_ = std::move(held);
        }
        return best;
    }

    Mapping mapping() const {
        Mapping shares;
        for (const Party& party : parties_) {
            shares.push_back({units_of(party.size), party.members});
        }
        if (!background_.empty() && used() == groups_.count) {
            shares.front().workloads.insert(shares.front().workloads.end(), background_.begin(), background_.end());
        } else if (!background_.empty()) {
            shares.push_back({units_of(groups_.count) - (used() * groups_.units_each), background_});
        }
        return shares;
    }

    [[noreturn]] void refuse(std::size_t index, const char* circumstance, std::uint32_t units,
                             const heddle_latency& latency) const {
        const Workload& workload = gauge_.workload(index);
        core::fail(HEDDLE_ERROR_DEADLINE,
                   "The workload {} cannot fit in the scenario {}. {}, on {} of {} units, its latency had a median of "
                   "{:.3g} ms and a 99th percentile of {:.3g} ms. Its deadline is {} ms and its period {} ms. Give it "
                   "more time or less work.",
                   workload.name, scenario_, circumstance, units, units_of(groups_.count), latency.median_ms,
                   latency.p99_ms, workload.deadline_ms, workload.period_ms);
    }

    const std::string& scenario_;
    core::Groups groups_;
    Gauge& gauge_;
    std::vector<Party> parties_;
    std::vector<std::size_t> background_;
    std::uint32_t room_;  ///< For the workloads that have deadlines.
};

}  // namespace

Planned plan(const std::string& scenario, std::span<const std::size_t> workloads, const core::Groups& groups,
             Gauge& gauge) {
    return Planner(scenario, workloads, groups, gauge).run();
}

}  // namespace heddle::scenario
