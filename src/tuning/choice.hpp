// The one place that picks among an algorithm's candidates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "core/device.hpp"

namespace heddle::tuning {

struct ChoicePoint {
    std::string_view name;
    const core::Queue& queue;
    std::uint64_t problem_size;
};

/// One way to do a job. All the candidates of a choice point give the same bytes.
struct Candidate {
    const char* implementation;  ///< Never freed.
    std::int64_t tactic;
};

using Selector = std::function<std::size_t(const ChoicePoint&, std::span<const Candidate>)>;

/// Algorithms list their candidates best first, and with no selector the first is taken.
Candidate choose(const ChoicePoint& point, std::span<const Candidate> candidates);

/// While it lives, its selector makes this thread's choices.
class ScopedSelector {
public:
    explicit ScopedSelector(Selector selector);
    ~ScopedSelector();
    ScopedSelector(const ScopedSelector&) = delete;
    ScopedSelector& operator=(const ScopedSelector&) = delete;

private:
    Selector selector_;
    const Selector* outer_;
};

}  // namespace heddle::tuning
