// The one place that picks among candidates.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tuning/plan/keeper.hpp"
#include "tuning/trial/tuner.hpp"

namespace heddle::tuning {

class Selector {
public:
    /// As heddle_selector_options describes them.
    struct Options {
        heddle_policy policy = HEDDLE_POLICY_DEFAULT;
        std::optional<std::uint64_t> workspace_limit;
        std::optional<std::string> plan;
        heddle_plan_mode plan_mode = HEDDLE_PLAN_DEFAULT;
        Effort effort;
        std::function<std::vector<std::size_t>(const ChoicePoint&, std::span<const Candidate>)> select;
        std::function<void(const std::shared_ptr<const Choice>&)> report;
        heddle_progress_callback progress = nullptr;
        std::shared_ptr<void> user;
    };

    explicit Selector(Options options);

    /// The choice is prepared if it was made just now. Any thread may call it, and so may a trial.
    std::shared_ptr<const Choice> choose(Contest& contest);

    /// For candidates that are too many to list. `adopt` takes the recorded one or throws; else `find` makes the
    /// choice.
    heddle_choice_origin pin(const ChoicePoint& point, const std::function<void(const Identity&)>& adopt,
                             const std::function<Identity()>& find);

    /// Whether it always takes the first candidate that works, and tells nobody.
    bool is_plain() const;
    bool replays_a_plan_without(const std::string& name) const {
        return plan_ != nullptr && plan_->replays_without(name);
    }

private:
    struct Site;

    std::shared_ptr<Site> site_of(const Key& key);
    /// A workspace may vary within a size class. Null if it has outgrown the choice.
    std::shared_ptr<const Choice> kept_for(const Contest& contest, const std::shared_ptr<const Choice>& earlier) const;
    bool fits(std::uint64_t bytes) const { return bytes <= options_.workspace_limit.value_or(UINT64_MAX); }
    void tell_of(const std::shared_ptr<const Choice>& choice);
    Choice decide(Contest& contest) const;
    bool replay(Contest& contest, Choice& choice) const;
    std::vector<std::size_t> permitted_in(const Contest& contest) const;

    Options options_;
    std::unique_ptr<PlanKeeper> plan_;

    std::map<Key, std::shared_ptr<Site>> sites_;
    /// By the key, and a digest of the source and the candidates' identities. Null where none was made.
    std::map<std::pair<Key, std::string>, std::shared_ptr<const Choice>> made_;
};

/// The process's.
std::shared_ptr<Selector> current_selector();
/// The same, but null where it is plain, and then next to free.
std::shared_ptr<Selector> deciding_selector();
/// Null brings back the default.
void use_selector(std::shared_ptr<Selector> selector);

}  // namespace heddle::tuning
