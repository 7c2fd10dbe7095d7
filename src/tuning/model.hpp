// Choice points, candidates and choices, as heddle.h describes them.
#pragma once

#include <heddle/heddle.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

namespace heddle::tuning {

constexpr std::uint32_t size_class_of(std::uint64_t n) {
    return n <= 1 ? 0 : static_cast<std::uint32_t>(std::bit_width(n - 1));
}

struct Formats {
    std::string inputs;
    std::string outputs;

    auto operator<=>(const Formats&) const = default;
};

/// What tells one choice point from another in a plan.
struct Key {
    std::string name;
    std::string kind;
    std::uint32_t units = 0;
    Formats formats;
    std::uint32_t size_class = 0;

    auto operator<=>(const Key&) const = default;
};

struct ChoicePoint {
    Key key;
    /// Empty for a built-in, whose recorded choices hold in later releases too.
    std::string source;
};

/// What tells one candidate from another.
struct Identity {
    std::string implementation;
    std::string tactic;
    Formats formats;

    auto operator<=>(const Identity&) const = default;
};

struct Candidate {
    Identity identity;
    std::uint64_t workspace_bytes = 0;
};

struct Trial {
    std::size_t index = 0;
    Candidate candidate;
    double milliseconds = std::numeric_limits<double>::quiet_NaN();
    std::uint32_t samples = 0;
    std::string dropped;
    std::vector<std::string> values;
};

struct Choice {
    ChoicePoint point;
    std::size_t index = 0;
    Candidate candidate;
    std::size_t candidate_count = 0;
    heddle_choice_origin origin = HEDDLE_CHOICE_UNTIMED;
    std::vector<Trial> trials;
    double tuning_seconds = 0;
    std::vector<std::string> values;  ///< Of a tunable kernel's parameters.

    /// NaN if the candidate was not timed.
    double milliseconds() const;
};

/// "dot on sm_90 with 132 units, size class 20, (float32, float32) -> (float64)"
std::string describe(const Key& key);
/// "saxpy [UNROLL=2 block=128]"
std::string describe(const Identity& identity);
/// With its formats, if they are not the usual ones.
std::string describe(const Identity& identity, const Formats& usual);
std::string describe(const Formats& formats);

}  // namespace heddle::tuning
