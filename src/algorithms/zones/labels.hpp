// The rules about a caller's labels that every job on zones shares.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <span>
#include <utility>

#include "core/array.hpp"

namespace heddle::algorithms::zones {

constexpr std::int32_t no_zone = -1;

constexpr std::int32_t zone_of(std::int32_t label) {
    return label;
}

constexpr std::int32_t zone_of(std::uint8_t label) {
    return label == UINT8_MAX ? no_zone : label;
}

/// Calls visit(span) for labels that check_labels() has passed.
template <class Visit>
auto with_labels(const core::Array& labels, const Visit& visit) {
    void* host = labels.host;
    return labels.element.type == HEDDLE_TYPE_UINT8 ? visit(std::span(static_cast<std::uint8_t*>(host), labels.count))
                                                    : visit(std::span(static_cast<std::int32_t*>(host), labels.count));
}

/// `name` is what messages call the array.
void check_on_host(const core::Array& array, const char* job, const char* name);

/// One more than the greatest label. Refuses a label that is neither no-data nor below `limit`.
std::uint32_t zones_in(const core::Array& labels, std::uint32_t limit, const char* job);

/// Finds the zone with the most votes. Zones ascend, so a tie goes to the one nearest to `own`, and then to the lower.
class Election {
public:
    explicit Election(std::int32_t own) : own_(own), winner_(own) {}

    void enter(std::int32_t zone, std::uint64_t votes) {
        if (votes > most_ || (votes == most_ && rank(zone) < rank(winner_))) {
            most_ = votes;
            winner_ = zone;
        }
    }

    /// `own`, if none was entered.
    std::int32_t winner() const { return winner_; }

private:
    std::pair<std::int32_t, std::int32_t> rank(std::int32_t zone) const { return {std::abs(zone - own_), zone}; }

    std::int32_t own_;
    std::int32_t winner_;
    std::uint64_t most_ = 0;
};

}  // namespace heddle::algorithms::zones
