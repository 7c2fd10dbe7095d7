#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/compiler.hpp"

namespace heddle::core {

/// A source whose options are checked, with all that affects the preprocessor taken out of its flags.
struct PreparedSource {
    Source source;           ///< It has no defines left, and its text begins with any forced includes.
    std::string directives;  ///< The #define and #undef lines.
};

PreparedSource prepare(Source source, const std::vector<std::filesystem::path>& system_folders);

/// Whether it is one of the include folders of a CUDA toolkit.
bool has_vendor_headers(const std::filesystem::path& folder);

}  // namespace heddle::core
