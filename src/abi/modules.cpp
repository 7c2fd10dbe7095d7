// Entry points that compile, and that inspect modules and kernels.
#include <algorithm>
#include <utility>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/sources.hpp"
#include "core/module.hpp"
#include "cpu/backend.hpp"
#include "cpu/plugin_interface.hpp"
#include "cuda/compiler.hpp"

namespace heddle::abi {
namespace {

std::shared_ptr<const core::Compiler> choose_compiler(const heddle_device* device, const char* architecture) {
    if (device != nullptr) {
        return device->device->compiler();
    }
    return std::string_view(architecture) == "cpu" ? cpu::device().compiler() : cuda::compiler_for(architecture, 0);
}

heddle_module* compile(const heddle_device* device, core::Source source, const heddle_compile_options& options) {
    const bool is_checked = std::ranges::count(source.flags, cpu::plugin::check_flag) != 0;
    auto compiler = choose_compiler(device, options.architecture);
    auto module = std::make_shared<core::Module>(std::move(source), std::move(compiler),
                                                 device == nullptr ? nullptr : device->device);
    return new heddle_module{std::move(module), is_checked};
}

}  // namespace
}  // namespace heddle::abi

using namespace heddle;
using namespace heddle::abi;

heddle_status heddle_compile(heddle_device* device, const char* source, const heddle_compile_options* options,
                             heddle_module** module) {
    return guarded([&] {
        heddle_module*& result = required(module, "heddle_compile: module");
        required(source, "heddle_compile: source");
        const auto given = read_sized(options, "heddle_compile_options");
        result = compile(device, read_source(device, source, given), given);
    });
}

heddle_status heddle_compile_file(heddle_device* device, const char* path, const heddle_compile_options* options,
                                  heddle_module** module) {
    return guarded([&] {
        heddle_module*& result = required(module, "heddle_compile_file: module");
        required(path, "heddle_compile_file: path");
        const auto given = read_sized(options, "heddle_compile_options");
        result = compile(device, read_source_file(device, path, given), given);
    });
}

heddle_status heddle_module_get_info(const heddle_module* module, heddle_module_info* info) {
    return guarded([&] {
        const core::Module& known = *required(module, "heddle_module_get_info: module").module;
        write_sized(info,
                    {.architecture = known.architecture().c_str(),
                     .log = known.code().log.c_str(),
                     .kernel_count = known.code().kernels.size(),
                     .from_cache = known.code().from_cache ? 1 : 0,
                     .is_checked = module->is_checked ? 1 : 0,
                     .fingerprint = known.code().fingerprint.c_str()},
                    "heddle_module_get_info: info");
    });
}

heddle_status heddle_module_get_kernel(heddle_module* module, const char* name, heddle_kernel** kernel) {
    return guarded([&] {
        heddle_kernel*& result = required(kernel, "heddle_module_get_kernel: kernel");
        required(name, "heddle_module_get_kernel: name");
        result = new heddle_kernel{required(module, "heddle_module_get_kernel: module").module->kernel(name)};
    });
}

heddle_status heddle_module_get_kernel_at(heddle_module* module, uint64_t index, heddle_kernel** kernel) {
    return guarded([&] {
        heddle_kernel*& result = required(kernel, "heddle_module_get_kernel_at: kernel");
        core::Module& known = *required(module, "heddle_module_get_kernel_at: module").module;
        result = new heddle_kernel{
            known.kernel(item_at(known.code().kernels, index, "The module", "kernels").signature.name)};
    });
}

heddle_status heddle_module_get_variable(heddle_module* module, const char* name, heddle_buffer** buffer) {
    return guarded([&] {
        heddle_buffer*& result = required(buffer, "heddle_module_get_variable: buffer");
        required(name, "heddle_module_get_variable: name");
        result = new heddle_buffer{required(module, "heddle_module_get_variable: module").module->variable(name)};
    });
}

void heddle_module_release(heddle_module* module) {
    delete module;
}

heddle_status heddle_kernel_get_info(const heddle_kernel* kernel, heddle_kernel_info* info) {
    return guarded([&] {
        const core::Kernel& known = *required(kernel, "heddle_kernel_get_info: kernel").kernel;
        write_sized(info,
                    {.name = known.signature.name.c_str(),
                     .signature = known.signature.text.c_str(),
                     .parameter_count = known.signature.parameters.size(),
                     .path = known.path.name.c_str(),
                     .path_reason = known.path.reason.c_str()},
                    "heddle_kernel_get_info: info");
    });
}

heddle_status heddle_kernel_get_parameter(const heddle_kernel* kernel, uint64_t index, heddle_parameter_info* info) {
    return guarded([&] {
        const core::Signature& signature = required(kernel, "heddle_kernel_get_parameter: kernel").kernel->signature;
        const core::Parameter& parameter = item_at(signature.parameters, index, signature.text, "parameters");
        write_sized(info,
                    {.name = parameter.name.c_str(),
                     .spelling = parameter.spelling.c_str(),
                     .element_size = parameter.element_size(),
                     .type = parameter.lane.type,
                     .lanes = parameter.lanes,
                     .is_pointer = parameter.is_pointer ? 1 : 0,
                     .is_const = parameter.is_const ? 1 : 0},
                    "heddle_kernel_get_parameter: info");
    });
}

void heddle_kernel_release(heddle_kernel* kernel) {
    delete kernel;
}
