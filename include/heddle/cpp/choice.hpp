// Choice points, candidates and choices: see heddle.h.
#pragma once

#include <heddle/heddle.h>

#include <cstddef>
#include <cstdint>
#include <heddle/cpp/error.hpp>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

/// ceil(log2 n), and 0 for 0.
inline std::uint32_t size_class(std::uint64_t n) {
    return heddle_size_class(n);
}

struct ChoicePoint {
    std::string name{};
    std::uint32_t size_class = 0;
    std::string inputs{};  ///< Their formats, such as "float32, float32".
    std::string outputs{};
    std::string source{};  ///< Any text that changes when the candidates' code does.
    std::string kind{};    ///< Where this or the units are not given, they are the queue's.
    std::uint32_t units = 0;
};

struct Candidate {
    std::string implementation{};
    std::string tactic{};
    std::uint64_t workspace_bytes = 0;
    std::optional<std::string> inputs{};  ///< Formats that are not given are the choice point's.
    std::optional<std::string> outputs{};

    /// The workspace plays no part.
    friend bool operator==(const Candidate& first, const Candidate& second) {
        return first.implementation == second.implementation && first.tactic == second.tactic &&
               first.inputs == second.inputs && first.outputs == second.outputs;
    }
};

struct Trial {
    Candidate candidate;
    std::string dropped;  ///< Why it cannot be chosen; empty if it can.
    double milliseconds;  ///< The median; NaN if it was dropped.
    std::uint32_t samples;
    std::vector<std::string> values;  ///< As in Choice.
};

// NOLINTNEXTLINE(performance-enum-size): as in the C header.
enum class ChoiceOrigin : heddle_choice_origin {
    untimed = HEDDLE_CHOICE_UNTIMED,
    timed = HEDDLE_CHOICE_TIMED,
    replayed = HEDDLE_CHOICE_REPLAYED,
};

struct Choice {
    ChoicePoint point;
    Candidate candidate;
    std::size_t index = 0;  ///< Of the candidate, among all that were offered.
    std::size_t candidate_count = 0;
    std::vector<std::string> values;  ///< Of a tunable kernel's parameters, in their order.
    ChoiceOrigin origin = ChoiceOrigin::untimed;
    double milliseconds = 0;  ///< The candidate's median; NaN if it was not timed.
    double tuning_seconds = 0;
    std::vector<Trial> trials;
};

namespace detail {

inline ChoicePoint read(const heddle_choice_point& point) {
    return {point.name, point.size_class, point.inputs, point.outputs, point.source, point.kind, point.units};
}

inline Candidate read(const heddle_candidate& candidate) {
    return {candidate.implementation, candidate.tactic, candidate.workspace_bytes, candidate.inputs, candidate.outputs};
}

inline Choice read(const heddle_choice* choice) {
    const auto info = result_of<heddle_choice_info>(heddle_choice_get_info, choice);
    Choice made{.point = read(*info.point),
                .candidate = read(*info.candidate),
                .index = info.index,
                .candidate_count = info.candidate_count,
                .values = {info.values, info.values + info.value_count},
                .origin = static_cast<ChoiceOrigin>(info.origin),
                .milliseconds = info.milliseconds,
                .tuning_seconds = info.tuning_seconds,
                .trials = {}};
    for (std::uint64_t index = 0; index < info.trial_count; ++index) {
        const auto trial = result_of<heddle_trial_info>(heddle_choice_get_trial, choice, index);
        made.trials.push_back({read(*trial.candidate),
                               trial.dropped,
                               trial.milliseconds,
                               trial.samples,
                               {trial.values, trial.values + trial.value_count}});
    }
    return made;
}

inline Choice take_choice(heddle_choice* choice) {
    const Handle<heddle_choice, heddle_choice_release> owner(choice);
    return read(owner.handle());
}

}  // namespace detail
}  // namespace heddle
