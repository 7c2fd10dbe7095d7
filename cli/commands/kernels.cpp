// `heddle run` and `heddle compile`.
#include "commands/commands.hpp"
#include "commands/kernel_arguments.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"

namespace heddle::cli {
namespace {

constexpr const char* architecture_without_gpu = "sm_90";

Grid grid_of(const RunArguments& arguments) {
    if (arguments.cover.has_value() == arguments.grid.has_value() || (arguments.grid && !arguments.block)) {
        refuse("run needs either --cover N, or --grid X[,Y,Z] with --block X[,Y,Z].");
    }
    const Grid grid = arguments.grid    ? Grid(*arguments.grid, *arguments.block)
                      : arguments.block ? Grid::cover(*arguments.cover, *arguments.block)
                                        : Grid::cover(*arguments.cover);
    return grid.shared(arguments.shared_bytes);
}

double timed_launch(const Kernel& kernel, const Grid& grid, const Queue& queue, std::span<const heddle_value> values,
                    bool json) {
    const os::StdoutOnStderr diverted(json);  // A kernel's printf would spoil JSON.
    kernel.launch_values(grid.on(queue), values, HEDDLE_LAUNCH_PREPARE);
    const Event start = queue.record();
    kernel.launch_values(grid.on(queue), values);
    const Event end = queue.record();
    queue.wait();
    return end.milliseconds_since(start);
}

Device device_for(const CommonArguments& common, const CompileOptions& options) {
    return options.check ? Device::open_for_checking(common.device) : Device::open(common.device);
}

Module warned(Module module) {
    if (!module.log().empty()) {
        say(fmt::format("The compiler warns:\n{}", module.log()));
    }
    return module;
}

Module compile_to_run(const Device& device, const RunArguments& arguments) {
    try {
        return device.compile_file(arguments.file, arguments.compile);
    } catch (const Error& error) {
        if (device.is_gpu() || error.status() != HEDDLE_ERROR_NO_COMPILER) {
            throw;
        }
        fail("{}\nThe device is the CPU because {}", error.what(), sentence(device.info().reason));
    }
}

Module compile_module(const CommonArguments& common, const CompileArguments& arguments) {
    if (!arguments.architecture.empty()) {
        return compile_file_for(arguments.architecture, arguments.file, arguments.compile);
    }
    const Device device = device_for(common, arguments.compile);
    if (common.device == "auto" && !device.is_gpu() && !arguments.compile.check) {
        say(fmt::format("With no GPU in use, this compiles for {}. --arch picks another, or cpu.",
                        architecture_without_gpu));
        return compile_file_for(architecture_without_gpu, arguments.file, arguments.compile);
    }
    return device.compile_file(arguments.file, arguments.compile);
}

Json describe(const Kernel& kernel) {
    Json parameters = Json::array();
    for (const heddle_parameter_info& parameter : kernel.parameters()) {
        parameters.push_back({{"name", parameter.name}, {"type", parameter.spelling}});
    }
    Json description{{"name", kernel.name()}, {"signature", kernel.signature()}, {"parameters", parameters}};
    if (!kernel.path().empty()) {
        description["path"] = kernel.path();
        description["path_reason"] = kernel.path_reason();
    }
    return description;
}

}  // namespace

void run_command(const CommonArguments& common, const RunArguments& arguments) {
    const Grid grid = grid_of(arguments);
    KernelArguments files(arguments.arguments);
    const Device device = device_for(common, arguments.compile);
    const std::string reason = device.info().reason;
    const Queue queue = queue_of(device, common);
    const Module module = warned(compile_to_run(device, arguments));
    const Kernel kernel = module.kernel(arguments.kernel);
    const std::vector<heddle_value> values = files.upload(kernel, queue);
    const double milliseconds = timed_launch(kernel, grid, queue, values, common.json);
    const std::vector<std::string> written = files.write_results();

    if (common.json) {
        print_json({{"device", device.id()},
                    {"reason", reason},
                    {"units", queue.units()},
                    {"kernel", kernel.signature()},
                    {"checked", module.is_checked()},
                    {"kernel_ms", milliseconds},
                    {"written", written}});
        return;
    }
    print(fmt::format("{} took {:.3f} ms{}.\nRan on {} ({}): {}\n", kernel.signature(), milliseconds,
                      module.is_checked() ? ", and passed the checks" : "", device.id(),
                      units_text(device.id(), queue.units()), sentence(reason)));
    for (const std::string& path : written) {
        print(fmt::format("Wrote {}\n", path));
    }
}

void compile_command(const CommonArguments& common, const CompileArguments& arguments) {
    const Module module = warned(compile_module(common, arguments));
    const std::vector<Kernel> kernels = module.kernels();
    if (kernels.empty()) {
        say("The source has no kernel. A template is one only for given arguments, as in --instance 'scale<float>'.");
    }
    if (common.json) {
        Json list = Json::array();
        for (const Kernel& kernel : kernels) {
            list.push_back(describe(kernel));
        }
        print_json({{"file", arguments.file},
                    {"architecture", module.architecture()},
                    {"from_cache", module.from_cache()},
                    {"checked", module.is_checked()},
                    {"kernels", list}});
        return;
    }
    print(fmt::format("{} compiles for {}{}.\n", arguments.file, module.architecture(),
                      module.from_cache() ? " (from the cache)" : ""));
    for (const Kernel& kernel : kernels) {
        print(fmt::format("  {}\n", kernel.signature()));
        if (!kernel.path().empty()) {
            print(fmt::format("    {} path: {}\n", kernel.path(), sentence(std::string(kernel.path_reason()))));
        }
    }
}

}  // namespace heddle::cli
