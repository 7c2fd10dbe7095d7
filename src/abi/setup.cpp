// Entry points that give text: the diagnosis, and the wheels to install.
#include "cuda/setup.hpp"

#include <sstream>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "core/files.hpp"
#include "core/json.hpp"
#include "cpu/plugin.hpp"
#include "cuda/driver_report.hpp"

using namespace heddle;
using core::Json;
using core::object_of;

namespace {

// A path need not be UTF-8.
heddle_text* text_of(const Json& json) {
    return new heddle_text{json.dump(-1, ' ', false, Json::error_handler_t::replace)};
}

cuda::Check check_cpu_compiler() {
    cuda::Check check{.name = "CPU compiler", .tried = {core::folder_of_heddle().string()}};
    try {
        std::string processor;
        std::istringstream(cpu::reply_of(cpu::plugin_functions().processor)) >> processor;
        check.found = fmt::format("the plug-in, which compiles for {}", processor);
        check.ok = true;
    } catch (const core::Error& error) {
        check.problem = "There is no usable plug-in, so the CPU runs only the built-ins.";
        check.remedy = error.what();
    }
    return check;
}

}  // namespace

const char* heddle_text_get(const heddle_text* text) {
    return text == nullptr ? "" : text->text.c_str();
}

void heddle_text_release(heddle_text* text) {
    delete text;
}

heddle_status heddle_diagnose(heddle_text** json) {
    return abi::guarded([&] {
        heddle_text*& result = abi::required(json, "heddle_diagnose: json");
        Json checks = Json::array();
        std::vector<cuda::Check> made = cuda::check_setup();
        made.push_back(check_cpu_compiler());
        for (const cuda::Check& check : made) {
            checks.push_back(object_of({{"name", check.name},
                                        {"ok", check.ok},
                                        {"found", check.found},
                                        {"tried", check.tried},
                                        {"problem", check.problem},
                                        {"remedy", check.remedy}}));
        }
        result = text_of(object_of({{"checks", checks}, {"driver_is_broken", cuda::driver_report().is_broken}}));
    });
}

heddle_status heddle_nvrtc_wheels(uint32_t cuda_version, heddle_text** json) {
    return abi::guarded([&] {
        heddle_text*& result = abi::required(json, "heddle_nvrtc_wheels: json");
        const cuda::Wheels wheels = cuda::nvrtc_wheels(cuda_version);
        result = text_of(object_of({{"folder", wheels.folder.string()},
                                    {"packages", wheels.packages},
                                    {"cuda_version", wheels.cuda_version}}));
    });
}
