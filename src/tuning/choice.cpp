#include "tuning/choice.hpp"

#include <utility>

namespace heddle::tuning {
namespace {

thread_local const Selector* current_selector = nullptr;

}  // namespace

Candidate choose(const ChoicePoint& point, std::span<const Candidate> candidates) {
    return candidates[current_selector == nullptr ? 0 : (*current_selector)(point, candidates)];
}

ScopedSelector::ScopedSelector(Selector selector)
    : selector_(std::move(selector)), outer_(std::exchange(current_selector, &selector_)) {}

ScopedSelector::~ScopedSelector() {
    current_selector = outer_;
}

}  // namespace heddle::tuning
