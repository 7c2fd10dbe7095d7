// Entry points that make selectors.
#include "abi/boundary.hpp"
#include "abi/tuning_handles.hpp"

namespace heddle::abi {
namespace {

std::vector<std::size_t> ask(heddle_select_callback select, void* user, const tuning::ChoicePoint& point,
                             std::span<const tuning::Candidate> candidates) {
    std::vector<heddle_candidate> views(candidates.size());
    std::vector<const heddle_candidate*> pointers(candidates.size());
    for (std::size_t index = 0; index < candidates.size(); ++index) {
        views[index] = view_of(candidates[index]);
        pointers[index] = &views[index];
    }
    const heddle_choice_point point_view = view_of(point);
    std::vector<std::uint64_t> permitted(candidates.size());
    std::uint64_t count = 0;
    if (select(user, &point_view, pointers.data(), pointers.size(), permitted.data(), &count) != 0) {
        core::fail(HEDDLE_ERROR_CANCELLED, "The selector cancelled the choice for {}.", point.key.name);
    }
    if (count > permitted.size()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The selector may permit {} candidates for {}, but counted {}.",
                   permitted.size(), point.key.name, count);
    }
    return {permitted.begin(), permitted.begin() + static_cast<std::ptrdiff_t>(count)};
}

tuning::Selector::Options read_options(const heddle_selector_options& given) {
    tuning::Selector::Options options;
    options.user = owning(given.user, given.release_user);
    options.policy = given.policy;
    options.workspace_limit = optional_if(given.has_workspace_limit, given.workspace_limit);
    if (given.plan != nullptr) {
        options.plan = given.plan;
    }
    options.plan_mode = given.plan_mode;
    options.effort = {.budget_seconds = given.budget_seconds, .is_exhaustive = given.exhaustive != 0};
    options.progress = given.progress;
    if (given.select != nullptr) {
        options.select = std::bind_front(ask, given.select, given.user);
    }
    if (given.report != nullptr) {
        options.report = [report = given.report, user = given.user](const std::shared_ptr<const tuning::Choice>& made) {
            if (const heddle_choice choice(made); report(user, &choice) != 0) {
                core::fail(HEDDLE_ERROR_CANCELLED, "The selector refused {} for {}.",
                           describe(made->candidate.identity), made->point.key.name);
            }
        };
    }
    return options;
}

}  // namespace
}  // namespace heddle::abi

using namespace heddle;
using namespace heddle::abi;

heddle_status heddle_selector_create(const heddle_selector_options* options, heddle_selector** selector) {
    return guarded([&] {
        tuning::Selector::Options read = read_options(read_sized(options, "heddle_selector_options"));
        heddle_selector*& result = required(selector, "heddle_selector_create: selector");
        result = new heddle_selector{std::make_shared<tuning::Selector>(std::move(read))};
    });
}

heddle_status heddle_use_selector(heddle_selector* selector) {
    return guarded([&] { tuning::use_selector(selector != nullptr ? selector->selector : nullptr); });
}

void heddle_selector_release(heddle_selector* selector) {
    delete selector;
}
