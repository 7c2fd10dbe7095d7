// Entry points for programs that have host code beside their kernels.
#include "cpu/host_code.hpp"

#include <heddle/host_code.h>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/sources.hpp"
#include "core/json.hpp"

using namespace heddle;
using namespace heddle::abi;

heddle_status heddle_compile_host_code(const char* source, const char* object, const heddle_compile_options* options,
                                       heddle_text** json) {
    return guarded([&] {
        heddle_text*& result = required(json, "heddle_compile_host_code: json");
        required(source, "heddle_compile_host_code: source");
        required(object, "heddle_compile_host_code: object");
        auto given = read_sized(options, "heddle_compile_options");
        given.architecture = "cpu";
        const cpu::plugin::Program program = cpu::compile_host_code(read_source_file(nullptr, source, given), object,
                                                                    given.name == nullptr ? source : given.name);
        const core::Json report = core::object_of({{"log", program.log}, {"files", program.files}});
        result = new heddle_text{report.dump(-1, ' ', false, core::Json::error_handler_t::replace)};
    });
}

heddle_status heddle_module_load(const void* image, heddle_module** module) {
    return guarded([&] {
        heddle_module*& result = required(module, "heddle_module_load: module");
        const cpu::plugin::ProgramImage kernels =
            cpu::read_program_image(&required(static_cast<const char*>(image), "heddle_module_load: image"));
        result = new heddle_module{cpu::load_program(kernels), kernels.is_checked};
    });
}
