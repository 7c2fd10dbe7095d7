#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>

#include "commands/commands.hpp"
#include "options.hpp"
#include "support/console.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

using Text = const std::string&;

/// Also for a command that will not open the device. Whether it is there is for the command to find.
void check_device_name(Text name) {
    try {
        if (name != "auto") {
            Device::open(name);
        }
    } catch (const Error& error) {
        if (error.status() == HEDDLE_ERROR_ARGUMENT) {
            throw;
        }
    }
}

/// Takes what follows `trace ... --` out of `words`. CLI11 must not see it, since it would take [a,b] for a list.
std::vector<std::string> take_traced_command(const CLI::App& app, std::vector<std::string>& words) {
    const auto dashes = std::ranges::find(words, "--");
    const auto subcommand = std::find_if(words.begin(), dashes, [&](Text word) {
        return !app.get_subcommands([&](const CLI::App* one) { return one->get_name() == word; }).empty();
    });
    if (dashes == words.end() || *subcommand != "trace") {
        return {};
    }
    std::vector<std::string> command(dashes + 1, words.end());
    words.erase(dashes, words.end());
    return command;
}

/// CLI11 takes -.5 and -inf for options. A leading blank stops that, and parse_number skips it.
void shield_negative_numbers(std::vector<std::string>& words) {
    for (std::string& word : words) {
        if (word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9') && parse_number(word)) {
            word.insert(0, " ");
        }
    }
}

/// Such as "heddle plan show".
std::string chosen_command(const CLI::App& app) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    return app.get_name() + (chosen.empty() ? "" : ' ' + chosen_command(*chosen.front()));
}

/// Every command takes --units, so that a script can give all the same options.
void tell_if_units_are_idle(const CLI::App& app, const CommonArguments& common) {
    const std::string command = app.get_subcommands().front()->get_name();
    if (common.units != 0 &&
        (command == "compile" || command == "devices" || command == "install-nvrtc" || command == "plan")) {
        say(fmt::format("--units has no effect on {}, which runs nothing on a device.", command));
    }
}

}  // namespace

int obey(std::vector<std::string> words) {
    CommonArguments common;
    KMeansArguments kmeans;
    RunArguments run;
    CompileArguments compile;
    PlanArguments plan;
    ScenarioArguments scenario;
    WatchArguments watch;
    TraceArguments trace;
    InstallArguments install;
    std::vector<std::string> operands;
    int status = 0;

    CLI::App app("Zone rasters and run CUDA kernels, with no CUDA project.", "heddle");
    app.get_formatter()->column_width(32);
    app.set_version_flag("--version", fmt::format("heddle {}", heddle_version()));
    app.require_subcommand(0, 1);
    const auto command_in = [&](CLI::App& parent, Text name, Text help, std::function<void()> action) -> CLI::App& {
        return *parent.add_subcommand(name, help)->callback([&app, &common, action = std::move(action)] {
            tell_if_units_are_idle(app, common);
            run_as_asked(common, [&] {
                check_device_name(common.device);
                action();
            });
        });
    };
    const auto command = std::bind_front(command_in, std::ref(app));
    add_kmeans(command("kmeans", "Split rasters or points into zones", [&] { kmeans_command(common, kmeans); }),
               kmeans);
    add_run(command("run", "Launch a CUDA kernel on .npy files", [&] { run_command(common, run); }), run);
    add_compile(
        command("compile", "Compile CUDA source and list its kernels", [&] { compile_command(common, compile); }),
        compile);
    add_watch(command("devices", "List the CPU and the GPUs, or watch their load",
                      [&] { watch.is_wanted ? watch_command(common, watch) : devices_command(common); }),
              watch);
    command("dot", "Time a dot product on the CPU and the GPU", [&] { dot_command(common, operands); })
        .add_option("OPERAND", operands, "Two .npy files, or a length to generate")
        ->type_name("");
    CLI::App& plans = *app.add_subcommand("plan", "Show, compare and merge plans")->require_subcommand(1);
    command_in(plans, "show", "List a plan's choices", [&] { plan_show_command(common, plan); })
        .add_option("FILE", plan.files, "A plan")
        ->required()
        ->expected(1)
        ->allow_extra_args(false)
        ->type_name("");
    command_in(plans, "diff", "Compare two plans; exit with 1 if their choices differ",
               [&] { plan_diff_command(common, plan); })
        .add_option("FILE", plan.files, "Two plans")
        ->required()
        ->expected(2)
        ->allow_extra_args(false)
        ->type_name("");
    add_merge(command_in(plans, "merge", "Join plans into one", [&] { plan_merge_command(common, plan); }), plan);
    CLI::App& scenarios =
        *app.add_subcommand("scenario", "Deal a device out to workloads that have deadlines")->require_subcommand(1);
    add_scenario_plan(command_in(scenarios, "plan", "Find the smallest partitions that hold the deadlines",
                                 [&] { scenario_plan_command(common, scenario); }),
                      scenario);
    add_scenario_run(command_in(scenarios, "run", "Run the scenarios; exit with 1 if over 1% of deadlines are missed",
                                [&] { status = scenario_run_command(common, scenario); }),
                     scenario);
    // Not through command(), whose --trace would be of this process.
    add_trace(*app.add_subcommand("trace", "Run any program, and list the kernels that it launched")->callback([&] {
        check_device_name(common.device);
        status = trace_command(common, trace);
    }),
              common, trace);
    command("doctor", "Check this machine, and say what to mend", [&] { doctor_command(common); });
    add_install(command("install-nvrtc", "Have pip fetch the CUDA compiler that suits the driver",
                        [&] { install_nvrtc_command(common, install); }),
                install);
    add_common(app, common);

    trace.command = take_traced_command(app, words);
    shield_negative_numbers(words);
    std::ranges::reverse(words);  // As CLI11 wants them.
    try {
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return 0;
    } catch (const CLI::CallForVersion&) {
        print(app.version() + '\n');
        return 0;
    } catch (const CLI::ParseError& error) {
        refuse("{}. See: {} --help", error.what(), chosen_command(app));
    }
    if (app.get_subcommands().empty()) {
        refuse("Expected a subcommand.\n\n{}", app.help());
    }
    return status;
}

}  // namespace heddle::cli
