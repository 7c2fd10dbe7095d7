#include "scenario/stored.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/utf8.hpp"

namespace heddle::scenario {
namespace {

const char* implementation_of(bool finest) {
    return finest ? "finest partitions" : "partitions";
}

}  // namespace

void check_name(const std::string& name, const char* kind) {
    const auto is_barred = [](unsigned char letter) {
        return letter < ' ' || letter == ',' || letter == ':' || letter == ';';
    };
    if (name.empty() || name.front() == ' ' || name.back() == ' ' || std::ranges::any_of(name, is_barred) ||
        !core::is_utf8(name)) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "A {} needs a name in UTF-8, with no comma, colon, semicolon or control character and no blank at "
                   "its ends, but has \"{}\".",
                   kind, name);
    }
}

tuning::ChoicePoint point_of(const std::string& scenario, std::span<const std::size_t> workloads,
                             const Switchboard& board, const core::DeviceInfo& device) {
    std::set<std::string> parts;
    for (const std::size_t index : workloads) {
        const Workload& workload = board.workload(index);
        parts.insert(fmt::format("{}:{}:{}:{}:{}", workload.name, workload.period_ms, workload.deadline_ms,
                                 workload.offset_ms, core::digest(workload.source)));
    }
    return {{.name = "scenario " + scenario, .kind = device.architecture, .units = device.units},
            core::digest(fmt::to_string(fmt::join(parts, ";"))).substr(0, 16)};
}

tuning::Identity identity_of(const Mapping& mapping, const Switchboard& board, bool finest) {
    std::string tactic;
    for (const Share& share : mapping) {
        tactic += fmt::format("{}{}", tactic.empty() ? "" : "; ", share.units);
        for (const std::size_t index : share.workloads) {
            tactic += fmt::format("{} {}", index == share.workloads.front() ? ':' : ',', board.workload(index).name);
        }
    }
    return {implementation_of(finest), tactic, {}};
}

Mapping mapping_in(const tuning::Identity& identity, std::span<const std::size_t> workloads, const Switchboard& board,
                   bool finest) {
    Mapping mapping;
    std::vector<std::size_t> unplaced(workloads.begin(), workloads.end());
    std::istringstream shares(identity.tactic);
    for (std::string text; std::getline(shares, text, ';');) {
        std::istringstream words(text);
        Share& share = mapping.emplace_back();
        (words >> share.units).ignore();
        for (std::string name; std::getline(words >> std::ws, name, ',');) {
            const auto named =
                std::ranges::find_if(unplaced, [&](std::size_t index) { return board.workload(index).name == name; });
            if (named != unplaced.end()) {
                share.workloads.push_back(*named);
                unplaced.erase(named);
            }
        }
    }
    if (!unplaced.empty() || identity_of(mapping, board, finest) != identity) {
        core::fail(HEDDLE_ERROR_PLAN, "Expected {}, and each workload once, as in \"8: left; 16: right, rear\".",
                   implementation_of(finest));
    }
    return mapping;
}

}  // namespace heddle::scenario
