// Candidates that a program runs itself.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "core/array.hpp"
#include "tuning/selector.hpp"

namespace heddle::tuning {

/// As heddle_choose describes them.
struct OwnCandidates {
    ChoicePoint point;
    std::vector<Candidate> candidates;
    core::Queue* queue = nullptr;
    std::function<const char*(std::size_t)> run;
    std::vector<core::Array> outputs;
    std::optional<double> tolerance;
};

std::shared_ptr<const Choice> choose_own(Selector& selector, OwnCandidates own);

}  // namespace heddle::tuning
