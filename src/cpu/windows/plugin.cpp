#include "cpu/plugin.hpp"

namespace heddle::cpu {
namespace {

[[noreturn]] void refuse() {
    core::fail(HEDDLE_ERROR_NO_COMPILER,
               "Cannot compile a kernel for the CPU: that needs Linux for now. Compile it for an NVIDIA GPU, or run "
               "the program under WSL. The built-ins work on the CPU here too.");
}

}  // namespace

const std::string& plugin_identity() {
    refuse();
}

const plugin::Functions& plugin_functions() {
    refuse();
}

}  // namespace heddle::cpu
