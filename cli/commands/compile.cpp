#include "commands/commands.hpp"
#include "launching/compiled_on.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

constexpr const char* architecture_without_gpu = "sm_90";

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

void compile_command(const CommonArguments& common, const CompileArguments& arguments) {
    use_plan(common, {arguments.file});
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
