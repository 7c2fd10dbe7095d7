// Entry points that choose among a program's own candidates, and that read a choice.
#include "abi/boundary.hpp"
#include "abi/tuning_handles.hpp"
#include "tuning/own_candidates.hpp"

namespace heddle::abi {

heddle_choice_point view_of(const tuning::ChoicePoint& point) {
    return {.size = sizeof(heddle_choice_point),
            .name = point.key.name.c_str(),
            .kind = point.key.kind.c_str(),
            .inputs = point.key.formats.inputs.c_str(),
            .outputs = point.key.formats.outputs.c_str(),
            .source = point.source.c_str(),
            .size_class = point.key.size_class,
            .units = point.key.units};
}

heddle_candidate view_of(const tuning::Candidate& candidate) {
    return {.size = sizeof(heddle_candidate),
            .implementation = candidate.identity.implementation.c_str(),
            .tactic = candidate.identity.tactic.c_str(),
            .inputs = candidate.identity.formats.inputs.c_str(),
            .outputs = candidate.identity.formats.outputs.c_str(),
            .workspace_bytes = candidate.workspace_bytes};
}

namespace {

tuning::ChoicePoint read_point(const heddle_choice_point* point) {
    const auto given = read_sized(&required(point, "heddle_choose: point"), "heddle_choice_point");
    return {.key = {.name = text_or(given.name),
                    .kind = text_or(given.kind),
                    .units = given.units,
                    .formats = {text_or(given.inputs), text_or(given.outputs)},
                    .size_class = given.size_class},
            .source = text_or(given.source)};
}

tuning::Candidate read_candidate(const heddle_candidate* candidate, const tuning::Formats& formats) {
    const auto given = read_sized(&required(candidate, "heddle_choose: a candidate"), "heddle_candidate");
    return {.identity = {.implementation = text_or(given.implementation),
                         .tactic = text_or(given.tactic),
                         .formats = {text_or(given.inputs, formats.inputs), text_or(given.outputs, formats.outputs)}},
            .workspace_bytes = given.workspace_bytes};
}

}  // namespace
}  // namespace heddle::abi

using namespace heddle;
using namespace heddle::abi;

heddle_choice::heddle_choice(std::shared_ptr<const tuning::Choice> made)
    : choice(std::move(made)), point(view_of(choice->point)), candidate(view_of(choice->candidate)) {
    for (const std::string& value : choice->values) {
        values.push_back(value.c_str());
    }
    for (const tuning::Trial& trial : choice->trials) {
        tried.push_back(view_of(trial.candidate));
        for (const std::string& value : trial.values) {
            values.push_back(value.c_str());
        }
    }
}

uint32_t heddle_size_class(uint64_t n) {
    return tuning::size_class_of(n);
}

heddle_status heddle_choose(const heddle_choice_point* point, const heddle_candidate* const* candidates, uint64_t count,
                            const heddle_choose_options* options, heddle_choice** choice) {
    return guarded([&] {
        heddle_choice*& result = required(choice, "heddle_choose: choice");
        const auto given = read_sized(options, "heddle_choose_options");
        tuning::OwnCandidates own;
        own.point = read_point(point);
        for (const heddle_candidate* candidate : required_span(candidates, count, "heddle_choose: candidates")) {
            own.candidates.push_back(read_candidate(candidate, own.point.key.formats));
        }
        for (const heddle_array& output : required_span(given.outputs, given.output_count, "heddle_choose: outputs")) {
            own.outputs.push_back(read_array(output, "An output"));
        }
        own.queue = given.queue != nullptr ? given.queue->queue.get() : nullptr;
        own.tolerance = optional_if(given.has_tolerance, given.tolerance);
        if (given.run != nullptr) {
            own.run = std::bind_front(given.run, given.user);
        }
        result = new heddle_choice(tuning::choose_own(*selector_or_current(given.selector), std::move(own)));
    });
}

heddle_status heddle_choice_get_info(const heddle_choice* choice, heddle_choice_info* info) {
    return guarded([&] {
        const tuning::Choice& made = *required(choice, "heddle_choice_get_info: choice").choice;
        write_sized(info,
                    {.point = &choice->point,
                     .candidate = &choice->candidate,
                     .index = made.index,
                     .candidate_count = made.candidate_count,
                     .trial_count = made.trials.size(),
                     .milliseconds = made.milliseconds(),
                     .tuning_seconds = made.tuning_seconds,
                     .values = choice->values.data(),
                     .value_count = made.values.size(),
                     .origin = made.origin},
                    "heddle_choice_get_info: info");
    });
}

heddle_status heddle_choice_get_trial(const heddle_choice* choice, uint64_t index, heddle_trial_info* info) {
    return guarded([&] {
        const tuning::Trial& trial =
            item_at(required(choice, "heddle_choice_get_trial: choice").choice->trials, index, "The choice", "trials");
        write_sized(info,
                    {.candidate = &choice->tried[index],
                     .dropped = trial.dropped.c_str(),
                     .values = choice->values.data() + ((index + 1) * trial.values.size()),
                     .value_count = trial.values.size(),
                     .milliseconds = trial.milliseconds,
                     .samples = trial.samples},
                    "heddle_choice_get_trial: info");
    });
}

void heddle_choice_release(heddle_choice* choice) {
    delete choice;
}
