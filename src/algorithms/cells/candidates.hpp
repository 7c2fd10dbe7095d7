// Offers a built-in's tactics to the process's selector.
//
// A tactic is a row of a table. It has a `name`, which plans hold, and `narrower_by`: on the CPU, how many SIMD levels
// below the widest it runs. A processor that has no such level is not offered that row.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "algorithms/cells/resident.hpp"
#include "core/trace/trace.hpp"
#include "cpu/simd_level.hpp"
#include "tuning/choice.hpp"
#include "tuning/selector.hpp"

namespace heddle::algorithms {

template <class Tactic>
cpu::SimdLevel level_of(const Tactic& tactic) {
    return cpu::simd_levels()[tactic.narrower_by];
}

template <class Tactic>
const char* implementation_of(const core::Queue& queue, const Tactic& tactic) {
    return is_cpu(queue) ? cpu::name_of(level_of(tactic)) : "cuda";
}

/// The tactics of a choice point. The default is offered first, and then the others in their order.
template <class Tactic>
struct Menu {
    std::span<const Tactic> tactics;
    std::size_t default_row = 0;

    std::vector<std::size_t> offered_rows() const {
        std::vector<std::size_t> rows{default_row};
        for (std::size_t row = 0; row < tactics.size(); ++row) {
            if (row != default_row && tactics[row].narrower_by < cpu::simd_levels().size()) {
                rows.push_back(row);
            }
        }
        return rows;
    }
};

/// Calls workspace_of(tactic), trial(tactic) and result() only when a selector has to decide. See tuning::Task.
template <class Tactic, class WorkspaceOf, class Trial, class Result>
const Tactic& choose_tactic(const tuning::Task& task, const core::Queue& queue, const Menu<Tactic>& menu,
                            const WorkspaceOf& workspace_of, const Trial& trial, const Result& result) {
    const std::shared_ptr<tuning::Selector> selector = tuning::deciding_selector();
    if (selector == nullptr) {
        return menu.tactics[menu.default_row];
    }
    const auto choose = [&] {
        const std::vector<std::size_t> rows = menu.offered_rows();
        std::vector<tuning::Way> ways(rows.size());
        std::ranges::transform(rows, ways.begin(), [&](std::size_t row) {
            const Tactic& tactic = menu.tactics[row];
            return tuning::Way{implementation_of(queue, tactic), tactic.name, workspace_of(tactic)};
        });
        tuning::Task tried = task;
        tried.result = std::cref(result);
        tried.trial = [&](std::size_t way) {
            try {
                trial(menu.tactics[rows[way]]);
            } catch (const core::Error& error) {
                // All run the same code on the same input, so only a lack of memory can be one tactic's fault.
                if (error.status() == HEDDLE_ERROR_OUT_OF_MEMORY) {
                    throw;
                }
                throw tuning::FatalError(error.status(), error.what(), error.log());
            }
        };
        return rows[tuning::choose_way(*selector, tried, queue.device().info().architecture, queue.units(), ways)];
    };
    return menu.tactics[tuning::recall_or(selector, task, &queue.device(), queue.units(), std::cref(choose))];
}

/// While it lives, a trace shows this thread's work as that of a tactic.
class Traced {
public:
    template <class Tactic>
    Traced(const tuning::Task& task, const core::Queue& queue, const Tactic& tactic)
        : running_([&] { return tuning::describe(tuning::Identity{implementation_of(queue, tactic), tactic.name}); }) {
        if (core::trace::is_on() && is_cpu(queue)) {
            span_.emplace([&] { return core::trace::built_in_on(queue, task.name); });
        }
    }

private:
    core::trace::Running running_;
    std::optional<core::trace::Span> span_;
};

/// Appends the bytes of values that have no padding.
template <class T>
void append_bytes(std::string& bytes, std::span<const T> values) {
    bytes.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

}  // namespace heddle::algorithms
