#pragma once

#include <heddle/heddle.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <heddle/cpp/choice.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/module.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace heddle {

// NOLINTBEGIN(performance-enum-size): as in the C header.
enum class Policy : heddle_policy {
    /// The first candidate that works, with no timing. With a plan, the fastest.
    automatic = HEDDLE_POLICY_DEFAULT,
    fastest = HEDDLE_POLICY_FASTEST,
    least_workspace = HEDDLE_POLICY_LEAST_WORKSPACE,
};

enum class PlanMode : heddle_plan_mode {
    /// What HEDDLE_PLAN_MODE names, else `prefer`.
    automatic = HEDDLE_PLAN_DEFAULT,
    record = HEDDLE_PLAN_RECORD,
    replay = HEDDLE_PLAN_REPLAY,
    prefer = HEDDLE_PLAN_PREFER,
};
// NOLINTEND(performance-enum-size)

/// See heddle_selector_options. What a callback throws reaches the caller that came to the choice point.
struct SelectorOptions {
    Policy policy = Policy::automatic;
    std::optional<std::uint64_t> workspace_limit{};
    std::optional<std::filesystem::path> plan{};  ///< Without it, what HEDDLE_PLAN names. An empty path is no plan.
    PlanMode plan_mode = PlanMode::automatic;
    bool exhaustive = false;
    double budget_seconds = 0;
    /// Gives the indices of the candidates that it permits, best first.
    std::function<std::vector<std::size_t>(const ChoicePoint&, std::span<const Candidate>)> select{};
    std::function<void(const Choice&)> report{};
    Progress progress{};
};

/// Decides at choice points. Where one is asked for, an empty Selector means the process's.
class Selector : public detail::Handle<heddle_selector, heddle_selector_release> {
public:
    using Handle::Handle;

    static Selector create(const SelectorOptions& options) {
        const std::string plan = detail::utf8(options.plan.value_or(""));
        const heddle_selector_options given{
            .size = sizeof given,
            .policy = static_cast<heddle_policy>(options.policy),
            .has_workspace_limit = options.workspace_limit ? 1 : 0,
            .workspace_limit = options.workspace_limit.value_or(0),
            .plan = options.plan ? detail::c_string(plan) : nullptr,
            .plan_mode = static_cast<heddle_plan_mode>(options.plan_mode),
            .exhaustive = options.exhaustive ? 1 : 0,
            .budget_seconds = options.budget_seconds,
            .select = options.select ? select : nullptr,
            .report = options.report ? report : nullptr,
            .progress = options.progress ? progress : nullptr,
            .user = new SelectorOptions(options),
            .release_user = [](void* user) { delete static_cast<SelectorOptions*>(user); },
        };
        return Selector(detail::result_of<heddle_selector*>(heddle_selector_create, &given));
    }

    static Selector heuristic() { return create({}); }
    static Selector fastest() { return create({.policy = Policy::fastest}); }
    static Selector least_workspace() { return create({.policy = Policy::least_workspace}); }
    static Selector fastest_within(std::uint64_t workspace_bytes) {
        return create({.policy = Policy::fastest, .workspace_limit = workspace_bytes});
    }
    static Selector plan_writer(const std::filesystem::path& plan) {
        return create({.plan = plan, .plan_mode = PlanMode::record});
    }
    static Selector plan_reader(const std::filesystem::path& plan) {
        return create({.plan = plan, .plan_mode = PlanMode::replay});
    }

private:
    static const SelectorOptions& options_in(void* user) { return *static_cast<SelectorOptions*>(user); }

    static std::int32_t select(void* user, const heddle_choice_point* point, const heddle_candidate* const* candidates,
                               std::uint64_t count, std::uint64_t* permitted, std::uint64_t* permitted_count) noexcept {
        return detail::cancel_if_it_throws([&] {
            std::vector<Candidate> offered(count);
            std::transform(candidates, candidates + count, offered.begin(),
                           [](const heddle_candidate* candidate) { return detail::read(*candidate); });
            const std::vector<std::size_t> indices = options_in(user).select(detail::read(*point), offered);
            std::copy_n(indices.begin(), std::min<std::uint64_t>(indices.size(), count), permitted);
            *permitted_count = indices.size();
        });
    }

    static std::int32_t report(void* user, const heddle_choice* choice) noexcept {
        return detail::cancel_if_it_throws([&] { options_in(user).report(detail::read(choice)); });
    }

    static std::int32_t progress(void* user, const char* stage, double done) noexcept {
        return detail::cancel_if_it_throws([&] { options_in(user).progress(stage, done); });
    }
};

/// Makes it the process's selector, which serves the built-ins and `auto`. An empty one brings back the default.
inline void use_selector(const Selector& selector) {
    check(heddle_use_selector(selector.handle()));
}

}  // namespace heddle
