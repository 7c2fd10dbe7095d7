#pragma once

#include <filesystem>
#include <string>

namespace heddle::cpu {

/// The board's name where a device tree gives one, since an Arm processor tells little or nothing of itself. Else the
/// processor's, else "CPU".
std::string model_name(const std::filesystem::path& proc = "/proc");

}  // namespace heddle::cpu
