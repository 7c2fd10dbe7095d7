#include <algorithm>

#include "commands/commands.hpp"
#include "launching/compiled_on.hpp"
#include "launching/kernel_arguments.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "tuning/choice_report.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

using Values = std::span<const heddle_value>;

struct Outcome {
    std::string signature;
    bool is_checked = false;
    double milliseconds = 0;
    std::optional<Choice> choice;
};

Grid grid_of(const RunArguments& arguments) {
    const LaunchShape& shape = arguments.shape;
    const TunableOptions& tuning = arguments.tuning;
    const bool tunes_block = std::ranges::count(tuning.parameters, "block", &TunableParameter::name) != 0;
    const bool gets_block = tunes_block || !tuning.block.empty();
    if (shape.block && gets_block) {
        refuse("--block and {} both set the block. Give one of the two.",
               tunes_block ? "--tune block" : "--block-expr");
    }
    if (shape.shared_bytes && !tuning.shared_bytes.empty()) {
        refuse("--shared and --shared-expr both set the shared memory. Give one of the two.");
    }
    if (!shape.is_complete(gets_block)) {
        refuse("run needs either --cover N, or --grid X[,Y,Z] with --block X[,Y,Z].");
    }
    return shape.to_grid();
}

/// Of a Kernel or a Tunable.
template <class Launchable>
double timed_launch(const Launchable& kernel, const Grid& grid, const Queue& queue, Values values, bool json) {
    // A kernel's printf would spoil JSON.
    const os::DivertedStdout diverted(json ? os::Sink::standard_error : os::Sink::standard_output);
    kernel.launch_values(grid.on(queue), values, HEDDLE_LAUNCH_PREPARE);
    const Event start = queue.record();
    kernel.launch_values(grid.on(queue), values);
    const Event end = queue.record();
    queue.wait();
    return end.milliseconds_since(start);
}

Outcome run_fixed(const CommonArguments& common, const RunArguments& arguments, const Device& device, const Grid& grid,
                  const Queue& queue, KernelArguments& files) {
    const Module module =
        warned(compiled_on(device, [&] { return device.compile_file(arguments.file, arguments.compile); }));
    const Kernel kernel = module.kernel(arguments.kernel);
    const std::vector<heddle_value> values = files.upload(kernel, queue);
    return {.signature = std::string(kernel.signature()),
            .is_checked = module.is_checked(),
            .milliseconds = timed_launch(kernel, grid, queue, values, common.json)};
}

Choice choose_quietly(const Tunable& tunable, const Grid& grid, Values values) {
    const os::DivertedStdout diverted(os::Sink::nowhere);  // What the kernel prints is that of one launch.
    return tunable.choose_values(grid, values);
}

Outcome run_tuned(const CommonArguments& common, const RunArguments& arguments, const Device& device, const Grid& grid,
                  const Queue& queue, KernelArguments& files) {
    TunableOptions options = arguments.tuning;
    options.kernel = arguments.kernel;
    options.compile = arguments.compile;
    const Tunable tunable = Tunable::create_from_file(device, arguments.file, options);
    const Module module = warned(compiled_on(device, [&] { return tunable.sample_module(); }));
    const Kernel sample = tunable.sample();
    const std::vector<heddle_value> values = files.upload(sample, queue);
    const Choice choice = choose_quietly(tunable, grid.on(queue), values);
    // The sample's template arguments need not be the chosen ones.
    return {.signature = arguments.kernel + std::string(sample.signature().substr(sample.name().size())),
            .is_checked = module.is_checked(),
            .milliseconds = timed_launch(tunable, grid, queue, values, common.json),
            .choice = choice};
}

}  // namespace

void run_command(const CommonArguments& common, const RunArguments& arguments) {
    const Grid grid = grid_of(arguments);
    KernelArguments files(arguments.arguments);
    std::vector<Path> paths = files.paths();
    paths.emplace_back(arguments.file);
    const std::vector<TunableParameter>& tuned = arguments.tuning.parameters;
    use_plan(common, paths,
             {.policy = tuned.empty() ? Policy::automatic : Policy::fastest,
              .exhaustive = arguments.exhaustive,
              .budget_seconds = arguments.budget_seconds});

    const Device device = device_for(common, arguments.compile);
    const std::string reason = device.info().reason;
    const Queue queue = queue_of(device, common);
    const Outcome outcome = (tuned.empty() ? run_fixed : run_tuned)(common, arguments, device, grid, queue, files);
    const std::vector<std::string> written = files.write_results();

    if (common.json) {
        Json json{{"device", device.id()},
                  {"reason", reason},
                  {"units", queue.units()},
                  {"kernel", outcome.signature},
                  {"checked", outcome.is_checked},
                  {"kernel_ms", outcome.milliseconds},
                  {"written", written}};
        if (outcome.choice) {
            json.update(describe_choice(*outcome.choice, tuned));
        }
        print_json(json);
        return;
    }
    if (outcome.choice) {
        print_choice(*outcome.choice, tuned);
    }
    print(fmt::format("{} took {:.3f} ms{}.\nRan on {} ({}): {}\n", outcome.signature, outcome.milliseconds,
                      outcome.is_checked ? ", and passed the checks" : "", device.id(),
                      units_text(device.id(), queue.units()), sentence(reason)));
    for (const std::string& path : written) {
        print(fmt::format("Wrote {}\n", path));
    }
}

}  // namespace heddle::cli
