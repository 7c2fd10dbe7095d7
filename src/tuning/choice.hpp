// How a built-in offers its candidates.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "core/device.hpp"
#include "tuning/model.hpp"

namespace heddle::tuning {

class Selector;

/// One way for a built-in to do its job. Plans hold these names, so a later release must keep them. They are never
/// freed.
struct Way {
    const char* implementation;
    const char* tactic;
    std::uint64_t workspace_bytes = 0;
};

/// Element types. Those that are not needed are left at 0.
using Types = std::array<heddle_type, 2>;

/// One call of a built-in.
struct Task {
    const char* name;
    std::uint64_t problem_size = 0;
    Types inputs{};
    Types outputs{};
    /// Does the job in one way. Without it, nothing is timed.
    std::function<void(std::size_t way)> trial;
    /// Bytes that stand for the last trial's result, which all ways must agree on.
    std::function<std::string()> result;

    /// The upper end of its size class. The ways and their workspaces must follow from this, and not from the size
    /// itself, or a selector would choose anew for each size.
    std::uint64_t largest_size() const { return std::uint64_t{1} << size_class_of(problem_size); }
};

/// `ways` are best first.
std::size_t choose_way(Selector& selector, const Task& task, const std::string& kind, std::uint32_t units,
                       std::span<const Way> ways);

/// Gives what `choose` gave the last time for this selector, choice point, device and units, and calls it only if that
/// is not known. To ask the selector again would cost more than a small call does. The task's name is never freed.
std::size_t recall_or(const std::shared_ptr<Selector>& selector, const Task& task, const core::Device* device,
                      std::uint32_t units, const std::function<std::size_t()>& choose);

}  // namespace heddle::tuning
