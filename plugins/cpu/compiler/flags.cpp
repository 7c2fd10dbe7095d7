#include "compiler/flags.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/error.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin {
namespace {

/// These only permit less accuracy, or concern a GPU's code.
constexpr auto of_no_effect = std::to_array<std::string_view>(
    {"use_fast_math", "prec-div", "prec-sqrt", "maxrregcount", "lineinfo", "generate-line-info", "G", "device-debug",
     "extra-device-vectorization", "restrict", "dopt", "Xptxas", "ptxas-options", "diag-suppress", "device-int128"});

}  // namespace

std::vector<std::string> clang_arguments(const std::vector<std::string>& flags) {
    std::vector<std::string> arguments;
    // On a GPU, a function that ends with no return statement just returns. Checked mode reports it.
    if (std::ranges::count(flags, check_flag) == 0) {
        arguments.emplace_back("-fno-strict-return");
    }
    for (const std::string& flag : flags) {
        const std::string_view whole =
            std::string_view(flag).substr(std::min(flag.find_first_not_of('-'), flag.size()));
        if (whole.starts_with("std=")) {
            arguments.push_back(fmt::format("-{}", whole));
        } else if (whole == "fmad=false" || whole == "fmad=true") {
            arguments.emplace_back(whole == "fmad=true" ? "-ffp-contract=on" : "-ffp-contract=off");
        } else if (whole == "default-device" || whole == "device-as-default-execution-space") {
            arguments.insert(arguments.end(), {"-include", "default_device.cuh"});
        } else if (whole == "w" || whole == "disable-warnings") {
            arguments.emplace_back("-w");
        } else if (flag != scalar_path_flag && flag != check_flag &&
                   std::ranges::count(of_no_effect, whole.substr(0, whole.find('='))) == 0) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The CPU's compiler does not take the flag {}. Leave it out there.",
                       flag);
        }
    }
    return arguments;
}

}  // namespace heddle::cpu::plugin
