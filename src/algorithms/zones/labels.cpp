#include "algorithms/zones/labels.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace heddle::algorithms::zones {

void check_on_host(const core::Array& array, const char* job, const char* name) {
    if (array.buffer != nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "{} runs on the CPU and needs {} in host memory, but got a buffer. Read it into an array first.",
                   job, name);
    }
}

std::uint32_t zones_in(const core::Array& labels, std::uint32_t limit, const char* job) {
    return with_labels(labels, [&](auto cells) {
        // No-data wraps round to 0, and any other negative label to more than a limit can be.
        const auto zones_up_to = [](auto label) { return static_cast<std::uint32_t>(zone_of(label)) + 1; };
        std::uint32_t zones = 0;
        for (const auto label : cells) {
            zones = std::max(zones, zones_up_to(label));
        }
        if (zones > limit) {
            const auto wrong = std::ranges::find_if(cells, [&](auto label) { return zones_up_to(label) > limit; });
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs labels from 0 to {}, or {} for no-data, but cell {} has {}.",
                       job, limit - 1, labels.element.size == 1 ? UINT8_MAX : no_zone, wrong - cells.begin(),
                       zone_of(*wrong));
        }
        return zones;
    });
}

}  // namespace heddle::algorithms::zones
