#include "tuning/selector.hpp"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <mutex>

#include "core/cache.hpp"
#include "core/process.hpp"
#include "core/record.hpp"

namespace heddle::tuning {
namespace {

std::string digest_of(const Contest& contest) {
    core::RecordWriter record;
    record(contest.point.source);
    for (const Candidate& candidate : contest.candidates) {
        const auto& [implementation, tactic, formats] = candidate.identity;
        record(implementation, tactic, formats.inputs, formats.outputs);
    }
    return core::digest(record.bytes());
}

/// Guards the process's selector and every selector's choices. It is held so briefly that a fork can wait for it.
std::mutex& selectors_mutex() {
    static std::mutex mutex;
    [[maybe_unused]] static const int failed =
        pthread_atfork([] { mutex.lock(); }, [] { mutex.unlock(); }, [] { mutex.unlock(); });
    return mutex;
}

/// Never freed, so that calls during exit are safe. A forked child keeps its parent's.
std::shared_ptr<Selector>& used() {
    static auto* const selector = new std::shared_ptr<Selector>;
    return *selector;
}

std::atomic<bool> is_any_used = false;

struct Default {
    std::shared_ptr<Selector> selector = std::make_shared<Selector>(Selector::Options{});
};

core::PerProcess<Default> by_default;

}  // namespace

Selector::Selector(Options options) : options_(std::move(options)) {
    if (options_.policy < HEDDLE_POLICY_DEFAULT || options_.policy > HEDDLE_POLICY_LEAST_WORKSPACE) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A policy must be one of the HEDDLE_POLICY_* values, but is {}.",
                   options_.policy);
    }
    if (const double budget = options_.effort.budget_seconds; std::isnan(budget) || budget < 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A budget must be 0 seconds or more, but is {}.", budget);
    }
    plan_ = PlanKeeper::open(options_.plan, options_.plan_mode);
    if (plan_ != nullptr && options_.policy == HEDDLE_POLICY_DEFAULT) {
        options_.policy = HEDDLE_POLICY_FASTEST;
    }
}

bool Selector::is_plain() const {
    return options_.policy == HEDDLE_POLICY_DEFAULT && !options_.workspace_limit && !options_.select &&
           !options_.report;
}

/// Threads take turns at a choice point, since the trials of one would spoil the times of another, and its data if they
/// share it. A callback may come back to the same point.
struct Selector::Site {
    std::uint32_t generation = core::fork_generation();
    std::recursive_mutex turn;
};

std::shared_ptr<Selector::Site> Selector::site_of(const Key& key) {
    const std::scoped_lock lock(selectors_mutex());
    std::shared_ptr<Site>& site = sites_[key];
    // In a forked child, the thread whose turn it was is gone.
    if (site == nullptr || site->generation != core::fork_generation()) {
        site = std::make_shared<Site>();
    }
    return site;
}

std::shared_ptr<const Choice> Selector::choose(Contest& contest) {
    const std::pair known(contest.point.key, digest_of(contest));
    const std::shared_ptr<Site> site = site_of(contest.point.key);
    const std::scoped_lock turn(site->turn);
    std::unique_lock lock(selectors_mutex());
    const std::shared_ptr<const Choice> earlier = made_[known];
    lock.unlock();
    if (auto kept = earlier == nullptr ? nullptr : kept_for(contest, earlier)) {
        return kept;
    }
    const auto choice = std::make_shared<const Choice>(decide(contest));
    const auto remember = [&](const std::shared_ptr<const Choice>& made) {
        const std::scoped_lock briefly(selectors_mutex());
        made_[known] = made;
    };
    remember(choice);
    try {
        tell_of(choice);
    } catch (...) {
        remember(earlier);
        throw;
    }
    return choice;
}

std::shared_ptr<const Choice> Selector::kept_for(const Contest& contest,
                                                 const std::shared_ptr<const Choice>& earlier) const {
    const std::uint64_t needed = contest.candidates[earlier->index].workspace_bytes;
    if (needed == earlier->candidate.workspace_bytes) {
        return earlier;
    }
    // The program's `select` may have a limit of its own.
    if (!fits(needed) || (options_.select && needed > earlier->candidate.workspace_bytes)) {
        return nullptr;
    }
    const auto choice = std::make_shared<Choice>(*earlier);
    choice->candidate.workspace_bytes = needed;
    return choice;
}

heddle_choice_origin Selector::pin(const ChoicePoint& point, const std::function<void(const Identity&)>& adopt,
                                   const std::function<Identity()>& find) {
    const auto choice =
        std::make_shared<Choice>(Choice{.point = point, .candidate_count = 1, .origin = HEDDLE_CHOICE_TIMED});
    if (const Identity* recorded = plan_ == nullptr ? nullptr : plan_->recorded(point)) {
        try {
            adopt(*recorded);
            choice->candidate.identity = *recorded;
            choice->origin = HEDDLE_CHOICE_REPLAYED;
        } catch (const core::Error& error) {
            plan_->miss(point, "the recorded candidate cannot be used", error.what());
        }
    }
    if (choice->origin != HEDDLE_CHOICE_REPLAYED) {
        choice->candidate.identity = find();
    }
    tell_of(choice);
    return choice->origin;
}

