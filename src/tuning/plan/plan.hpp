// A plan in memory.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tuning/model.hpp"

namespace heddle::tuning {

/// What two plans must share to be equal.
struct Decision {
    std::string source;
    Identity chosen;

    bool operator==(const Decision&) const = default;
};

/// For people to read. No choice depends on it.
struct Timing {
    std::string candidate;
    double milliseconds = 0;
    std::uint64_t workspace_bytes = 0;
};

struct Entry {
    Decision decision;
    std::vector<Timing> timings;
};

using Plan = std::map<Key, Entry>;

Entry entry_for(const Choice& choice);

struct Difference {
    Key key;
    std::optional<Decision> first;
    std::optional<Decision> second;
};

std::vector<Difference> differences(const Plan& first, const Plan& second);

/// The choice point, its source if it has one, and what was chosen.
std::string describe(const Key& key, const Decision& decision);

}  // namespace heddle::tuning
