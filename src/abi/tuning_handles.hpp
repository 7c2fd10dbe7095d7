// The handles of selectors and choices, and the model as C sees it.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "abi/handles.hpp"
#include "tuning/selector.hpp"

struct heddle_selector {
    std::shared_ptr<heddle::tuning::Selector> selector;
};

struct heddle_choice {
    explicit heddle_choice(std::shared_ptr<const heddle::tuning::Choice> made);

    std::shared_ptr<const heddle::tuning::Choice> choice;
    // These point into it.
    heddle_choice_point point;
    heddle_candidate candidate;
    std::vector<heddle_candidate> tried;
    std::vector<const char*> values;  ///< The choice's, and then as many of each trial.
};

namespace heddle::abi {

// The results point into the arguments.
heddle_choice_point view_of(const tuning::ChoicePoint& point);
heddle_candidate view_of(const tuning::Candidate& candidate);

inline std::shared_ptr<tuning::Selector> selector_or_current(const heddle_selector* selector) {
    return selector != nullptr ? selector->selector : tuning::current_selector();
}

/// A callback's `user`, which `release` is given at the end unless it is null.
inline std::shared_ptr<void> owning(void* user, void (*release)(void*)) {
    return {user, release != nullptr ? release : +[](void*) {}};
}

inline std::string text_or(const char* text, const std::string& otherwise = {}) {
    return text != nullptr ? text : otherwise;
}

template <class T>
std::optional<T> optional_if(std::int32_t is_given, T value) {
    return is_given != 0 ? std::optional(value) : std::nullopt;
}

}  // namespace heddle::abi