void Selector::tell_of(const std::shared_ptr<const Choice>& choice) {
    if (options_.report) {
        options_.report(choice);
    }
    if (plan_ != nullptr) {
        plan_->report(*choice);
    }
}

Choice Selector::decide(Contest& contest) const {
    const auto start = std::chrono::steady_clock::now();
    Choice choice{.point = contest.point, .candidate_count = contest.candidates.size()};
    if (!replay(contest, choice)) {
        const std::vector<std::size_t> permitted = permitted_in(contest);
        if (options_.policy == HEDDLE_POLICY_FASTEST && permitted.size() > 1 && contest.can_be_timed) {
            core::Progress progress(options_.progress, options_.user.get());
            take_fastest(contest, permitted, options_.effort, progress, choice);
        } else {
            take_first_usable(contest, permitted, choice);
        }
    }
    choice.candidate = contest.candidates[choice.index];
    choice.values = contest.values_of(choice.index);
    choice.tuning_seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    return choice;
}

bool Selector::replay(Contest& contest, Choice& choice) const {
    const auto recorded = plan_ == nullptr ? std::nullopt : plan_->select(contest.point, contest.candidates);
    if (!recorded) {
        return false;
    }
    const Candidate& candidate = contest.candidates[*recorded];
    if (!fits(candidate.workspace_bytes)) {
        plan_->miss(contest.point, "the recorded candidate needs more than the workspace limit",
                    fmt::format("{} needs {} bytes", describe(candidate.identity), candidate.workspace_bytes));
        return false;
    }
    try {
        contest.prepare(*recorded);
    } catch (const core::Error& error) {
        if (!is_the_candidates_fault(error)) {
            throw;
        }
        plan_->miss(contest.point, "the recorded candidate cannot be used", error.what());
        return false;
    }
    choice.index = *recorded;
    choice.origin = HEDDLE_CHOICE_REPLAYED;
    return true;
}

std::vector<std::size_t> Selector::permitted_in(const Contest& contest) const {
    const auto workspace_of = [&](std::size_t index) { return contest.candidates[index].workspace_bytes; };
    std::vector<std::size_t> permitted;
    for (std::size_t index = 0; index < contest.candidates.size(); ++index) {
        if (fits(workspace_of(index))) {
            permitted.push_back(index);
        }
    }
    if (permitted.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "No candidate for {} fits a workspace of {} bytes. The least needs {}.",
                   contest.point.key.name, options_.workspace_limit.value_or(0),
                   std::ranges::min(contest.candidates, {}, &Candidate::workspace_bytes).workspace_bytes);
    }
    if (options_.select) {
        std::vector<Candidate> offered(permitted.size());
        std::ranges::transform(permitted, offered.begin(),
                               [&](std::size_t index) { return contest.candidates[index]; });
        std::vector<std::size_t> selected = options_.select(contest.point, offered);
        std::vector<bool> is_taken(offered.size());
        for (std::size_t& index : selected) {
            if (index >= offered.size() || is_taken[index]) {
                core::fail(HEDDLE_ERROR_ARGUMENT,
                           "The selector must permit different indices below {} for {}, but gave {}{}.", offered.size(),
                           contest.point.key.name, index, index < offered.size() ? " twice" : "");
            }
            is_taken[index] = true;
            index = permitted[index];
        }
        if (selected.empty()) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The selector permitted none of the {} candidates for {}.",
                       offered.size(), contest.point.key.name);
        }
        permitted = std::move(selected);
    }
    if (options_.policy == HEDDLE_POLICY_LEAST_WORKSPACE) {
        std::ranges::stable_sort(permitted, {}, workspace_of);
    }
    return permitted;
}

std::shared_ptr<Selector> current_selector() {
    if (const std::scoped_lock lock(selectors_mutex()); used() != nullptr) {
        return used();
    }
    return by_default.get().selector;
}

std::shared_ptr<Selector> deciding_selector() {
    if (!is_any_used && !environment_asks_for_plan()) {
        return nullptr;
    }
    std::shared_ptr<Selector> selector = current_selector();
    return selector->is_plain() ? nullptr : selector;
}

void use_selector(std::shared_ptr<Selector> selector) {
    // The old one goes with the argument, after the lock, since its release may call the program.
    const std::scoped_lock lock(selectors_mutex());
    is_any_used = selector != nullptr;
    used().swap(selector);
}

}  // namespace heddle::tuning
