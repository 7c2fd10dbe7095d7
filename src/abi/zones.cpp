#include <heddle/heddle.h>

#include <mutex>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/stacks.hpp"
#include "algorithms/zones/simplify.hpp"
#include "algorithms/zones/statistics.hpp"

struct heddle_statistics {
    heddle::algorithms::zones::Statistics statistics;
    std::mutex mutex{};
};

using heddle::abi::guarded;
using heddle::abi::required;

heddle_status heddle_zones_simplify(const heddle_array* labels, const heddle_simplify_options* options,
                                    uint64_t* changed) {
    return guarded([&] {
        constexpr const char* name = "heddle_zones_simplify: options";
        const heddle_simplify_options given = heddle::abi::read_sized(&required(options, name), name);
        heddle::core::Progress progress(given.progress, given.progress_user);
        const std::uint64_t count = heddle::algorithms::zones::simplify(
            heddle::abi::read_array(required(labels, "heddle_zones_simplify: labels"), "The labels"),
            {.width = given.width, .smoothing = given.smoothing, .least_patch = given.least_patch}, progress);
        if (changed != nullptr) {
            *changed = count;
        }
    });
}

heddle_status heddle_statistics_create(uint32_t zone_count, uint32_t bands, heddle_statistics** statistics) {
    return guarded([&] {
        required(statistics, "heddle_statistics_create: statistics");
        *statistics = new heddle_statistics{{zone_count, bands}};
    });
}

heddle_status heddle_statistics_add(heddle_statistics* statistics, const heddle_stack* chunk,
                                    const heddle_array* labels, const heddle_array* cell_areas) {
    return guarded([&] {
        const std::scoped_lock lock(required(statistics, "heddle_statistics_add: statistics").mutex);
        statistics->statistics.add(
            heddle::abi::read_stack(chunk, "heddle_statistics_add: chunk"),
            heddle::abi::read_array(required(labels, "heddle_statistics_add: labels"), "The labels"),
            cell_areas == nullptr ? std::nullopt : heddle::abi::read_optional(*cell_areas, "The cells' areas"));
    });
}

heddle_status heddle_statistics_get_info(heddle_statistics* statistics, heddle_statistics_info* info) {
    return guarded([&] {
        const std::scoped_lock lock(required(statistics, "heddle_statistics_get_info: statistics").mutex);
        const auto& table = statistics->statistics.table();
        heddle::abi::write_sized(info,
                                 {.size = 0,
                                  .count = statistics->statistics.zones(),
                                  .bands = statistics->statistics.bands(),
                                  .counts = table.counts.data(),
                                  .areas = table.areas.data(),
                                  .means = table.means.data(),
                                  .deviations = table.deviations.data(),
                                  .minima = table.minima.data(),
                                  .maxima = table.maxima.data()},
                                 "heddle_statistics_get_info: info");
    });
}

void heddle_statistics_release(heddle_statistics* statistics) {
    delete statistics;
}
