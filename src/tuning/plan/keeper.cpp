#include "tuning/plan/keeper.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/notice.hpp"
#include "tuning/plan/file.hpp"
#include "tuning/settings.hpp"

namespace heddle::tuning {
namespace {

heddle_plan_mode mode_from_environment() {
    const std::string& name = settings().plan_mode;
    if (name == "record") {
        return HEDDLE_PLAN_RECORD;
    }
    if (name == "replay") {
        return HEDDLE_PLAN_REPLAY;
    }
    if (name == "prefer" || name.empty()) {
        return HEDDLE_PLAN_PREFER;
    }
    core::fail(HEDDLE_ERROR_ARGUMENT, "HEDDLE_PLAN_MODE must be record, replay or prefer, but is \"{}\".", name);
}

std::vector<const char*> parts_that_differ(const Key& first, const Key& second) {
    std::vector<const char*> parts;
    for (const auto& [differs, part] : {std::pair(first.kind != second.kind, "kind of device"),
                                        std::pair(first.units != second.units, "number of units"),
                                        std::pair(first.formats != second.formats, "format"),
                                        std::pair(first.size_class != second.size_class, "size class")}) {
        if (differs) {
            parts.push_back(part);
        }
    }
    return parts;
}

std::string some_of(std::span<const Candidate> candidates, const Formats& usual) {
    constexpr std::size_t most = 6;
    std::vector<std::string> names;
    for (const Candidate& candidate : candidates.first(std::min(most, candidates.size()))) {
        names.push_back(describe(candidate.identity, usual));
    }
    return fmt::format("{}{}", fmt::join(names, ", "),
                       candidates.size() > most ? fmt::format(" and {} more", candidates.size() - most) : "");
}

std::optional<std::size_t> index_of(const Identity& identity, std::span<const Candidate> candidates) {
    const auto same = std::ranges::find(candidates, identity, &Candidate::identity);
    return same == candidates.end() ? std::nullopt : std::optional<std::size_t>(same - candidates.begin());
}

[[noreturn]] void fail_for_clash(const Key& key, std::string_view other) {
    core::fail(HEDDLE_ERROR_PLAN,
               "Cannot record {}: this run has recorded {} under that name, and a replay could not tell them apart. "
               "Give one of them another name.",
               describe(key), other);
}

}  // namespace

bool environment_asks_for_plan() {
    return !settings().plan.empty() || !settings().plan_mode.empty();
}

std::unique_ptr<PlanKeeper> PlanKeeper::open(const std::optional<std::string>& path, heddle_plan_mode mode) {
    if (mode < HEDDLE_PLAN_DEFAULT || mode > HEDDLE_PLAN_PREFER) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A plan's mode must be one of the HEDDLE_PLAN_* values, but is {}.", mode);
    }
    if (const std::string file = path.value_or(settings().plan); !file.empty()) {
        return std::make_unique<PlanKeeper>(file, mode == HEDDLE_PLAN_DEFAULT ? mode_from_environment() : mode);
    }
    if (mode != HEDDLE_PLAN_DEFAULT || (!path && environment_asks_for_plan())) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} is set, but there is no plan. Name a file too{}.",
                   mode == HEDDLE_PLAN_DEFAULT ? "HEDDLE_PLAN_MODE" : "A plan's mode",
                   mode == HEDDLE_PLAN_DEFAULT ? ", in HEDDLE_PLAN" : "");
    }
    return nullptr;
}

PlanKeeper::PlanKeeper(const std::filesystem::path& path, heddle_plan_mode mode)
    : path_(core::absolute_path(path)),
      mode_(mode),
      recorded_(mode == HEDDLE_PLAN_REPLAY ? read_plan(path) : read_plan_if_present(path).value_or(Plan{})) {
    // A preferred plan may be read-only, but a folder that is not there is a mistake.
    if (mode == HEDDLE_PLAN_RECORD || !core::is_folder(path_.parent_path())) {
        check_writable(path);
    }
}

Plan::const_iterator PlanKeeper::nearest(const Key& key) const {
    const auto found = std::ranges::min_element(recorded_, {}, [&](const auto& entry) {
        const Key& other = entry.first;
        return std::tuple(other.name != key.name, other.kind != key.kind, parts_that_differ(other, key).size(),
                          std::abs(std::int64_t{other.size_class} - key.size_class));
    });
    return found != recorded_.end() && found->first.name == key.name ? found : recorded_.end();
}

