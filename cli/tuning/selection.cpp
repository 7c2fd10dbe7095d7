#include "tuning/selection.hpp"

#include <heddle/cpp/plan.hpp>
#include <heddle/cpp/trace.hpp>

#include "support/console.hpp"
#include "support/failure.hpp"
#include "support/outputs.hpp"

namespace heddle::cli {
namespace {

bool is_recording = false;

/// `flag` is the value of `option`, which wins over `variable`.
void keep_apart(const std::optional<std::string>& flag, const char* option, const char* variable,
                const std::vector<Path>& files) {
    const std::string own = flag.value_or(os::environment(variable));
    for (const Path& file : files) {
        if (!own.empty() && same_file(own, file)) {
            refuse(R"({} names "{}", but this command reads or writes "{}" too. Give the {} a file of its own.)",
                   flag ? option : variable, own, file.string(), std::string_view(option).substr(2));
        }
    }
}

}  // namespace

std::string plan_of(const CommonArguments& common) {
    return common.plan.value_or(os::environment("HEDDLE_PLAN"));
}

void use_plan(const CommonArguments& common, const std::vector<Path>& files, SelectorOptions options) {
    keep_apart(common.plan, "--plan", "HEDDLE_PLAN", files);
    keep_apart(common.trace, "--trace", "HEDDLE_TRACE", files);
    if (!plan_of(common).empty()) {
        keep_apart(common.trace, "--trace", "HEDDLE_TRACE", {plan_of(common)});
    }
    options.plan = common.plan;
    options.plan_mode = common.plan_mode;
    options.progress = [](std::string_view stage, double done) {
        stop_if_interrupted();
        // The plan is written once tuning ends, and Ctrl-C must not leave half of it in a temporary file.
        os::catch_interrupts();
        show_tuning_progress(stage, done);
    };
    use_selector(Selector::create(options));
    is_recording = common.plan_mode == PlanMode::record ||
                   (common.plan_mode == PlanMode::automatic && os::environment("HEDDLE_PLAN_MODE") == "record");
}

void set_plan_aside(const CommonArguments& common, const std::vector<Path>& files) {
    use_plan(common, files);
    use_selector(Selector::create({.plan = ""}));
}

void run_as_asked(const CommonArguments& common, const std::function<void()>& command) {
    if (common.trace) {
        try {
            check_writable(*common.trace);
        } catch (const std::runtime_error& error) {
            refuse("--trace: {}", error.what());
        }
        os::set_environment("HEDDLE_TRACE", "");  // The option wins, and only its file is kept apart from the others.
    }
    const Trace trace = common.trace ? Trace::start() : Trace();
    try {
        command();
    } catch (const Error& error) {
        // What led up to a fault is what a trace is for.
        if (common.trace && error.status() == HEDDLE_ERROR_FAULT) {
            trace.write(*common.trace);
        }
        throw;
    }
    if (common.trace) {
        trace.write(*common.trace);
    }
    if (is_recording && !std::filesystem::exists(plan_of(common))) {
        merge_plans({}, plan_of(common));
    }
}

}  // namespace heddle::cli
