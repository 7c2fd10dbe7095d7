// A choice among the program's own candidates.
#pragma once

#include <heddle/heddle.h>

#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/choice.hpp>
#include <heddle/cpp/queue.hpp>
#include <heddle/cpp/selector.hpp>
#include <optional>
#include <string>
#include <vector>

namespace heddle {

/// See heddle_choose_options.
struct ChooseOptions {
    /// Runs one candidate, for a trial. One that throws is dropped, with the exception's message as the reason.
    std::function<void(std::size_t index)> run{};
    std::vector<Array> outputs{};  ///< What a run writes.
    std::optional<double> tolerance{};
};

namespace detail {

struct Runner {
    const ChooseOptions* options;
    std::string reason;

    static const char* run(void* user, std::uint64_t index) noexcept {
        auto& runner = *static_cast<Runner*>(user);
        try {
            runner.options->run(index);
            return nullptr;
        } catch (const std::exception& error) {
            runner.reason = error.what();
            return runner.reason.c_str();
        } catch (...) {
            return "It threw an exception.";
        }
    }
};

}  // namespace detail

/// The program then runs the one that is chosen. `queue` is where the candidates' work goes; an empty one is the CPU's.
inline Choice choose(const ChoicePoint& point, const std::vector<Candidate>& candidates, const ChooseOptions& options,
                     const Selector& selector = {}, const Queue& queue = {}) {
    using detail::c_string;
    const heddle_choice_point given_point{
        sizeof given_point,      c_string(point.name),   c_string(point.kind), c_string(point.inputs),
        c_string(point.outputs), c_string(point.source), point.size_class,     point.units};
    std::vector<heddle_candidate> views;
    std::vector<const heddle_candidate*> pointers;
    views.reserve(candidates.size());
    pointers.reserve(candidates.size());
    for (const Candidate& one : candidates) {
        views.push_back({sizeof(heddle_candidate), c_string(one.implementation), c_string(one.tactic),
                         one.inputs ? c_string(*one.inputs) : nullptr, one.outputs ? c_string(*one.outputs) : nullptr,
                         one.workspace_bytes});
        pointers.push_back(&views.back());
    }
    std::vector<heddle_array> outputs;
    outputs.reserve(options.outputs.size());
    for (const Array& output : options.outputs) {
        outputs.push_back(output.c_array());
    }
    detail::Runner runner{&options, {}};
    const heddle_choose_options given{
        .size = sizeof given,
        .selector = selector.handle(),
        .queue = queue.handle(),
        .run = options.run ? detail::Runner::run : nullptr,
        .user = &runner,
        .outputs = outputs.data(),
        .output_count = outputs.size(),
        .tolerance = options.tolerance.value_or(0),
        .has_tolerance = options.tolerance ? 1 : 0,
    };
    return detail::take_choice(
        detail::result_of<heddle_choice*>(heddle_choose, &given_point, pointers.data(), pointers.size(), &given));
}

}  // namespace heddle
