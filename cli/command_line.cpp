#include "command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>

#include "commands/commands.hpp"
#include "support/console.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

using Text = const std::string&;

/// Values are read by this program's own rules: CLI11 would take 010 for eight, and has no word on a range.
CLI::Option* add_option(CLI::App& app, Text name, Text value_name, Text help, const std::function<void(Text)>& take) {
    return app.add_option_function<std::string>(name, take, help)->type_name(value_name);
}

void add_repeatable(CLI::App& app, Text name, Text value_name, Text help, std::vector<std::string>& values) {
    app.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

std::uint32_t parse_positive(Text text, Text option) {
    return static_cast<std::uint32_t>(parse_count(text, option, 1, std::numeric_limits<std::uint32_t>::max()));
}

void add_extent(CLI::App& app, Text name, Text value_name, Text help, std::optional<Extent>& extent) {
    add_option(app, name, value_name, help, [&extent, name](Text text) {
        std::vector<std::uint64_t> sizes = parse_counts(text, name);
        if (sizes.size() > 3 || std::ranges::count(sizes, 0) != 0) {
            refuse("{} takes one, two or three sizes of 1 or more, but is \"{}\".", name, text);
        }
        sizes.resize(3, 1);
        extent.emplace(sizes[0], sizes[1], sizes[2]);
    });
}

/// The library judges the range, so that it is stated once.
std::uint32_t parse_zone_count(Text text) {
    const std::optional<std::uint32_t> count = parse_as<std::uint32_t>(text);
    if (!count) {
        refuse("-k must be a number of zones, such as 5, but is \"{}\".", text);
    }
    return *count;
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

void add_common(CLI::App& app, CommonArguments& common) {
    app.add_option("--device", common.device, "Where to run; gpu never falls back")->type_name("auto|cpu|gpu[:N]");
    add_option(app, "--units", "N", "Use only N of the CPU's threads",
               [&](Text text) { common.units = parse_positive(text, "--units"); });
    app.add_flag("--json", common.json, "Print the result as JSON");
}

void add_source(CLI::App& app, std::string& file, CompileOptions& options) {
    app.add_option("FILE", file, "CUDA source")->required()->type_name("");
    add_repeatable(app, "-D", "NAME[=VALUE]", "Define a macro", options.defines);
    add_repeatable(app, "-I", "FOLDER", "Look for headers there too", options.include_folders);
    add_repeatable(app, "--flag", "FLAG", "Give the compiler a flag, as in --flag=--use_fast_math", options.flags);
    app.add_flag("--check", options.check, "Stop at a bad access, a race and the like; needs the CPU");
}

void add_kmeans(CLI::App& app, KMeansArguments& kmeans) {
    app.add_option("INPUT", kmeans.inputs, "A raster that GDAL reads, or a .npy of shape (n) or (n, d)")
        ->required()
        ->type_name("");
    add_option(app, "-k", "K", "How many zones, up to 255", [&](Text text) { kmeans.k = parse_zone_count(text); });
    add_option(app, "-o,--output", "OUT", "Write the zones, 1 to K and 0 for no-data, to a .tif or a .npy",
               [&](Text text) { kmeans.output = text; });
    add_option(app, "--preview", "PNG", "Draw the zones with a legend", [&](Text text) { kmeans.preview = text; });
    add_option(app, "--bands", "N", "The band, or column of a .npy, counting from 1",
               [&](Text text) { kmeans.bands = parse_counts(text, "--bands"); });
    add_option(app, "--nodata", "V", "The stored value that marks no-data, in place of the file's own",
               [&](Text text) { kmeans.nodata = parse_real(text, "--nodata"); });
    add_option(app, "--method", "optimal|lloyd", "The default is optimal, or lloyd with any of the next three",
               [&](Text text) {
                   if (text != "optimal" && text != "lloyd") {
                       refuse("--method must be optimal or lloyd, but is \"{}\".", text);
                   }
                   kmeans.method = text == "lloyd" ? KMeansMethod::lloyd : KMeansMethod::optimal;
               });
    add_option(app, "--init", "even|FILE.npy", "Lloyd's starting centres", [&](Text text) { kmeans.init = text; });
    add_option(app, "--precision", "P", "Stop Lloyd's once the centres move by this share of their magnitudes",
               [&](Text text) { kmeans.precision = parse_real(text, "--precision"); });
    add_option(app, "--max-iterations", "N",
               fmt::format("Stop Lloyd's after N iterations; the default is {}", HEDDLE_KMEANS_DEFAULT_ITERATIONS),
               [&](Text text) { kmeans.max_iterations = parse_positive(text, "--max-iterations"); });
}

void add_run(CLI::App& app, RunArguments& run) {
    add_source(app, run.file, run.compile);
    app.add_option("KERNEL", run.kernel, "Such as saxpy, image::blur or 'scale<float>'")->required()->type_name("");
    app.add_option("ARG", run.arguments, "A number, in:F.npy, inout:F.npy, out:F.npy:COUNT or null")->type_name("");
    add_extent(app, "--cover", "N[,Y,Z]", "Launch enough blocks for N threads", run.cover);
    add_extent(app, "--grid", "X[,Y,Z]", "Launch this many blocks", run.grid);
    add_extent(app, "--block", "X[,Y,Z]", "Threads in a block; with --cover the default is 256", run.block);
    add_option(app, "--shared", "BYTES", "Dynamic shared memory",
               [&](Text text) { run.shared_bytes = parse_count(text, "--shared"); });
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

/// CLI11 takes -.5 and -inf for options. A leading blank stops that, and parse_number skips it.
void shield_negative_numbers(std::vector<std::string>& words) {
    for (std::string& word : words) {
        if (word.size() > 1 && word[0] == '-' && (word[1] < '0' || word[1] > '9') && parse_number(word)) {
            word.insert(0, " ");
        }
    }
}

}  // namespace

void obey(std::vector<std::string> words) {
    CommonArguments common;
    KMeansArguments kmeans;
    RunArguments run;
    CompileArguments compile;
    InstallArguments install;
    std::vector<std::string> operands;

    CLI::App app("Zone rasters and run CUDA kernels, with no CUDA project.", "heddle");
    app.get_formatter()->column_width(32);
    app.set_version_flag("--version", fmt::format("heddle {}", heddle_version()));
    app.require_subcommand(0, 1);
    add_common(app, common);
    const auto command = [&](Text name, Text help, std::function<void()> action) -> CLI::App& {
        return *app.add_subcommand(name, help)->callback([&common, action = std::move(action)] {
            check_device_name(common.device);
            action();
        });
    };
    add_kmeans(command("kmeans", "Split a raster's values into zones", [&] { kmeans_command(common, kmeans); }),
               kmeans);
    add_run(command("run", "Launch a CUDA kernel on .npy files", [&] { run_command(common, run); }), run);
    add_compile(
        command("compile", "Compile CUDA source and list its kernels", [&] { compile_command(common, compile); }),
        compile);
    command("devices", "List the CPU and the GPUs", [&] { devices_command(common); });
    command("dot", "Time a dot product on the CPU and the GPU", [&] { dot_command(common, operands); })
        .add_option("OPERAND", operands, "Two .npy files, or a length to generate")
        ->type_name("");
    command("doctor", "Check this machine, and say what to mend", [&] { doctor_command(common); });
    add_install(command("install-nvrtc", "Have pip fetch the CUDA compiler that suits the driver",
                        [&] { install_nvrtc_command(common, install); }),
                install);
    for (CLI::App* subcommand : app.get_subcommands({})) {
        add_common(*subcommand, common);
    }

    shield_negative_numbers(words);
    std::ranges::reverse(words);  // As CLI11 wants them.
    try {
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return;
    } catch (const CLI::CallForVersion&) {
        print(app.version() + '\n');
        return;
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> chosen = app.get_subcommands();
        refuse("{}. See: heddle {}--help", error.what(), chosen.empty() ? "" : chosen.front()->get_name() + ' ');
    }
    if (app.get_subcommands().empty()) {
        refuse("Expected a subcommand.\n\n{}", app.help());
    }
}

}  // namespace heddle::cli
