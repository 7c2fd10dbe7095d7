#include "tuning/plan/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace heddle::tuning {

Entry entry_for(const Choice& choice) {
    constexpr std::size_t most_timings = 8;
    std::vector<Trial> timed = choice.trials;
    std::erase_if(timed, [](const Trial& trial) { return trial.samples == 0; });
    std::ranges::stable_sort(
        timed, {}, [&](const Trial& trial) { return std::pair(trial.index != choice.index, trial.milliseconds); });
    timed.resize(std::min(timed.size(), most_timings));
    Entry entry{{choice.point.source, choice.candidate.identity}, {}};
    for (const Trial& trial : timed) {
        entry.timings.push_back(
            {describe(trial.candidate.identity), trial.milliseconds, trial.candidate.workspace_bytes});
    }
    return entry;
}

std::vector<Difference> differences(const Plan& first, const Plan& second) {
    std::map<Key, Difference> all;
    for (const auto& [key, entry] : first) {
        all[key].first = entry.decision;
    }
    for (const auto& [key, entry] : second) {
        all[key].second = entry.decision;
    }
    std::vector<Difference> found;
    for (const auto& [key, pair] : all) {
        if (pair.first != pair.second) {
            found.push_back({key, pair.first, pair.second});
        }
    }
    return found;
}

std::string describe(const Key& key, const Decision& decision) {
    return fmt::format("{}{}: {}", describe(key), decision.source.empty() ? "" : ", source " + decision.source,
                       describe(decision.chosen, key.formats));
}

}  // namespace heddle::tuning
