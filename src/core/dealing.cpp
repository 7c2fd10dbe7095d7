#include "core/dealing.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"

namespace heddle::core {
namespace {

std::uint64_t groups_for(std::uint64_t units, const Groups& groups) {
    return std::max<std::uint64_t>(1, (units + groups.units_each - 1) / groups.units_each);
}

[[noreturn]] void refuse(const DeviceInfo& device, const Groups& groups, std::span<const std::uint32_t> units,
                         std::uint64_t needed) {
    if (device.kind == HEDDLE_DEVICE_CPU) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "Cannot split off {} units: that takes {} CPU threads, and this process may use {}.",
             fmt::join(units, " + "), needed, groups.count);
    }
    fail(HEDDLE_ERROR_ARGUMENT,
         "Cannot split off {} units: that takes {} groups, and the {} SMs of {} make {} groups of {}{}. Ask for "
         "fewer{}.",
         fmt::join(units, " + "), needed, device.units, device.id, groups.count, groups.units_each,
         groups.rest == 0 ? "" : fmt::format(" and a rest of {}", groups.rest),
         groups.units_each > 2 ? ", or for the finest split" : "");
}

}  // namespace

std::vector<Range> deal(const DeviceInfo& device, const Groups& groups, std::span<const std::uint32_t> units) {
    if (units.empty() || std::ranges::count(units, 0) > 1) {
        fail(HEDDLE_ERROR_ARGUMENT, "A split needs {}.",
             units.empty() ? "at least one partition"
                           : "a number of units for all its partitions but one, which takes what is left");
    }
    std::vector<std::uint64_t> counts(units.size());
    std::ranges::transform(units, counts.begin(), [&](std::uint32_t wanted) { return groups_for(wanted, groups); });
    std::uint64_t needed = std::reduce(counts.begin(), counts.end());
    auto with_rest = static_cast<std::size_t>(std::ranges::find(units, 0) - units.begin());
    if (needed > groups.count) {
        // The rest goes where it saves most groups, and among equals to the largest.
        const auto saving = [&](std::size_t index) {
            return std::pair(counts[index] - groups_for(units[index] - std::min(units[index], groups.rest), groups),
                             units[index]);
        };
        with_rest = 0;
        for (std::size_t index = 1; index < units.size(); ++index) {
            with_rest = saving(index) >= saving(with_rest) ? index : with_rest;
        }
        const std::uint64_t saved = saving(with_rest).first;
        needed -= saved;
        counts[with_rest] -= saved;
    }
    if (needed > groups.count) {
        refuse(device, groups, units, needed);
    }
    std::vector<Range> ranges;
    std::uint32_t first = 0;
    for (std::size_t index = 0; index < units.size(); ++index) {
        const auto count = static_cast<std::uint32_t>(counts[index] + (units[index] == 0 ? groups.count - needed : 0));
        ranges.push_back({first, count, index == with_rest && groups.rest != 0});
        first += count;
    }
    return ranges;
}

std::vector<std::uint32_t> units_for_shares(const Groups& groups, std::span<const double> shares) {
    constexpr double rounding = 1e-6;
    const double sum = std::reduce(shares.begin(), shares.end());
    if (!std::ranges::all_of(shares, [](double share) { return share > 0; }) || sum > 1 + rounding) {
        fail(HEDDLE_ERROR_ARGUMENT, "Shares must each be over 0 and add up to 1 at most, but are {}.",
             fmt::join(shares, ", "));
    }
    const double in_all = groups.count + (static_cast<double>(groups.rest) / groups.units_each);
    std::vector<std::uint32_t> units(shares.size());
    std::ranges::transform(shares, units.begin(), [&](double share) {
        return static_cast<std::uint32_t>(std::max(1.0, std::floor((share + rounding) * in_all))) * groups.units_each;
    });
    if (sum >= 1 - rounding) {
        units[std::ranges::max_element(shares) - shares.begin()] = 0;
    }
    return units;
}

}  // namespace heddle::core
