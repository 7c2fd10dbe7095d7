#include "options.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <ranges>

#include "support/failure.hpp"
#include "support/numbers.hpp"
#include "tables/csv.hpp"
#include "tuning/parameters.hpp"

namespace heddle::cli {
namespace {

using Text = const std::string&;

constexpr const char* fit_group = "The fit";

/// Values are read by this program's own rules: CLI11 would take 010 for eight, and has no word on a range.
CLI::Option* add_option(CLI::App& app, Text name, Text value_name, Text help, const std::function<void(Text)>& take) {
    return app.add_option_function<std::string>(name, take, help)->type_name(value_name);
}

CLI::Option* add_repeatable(CLI::App& app, Text name, Text value_name, Text help, std::vector<std::string>& values) {
    return app.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

std::uint32_t parse_positive(Text text, Text option) {
    return static_cast<std::uint32_t>(parse_count(text, option, 1, std::numeric_limits<std::uint32_t>::max()));
}

void add_extent(CLI::App& app, Text name, Text value_name, Text help, std::optional<Extent>& extent) {
    add_option(app, name, value_name, help, [&extent, name](Text text) {
        extent = extent_of(parse_counts(text, name));
        if (!extent) {
            refuse("{} takes one, two or three sizes of 1 or more, but is \"{}\".", name, text);
        }
    });
}

/// The library judges the bounds, so that they are stated once.
ZoneCounts parse_zone_counts(std::string_view text) {
    const std::size_t dots = text.find("..");
    const auto least = parse_as<std::uint32_t>(text.substr(0, dots));
    const auto most = dots == std::string_view::npos ? least : parse_as<std::uint32_t>(text.substr(dots + 2));
    if (!least || !most || *least > *most) {
        refuse("-k must be a number of zones, such as 5, or a rising range, such as 2..8, but is \"{}\".", text);
    }
    return {*least, *most};
}

std::uint32_t parse_cuda_version(std::string_view text) {
    const std::size_t point = text.find('.');
    const auto major = parse_as<std::uint32_t>(text.substr(0, point));
    const auto minor = parse_as<std::uint32_t>(point == std::string_view::npos ? "0" : text.substr(point + 1));
    if (!major || !minor || *major == 0 || *major > 99 || *minor > 99) {
        refuse("--cuda must be a version such as 12.4, but is \"{}\".", text);
    }
    return 1000 * *major + 10 * *minor;
}

PlanMode parse_plan_mode(Text text) {
    if (text == "record") {
        return PlanMode::record;
    }
    if (text != "replay" && text != "prefer") {
        refuse("--plan-mode must be record, replay or prefer, but is \"{}\".", text);
    }
    return text == "replay" ? PlanMode::replay : PlanMode::prefer;
}

/// To the library an empty text is none at all, but here it is most likely a shell variable that was not set.
std::string not_empty(Text text, Text option) {
    if (text.empty()) {
        refuse("{} is empty. Give it a value, or leave it out.", option);
    }
    return text;
}

void add_source(CLI::App& app, std::string& file, CompileOptions& options) {
    app.add_option("FILE", file, "CUDA source")->required()->type_name("");
    add_repeatable(app, "-D", "NAME[=VALUE]", "Define a macro", options.defines);
    add_repeatable(app, "-I", "FOLDER", "Look for headers there too", options.include_folders);
    add_repeatable(app, "--flag", "FLAG", "Give the compiler a flag, as in --flag=--use_fast_math", options.flags);
    app.add_flag("--check", options.check, "Stop at a bad access, a race and the like; needs the CPU");
}

void add_tuning(CLI::App& app, RunArguments& run) {
    TunableOptions& tuning = run.tuning;
    CLI::Option* tune = app.add_option_function<std::vector<std::string>>(
        "--tune",
        [&](const std::vector<std::string>& texts) {
            std::ranges::transform(texts, std::back_inserter(tuning.parameters), parse_tuned_parameter);
        },
        "Try these values of block, a template argument or a macro");
    tune->type_name("NAME=V1,V2")->allow_extra_args(false)->group("Tuning");
    const auto add_expression = [&](Text name, Text help, std::string& expression) {
        return add_option(app, name, "EXPR", help,
                          [&expression, name](Text text) { expression = not_empty(text, name); });
    };
    for (CLI::Option* option : {
             add_repeatable(app, "--constraint", "EXPR", "Try only candidates that make it true", tuning.constraints),
             add_expression("--block-expr", "The block, from the tuned names, as in 'BX,BY'", tuning.block),
             add_expression("--tile-expr", "How much of --cover one block does, as in 'block*ITEMS'", tuning.tile),
             add_expression("--shared-expr", "Dynamic shared memory, as in 'block*4'", tuning.shared_bytes),
             add_option(app, "--budget", "SECONDS", "Start no new candidate after this long",
                        [&](Text text) {
                            run.budget_seconds = parse_real(text, "--budget");
                            if (run.budget_seconds == 0) {  // The library would take it for its default.
                                refuse("--budget must be more than 0 seconds.");
                            }
                        }),
             app.add_flag("--exhaustive", run.exhaustive, "Time every candidate, however many there are"),
             add_option(app, "--tolerance", "T", "The share by which floats may differ from the first candidate's",
                        [&](Text text) { tuning.tolerance = parse_real(text, "--tolerance"); }),
         }) {
        option->needs(tune)->group("Tuning");
    }
}

CLI::Option* add_text(CLI::App& app, Text name, Text value_name, Text help, std::optional<std::string>& value) {
    return add_option(app, name, value_name, help, [&value, name](Text text) { value = not_empty(text, name); });
}

void add_zoning_inputs(CLI::App& app, KMeansArguments& kmeans) {
    CLI::Option* bands =
        add_option(app, "--bands", "N,...", "Counting from 1 through all inputs; the default is all but alpha",
                   [&](Text text) { kmeans.bands = parse_counts(text, "--bands"); });
    CLI::Option* columns =
        add_option(app, "--columns", "NAME,...", "Zone a table's rows by these columns", [&](Text text) {
            // As a line of CSV, so that a name may hold a comma.
            const std::string names = not_empty(text, "--columns");
            csv_rows(names, ',')([&](const Row& row, std::uint64_t /*number*/) {
                for (const std::string& name : row) {
                    kmeans.columns.push_back(not_empty(std::string(trimmed(name)), "A name in --columns"));
                }
                return true;
            });
        })->excludes(bands);
    add_text(app, "--layer", "NAME", "The table's layer or sheet, where it has several", kmeans.layer)->needs(columns);
    add_option(app, "--nodata", "V", "The stored value that marks no-data, in place of the files' own",
               [&](Text text) { kmeans.nodata = parse_real(text, "--nodata"); });
    add_option(app, "--memory", "SIZE", "How much to use, as in 8G; larger rasters are read in strips",
               [&](Text text) { kmeans.memory = parse_size(text, "--memory"); });
}

void add_fit(CLI::App& app, KMeansArguments& kmeans) {
    add_option(app, "-k", "K|A..B", "How many zones, or a range in which to find the best number",
               [&](Text text) { kmeans.k = parse_zone_counts(text); });
    app.add_flag("--standardize", kmeans.standardize, "Measure each band in its standard deviations");
    add_option(app, "--trim", "N", "Fit without what is over N median absolute deviations from the median",
               [&](Text text) { kmeans.trim = parse_real(text, "--trim"); });
    add_text(app, "--weights", "FILE|COLUMN", "How much each cell counts", kmeans.weights);
    add_option(app, "--method", "optimal|lloyd", "The default is optimal for one band, unless an option below is given",
               [&](Text text) {
                   if (text != "optimal" && text != "lloyd") {
                       refuse("--method must be optimal or lloyd, but is \"{}\".", text);
                   }
                   kmeans.method = text == "lloyd" ? KMeansMethod::lloyd : KMeansMethod::optimal;
               });
    add_text(app, "--init", "even|kmeans++|FILE.npy", "Lloyd's starting centres", kmeans.init);
    add_option(app, "--seed", "N", "For the draws of kmeans++; the default is 0",
               [&](Text text) { kmeans.seed = parse_count(text, "--seed"); });
    add_option(app, "--restarts", "N", "Keep the best of N fits from kmeans++",
               [&](Text text) { kmeans.restarts = parse_positive(text, "--restarts"); });
    add_option(app, "--precision", "P", "Stop Lloyd's once the centres move by this share of their magnitudes",
               [&](Text text) { kmeans.precision = parse_real(text, "--precision"); });
    add_option(app, "--max-iterations", "N",
               fmt::format("Stop Lloyd's after N iterations; the default is {}", HEDDLE_KMEANS_DEFAULT_ITERATIONS),
               [&](Text text) { kmeans.max_iterations = parse_positive(text, "--max-iterations"); });
}

void add_zoning_outputs(CLI::App& app, KMeansArguments& kmeans) {
    add_text(app, "-o,--output", "OUT", "Write the zones, from 1, to a .tif or a .npy, or with a table's rows",
             kmeans.output);
    add_option(app, "--smooth", "CELLS", "Give each cell the commonest zone within so many cells", [&](Text text) {
        kmeans.smoothing =
            static_cast<std::uint32_t>(parse_count(text, "--smooth", 0, std::numeric_limits<std::uint32_t>::max()));
    });
    add_option(
        app, "--min-patch", "CELLS|AREA", "Merge smaller patches into a neighbour; as in 50 or 0.5ha", [&](Text text) {
            if (!text.ends_with("ha")) {
                kmeans.least_patch = parse_count(text, "--min-patch, unless it is an area such as 0.5ha,");
            } else if (kmeans.least_hectares = parse_real(trimmed(text.substr(0, text.size() - 2)), "--min-patch");
                       !(kmeans.least_hectares >= 0)) {
                refuse("--min-patch must be 0 ha or more, but is \"{}\".", text);
            }
        });
    add_text(app, "--polygons", "FILE", "Outline the zones, in the format that the name implies", kmeans.polygons);
    add_text(app, "--preview", "PNG", "Draw the zones with a legend", kmeans.preview);
    add_text(app, "--chart", "PNG", "Draw how well each k of the range fits", kmeans.chart);
    add_text(app, "--save-model", "FILE", "Keep the fit as JSON, for --model", kmeans.saved_model);
    app.add_flag("--statistics", kmeans.statistics, "Give each zone's mean and spread for one band too");
}

}  // namespace

void add_common(CLI::App& app, CommonArguments& common) {
    app.add_option("--device", common.device, "Where to run; gpu never falls back")->type_name("auto|cpu|gpu[:N]");
    add_option(app, "--units", "N", "Run in a partition of N SMs or CPU threads",
               [&](Text text) { common.units = parse_positive(text, "--units"); });
    app.add_flag("--json", common.json, "Print the result as JSON");
    add_option(app, "--trace", "FILE", "Write what ran as Chrome trace JSON",
               [&](Text text) { common.trace = not_empty(text, "--trace"); });
    add_option(app, "--plan", "FILE", "Keep tuning's choices in this file",
               [&](Text text) { common.plan = not_empty(text, "--plan"); });
    add_option(app, "--plan-mode", "MODE",
               "record, replay, or the default, prefer: replay what is there, record the rest",
               [&](Text text) { common.plan_mode = parse_plan_mode(text); });
    for (CLI::App* subcommand : app.get_subcommands({})) {
        add_common(*subcommand, common);
    }
}

void add_kmeans(CLI::App& app, KMeansArguments& kmeans) {
    app.add_option("INPUT", kmeans.inputs, "Rasters on one grid, .npy files of shape (n) or (n, d), or a table")
        ->required()
        ->type_name("");
    app.option_defaults()->group("Inputs");
    add_zoning_inputs(app, kmeans);
    app.option_defaults()->group(fit_group);
    add_fit(app, kmeans);
    app.option_defaults()->group("Outputs");
    add_zoning_outputs(app, kmeans);
    // CLI11's own excludes() would repeat itself on every line of the help.
    add_option(app, "--model", "FILE", "Apply a saved model, in place of a fit", [&](Text text) {
        kmeans.model = not_empty(text, "--model");
        for (const CLI::Option* option : app.get_options()) {
            if (option->get_group() == fit_group && option->count() != 0) {
                refuse("--model takes the place of a fit, so leave out {}.", option->get_name());
            }
        }
    })->group("Inputs");
    app.option_defaults()->group("Options");
}

void add_run(CLI::App& app, RunArguments& run) {
    add_source(app, run.file, run.compile);
    app.add_option("KERNEL", run.kernel, "Such as saxpy, image::blur or 'scale<float>'")->required()->type_name("");
    app.add_option("ARG", run.arguments, "A number, in:F.npy, inout:F.npy, out:F.npy:COUNT, zeros:COUNT or null")
        ->type_name("");
    add_extent(app, "--cover", "N[,Y,Z]", "Launch enough blocks for N threads", run.shape.cover);
    add_extent(app, "--grid", "X[,Y,Z]", "Launch this many blocks", run.shape.grid);
    add_extent(app, "--block", "X[,Y,Z]", "Threads in a block; with --cover the default is 256", run.shape.block);
    add_option(app, "--shared", "BYTES", "Dynamic shared memory",
               [&](Text text) { run.shape.shared_bytes = parse_count(text, "--shared"); });
    add_tuning(app, run);
}

void add_merge(CLI::App& app, PlanArguments& plan) {
    app.add_option("FILE", plan.files, "The plans to join")->required()->type_name("");
    add_option(app, "-o,--output", "OUT", "The plan to write, or to add to if it exists", [&](Text text) {
        plan.output = not_empty(text, "-o");
    })->required();
    add_option(app, "--keep", "first|last", "Whose choice stands where plans conflict", [&](Text text) {
        if (text != "first" && text != "last") {
            refuse("--keep must be first or last, but is \"{}\".", text);
        }
        plan.rule = text == "first" ? MergeRule::keep_first : MergeRule::keep_last;
    });
}

void add_scenario_plan(CLI::App& app, ScenarioArguments& scenario) {
    app.add_option("FILE", scenario.file, "A scenario file")->required()->type_name("");
    add_option(app, "--scenario", "NAME,...", "Only these, in this order", [&](Text text) {
        const std::string names = not_empty(text, "--scenario");
        for (const auto name : std::views::split(names, ',')) {
            scenario.names.emplace_back(name.begin(), name.end());
        }
    });
    add_option(app, "--trial-frames", "N", "How many frames the planner takes for a 99th percentile",
               [&](Text text) { scenario.trial_frames = parse_positive(text, "--trial-frames"); });
}

void add_scenario_run(CLI::App& app, ScenarioArguments& scenario) {
    add_scenario_plan(app, scenario);
    add_option(app, "--seconds", "S", fmt::format("How long each runs; the default is {}", scenario.seconds),
               [&](Text text) {
                   scenario.seconds = parse_real(text, "--seconds");
                   if (const bool fits = scenario.seconds >= 0.01 && scenario.seconds <= 1e7; !fits) {
                       refuse("--seconds must be from 0.01 to 1e7, but is \"{}\".", text);
                   }
               });
    add_option(app, "--switches", "N", "Make it one run of --seconds, with N switches from each to the next",
               [&](Text text) { scenario.switches = parse_positive(text, "--switches"); });
}

void add_compile(CLI::App& app, CompileArguments& compile) {
    add_source(app, compile.file, compile.compile);
    app.add_option("--arch", compile.architecture, "cpu, or such as sm_90; needs no GPU")->type_name("ARCH");
    add_repeatable(app, "--instance", "NAME", "A template kernel to compile, such as 'scale<float>'",
                   compile.compile.instances);
}

void add_install(CLI::App& app, InstallArguments& install) {
    add_option(app, "--cuda", "VERSION", "The driver's CUDA version, such as 12.4, where no driver can be asked",
               [&](Text text) { install.cuda_version = parse_cuda_version(text); });
    app.add_flag("--dry-run", install.dry_run, "Only say what would be installed, and where");
}

void add_watch(CLI::App& app, WatchArguments& watch) {
    CLI::Option* flag = app.add_flag("--watch", watch.is_wanted, "Keep showing their load, memory, clocks and power");
    add_option(app, "--interval", "SECONDS", "The time between samples; the default is 1", [&](Text text) {
        watch.interval_seconds = parse_real(text, "--interval");
        if (const bool fits = watch.interval_seconds >= 0.01 && watch.interval_seconds <= 86400; !fits) {
            refuse("--interval must be from 0.01 to 86400 seconds, but is \"{}\".", text);
        }
    })->needs(flag);
    add_option(app, "--count", "N", "Stop after N samples", [&](Text text) {
        watch.count = parse_count(text, "--count", 1);
    })->needs(flag);
}

void add_trace(CLI::App& app, CommonArguments& common, TraceArguments& trace) {
    app.add_option("COMMAND", trace.misplaced, "After --: a program and its arguments")->type_name("");
    add_option(app, "-o,--output", "FILE", "The same as --trace",
               [&](Text text) { common.trace = not_empty(text, "-o"); });
}

}  // namespace heddle::cli