bool PlanKeeper::replays_without(const std::string& name) const {
    return mode_ == HEDDLE_PLAN_REPLAY && nearest({.name = name}) == recorded_.end();
}

const Identity* PlanKeeper::recorded(const ChoicePoint& point) const {
    if (mode_ == HEDDLE_PLAN_RECORD) {
        return nullptr;
    }
    const auto entry = nearest(point.key);
    if (entry == recorded_.end()) {
        miss(point, "it has no entry of that name");
    } else if (entry->first != point.key) {
        miss(point, fmt::format("it has no entry for this {}",
                                fmt::join(parts_that_differ(entry->first, point.key), " and ")));
    } else if (entry->second.decision.source != point.source) {
        miss(point, "the source has changed");
    } else {
        return &entry->second.decision.chosen;
    }
    return nullptr;
}

std::optional<std::size_t> PlanKeeper::select(const ChoicePoint& point, std::span<const Candidate> candidates) const {
    // What this run has recorded is what its replay will take.
    if (const std::optional<Decision> own = written(point.key); own && own->source == point.source) {
        if (const auto index = index_of(own->chosen, candidates)) {
            return index;
        }
        if (mode_ == HEDDLE_PLAN_RECORD) {
            fail_for_clash(point.key, "other candidates");
        }
    }
    const Identity* chosen = recorded(point);
    if (chosen == nullptr) {
        return std::nullopt;
    }
    if (const auto index = index_of(*chosen, candidates)) {
        return index;
    }
    miss(point, "the recorded candidate no longer exists, or has other formats",
         some_of(candidates, point.key.formats));
    return std::nullopt;
}

void PlanKeeper::miss(const ChoicePoint& point, const std::string& cause, const std::string& present) const {
    if (mode_ != HEDDLE_PLAN_REPLAY) {
        core::notice(fmt::format("Tuning {}, which the plan does not settle: {}.", describe(point.key), cause));
        return;
    }
    const auto entry = nearest(point.key);
    std::vector<std::string> names;
    for (const auto& [key, other] : recorded_) {
        if (names.size() < 10 && (names.empty() || names.back() != key.name)) {
            names.push_back(key.name);
        }
    }
    core::fail(HEDDLE_ERROR_PLAN,
               "Cannot replay {} from the plan {}: {}. Record the plan again.\n  recorded: {}\n  present:  {}{}{}",
               point.key.name, path_.string(), cause,
               entry != recorded_.end() ? describe(entry->first, entry->second.decision)
               : names.empty()          ? "nothing"
                                        : fmt::format("only entries named {}", fmt::join(names, "; ")),
               describe(point.key), point.source.empty() ? "" : ", source " + point.source,
               present.empty() ? "" : ": " + present);
}

void PlanKeeper::report(const Choice& choice) {
    const Decision used{choice.point.source, choice.candidate.identity};
    if (mode_ == HEDDLE_PLAN_REPLAY) {
        const auto entry = recorded_.find(choice.point.key);
        if (entry == recorded_.end() || entry->second.decision != used) {
            miss(choice.point, "another candidate was taken", describe(used.chosen));
        }
    } else if (choice.origin == HEDDLE_CHOICE_REPLAYED) {
        core::notice(fmt::format("Replayed {}.", describe(choice.point.key, used)));
    } else if (mode_ == HEDDLE_PLAN_RECORD) {
        record(choice);
    } else {
        try {
            record(choice);
            core::notice(fmt::format("Tuned and recorded {}.", describe(choice.point.key, used)));
        } catch (const core::Error& error) {
            core::notice(fmt::format("Tuned {}. {}", describe(choice.point.key, used), error.what()));
        }
    }
}

std::optional<Decision> PlanKeeper::written(const Key& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = written_.find(key);
    return found == written_.end() ? std::nullopt : std::optional(found->second);
}

void PlanKeeper::record(const Choice& choice) {
    const Key& key = choice.point.key;
    if (const std::optional<Decision> own = written(key); own && own->source != choice.point.source) {
        fail_for_clash(key, "another source");
    }
    const Entry entry = entry_for(choice);
    change_plan(path_, [&](Plan& plan) { plan[key] = entry; });
    const std::scoped_lock lock(mutex_);
    written_[key] = entry.decision;
}

}  // namespace heddle::tuning
