// Where pip may have put NVIDIA's wheels. The CUPTI plug-in compiles this too.
#pragma once

#include <filesystem>
#include <vector>

namespace heddle::cuda {

/// Those of one Python installation or virtual environment.
std::vector<std::filesystem::path> site_packages_of(const std::filesystem::path& prefix);

/// Those of every Python that the environment points to, in order of preference.
std::vector<std::filesystem::path> site_packages();

}  // namespace heddle::cuda
