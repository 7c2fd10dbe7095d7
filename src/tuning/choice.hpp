// How a built-in offers its candidates.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "core/device.hpp"
#include "tuning/model.hpp"

namespace heddle::tuning {

/// One way for a built-in to do its job. Plans hold these names, so a later release must keep them. They are never
/// freed.
struct Way {
    const char* implementation;
    const char* tactic;
    std::uint64_t workspace_bytes = 0;
};

/// One call of a built-in. Neither function is called unless a selector has to decide.
struct Task {
    const char* name;
    std::uint64_t problem_size;
    std::function<Formats()> formats;
    /// Does the whole job in one way, and gives bytes that stand for its result, which all ways must agree on.
    std::function<std::string(std::size_t way)> trial;
};

/// `ways` are best first, and by default the first is taken. The kind and the units are those of `queue`.
std::size_t choose_way(const Task& task, const core::Queue& queue, std::span<const Way> ways);

class Selector;

/// The same, for a kind and units that no queue need have. A task with no trial is never timed.
std::size_t choose_way(Selector& selector, const Task& task, const std::string& kind, std::uint32_t units,
                       std::span<const Way> ways);

}  // namespace heddle::tuning
