// The plan reader and the plan writer: what a selector does about its plan, in each mode.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "tuning/plan/plan.hpp"

namespace heddle::tuning {

class PlanKeeper {
public:
    /// Null if there is to be no plan. The arguments are as in heddle_selector_options.
    static std::unique_ptr<PlanKeeper> open(const std::optional<std::string>& path, heddle_plan_mode mode);

    PlanKeeper(const std::filesystem::path& path, heddle_plan_mode mode);

    // These two give the recorded candidate, or nothing if the choice is to be made anew.
    const Identity* recorded(const ChoicePoint& point) const;
    std::optional<std::size_t> select(const ChoicePoint& point, std::span<const Candidate> candidates) const;
    /// The plan cannot be followed here. A replay fails, and a preferred plan gives notice.
    void miss(const ChoicePoint& point, const std::string& cause, const std::string& present = {}) const;
    /// Whether it replays, and has no entry of that name.
    bool replays_without(const std::string& name) const;
    /// Verifies a replayed choice, and records a new one.
    void report(const Choice& choice);

private:
    /// The entry for another choice point of that name that differs least.
    Plan::const_iterator nearest(const Key& key) const;
    std::optional<Decision> written(const Key& key) const;
    void record(const Choice& choice);

    std::filesystem::path path_;
    heddle_plan_mode mode_;
    Plan recorded_;  ///< As the file was at the start.
    mutable std::mutex mutex_;
    std::map<Key, Decision> written_;
};

/// Whether HEDDLE_PLAN or HEDDLE_PLAN_MODE is set.
bool environment_asks_for_plan();

}  // namespace heddle::tuning
