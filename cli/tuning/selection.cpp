#include "tuning/selection.hpp"

#include "support/console.hpp"
#include "support/failure.hpp"
#include "support/outputs.hpp"

namespace heddle::cli {
namespace {

void keep_apart(const CommonArguments& common, const std::vector<Path>& files) {
    const std::string plan = common.plan.value_or(os::environment("HEDDLE_PLAN"));
    for (const Path& file : files) {
        if (!plan.empty() && same_file(plan, file)) {
            refuse(R"({} names "{}", but this command reads or writes "{}" too. Give the plan a file of its own.)",
                   common.plan ? "--plan" : "HEDDLE_PLAN", plan, file.string());
        }
    }
}

}  // namespace

void use_plan(const CommonArguments& common, const std::vector<Path>& files, SelectorOptions options) {
    keep_apart(common, files);
    options.plan = common.plan;
    options.plan_mode = common.plan_mode;
    options.progress = [](std::string_view stage, double done) {
        stop_if_interrupted();
        // The plan is written once tuning ends, and Ctrl-C must not leave half of it in a temporary file.
        os::catch_interrupts();
        show_tuning_progress(stage, done);
    };
    use_selector(Selector::create(options));
}

void set_plan_aside(const CommonArguments& common, const std::vector<Path>& files) {
    use_plan(common, files);
    use_selector(Selector::create({.plan = ""}));
}

}  // namespace heddle::cli
