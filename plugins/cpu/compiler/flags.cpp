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
     "extra-device-vectorization", "restrict", "dopt", "Xptxas", "ptxas-options", "diag-suppress"});

}  // namespace

std::vector<std::string> clang_arguments(const std::vector<std::string>& flags) {
    // clang-format off
    std::vector<std::string> arguments{
        "-triple", "nvptx64-nvidia-cuda", "-aux-triple", "x86_64-pc-linux-gnu", "-target-cpu", "sm_75",
        "-target-feature", "+ptx80", "-fcuda-is-device", "-x", "cuda", "-std=c++17", "-nostdsysteminc", "-nobuiltininc",
        "-O2", "-disable-llvm-passes", "-ffp-contract=on", "-debug-info-kind=line-tables-only", "-ferror-limit", "20",
        // Or a line table would leave out what a file's path shares with the working folder.
        "-fdebug-compilation-dir=/",
        // Kernels pun types freely, and NVRTC lets them narrow in braces.
        "-relaxed-aliasing", "-Wno-c++11-narrowing",
    };
    // clang-format on
    for (const std::string& flag : flags) {
        const std::string_view whole =
            std::string_view(flag).substr(std::min(flag.find_first_not_of('-'), flag.size()));
        if (whole.starts_with("std=")) {
            arguments.push_back(fmt::format("-{}", whole));
        } else if (whole == "fmad=false" || whole == "fmad=true") {
            arguments.emplace_back(whole == "fmad=true" ? "-ffp-contract=on" : "-ffp-contract=off");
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
