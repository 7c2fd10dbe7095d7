#pragma once

#include <array>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "cuda/context.hpp"

namespace heddle::cuda {

/// Two splits of a GPU overlap in ways that the driver does not tell. So there is one at each step, into the smallest
/// groups, and a partition joins some of those. Each green context is made once and kept, since other code may hold its
/// streams.
class GreenContexts {
public:
    explicit GreenContexts(Context& context) : context_(context) {}

    core::Groups groups(bool finest);
    Reach reach_of(bool finest, const core::Range& range);
    /// Of another's stream. Refuses one that cannot use this device's memory and code.
    Reach reach_of(StreamHandle stream);

private:
    struct Split {
        std::vector<SmResource> groups;
        SmResource rest;
    };

    /// The caller holds the lock.
    const Split& split(bool finest);
    Reach reach_of(GreenHandle green);

    Context& context_;
    std::mutex mutex_;
    std::array<std::optional<Split>, 2> splits_;
    std::map<std::pair<bool, core::Range>, Reach> made_;
};

}  // namespace heddle::cuda
