#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/frontend.hpp"
#include "core/source/declarations.hpp"

namespace heddle::core {

/// A source with every header that it may include, on either side of each #if.
///
/// The caller's headers are read once and handed to the compiler in memory. So the code is that of the text in the
/// cache key even if a file changes meanwhile, and a header may have a byte-order mark, which NVRTC refuses.
struct Closure {
    std::string text;    ///< Its includes name `headers`.
    NamedTexts headers;  ///< Each begins with a #line that gives its real name.
    /// The paths and digests of the vendor's headers, which the compiler reads itself.
    NamedTexts system_headers;
    /// A file whose includes cannot be followed, since a macro names one; or empty. If there is one, the compiler
    /// finds all the files itself, and the result cannot be cached.
    std::string opaque_file;
    /// Names that must not lead to Heddle's C headers: libcu++, for one, has a "climits" of its own.
    NameSet taken_names;
    HeaderFiles header_files;
};

Closure gather_includes(const Source& source, const std::vector<std::filesystem::path>& system_folders);

/// With no byte-order mark or closing Ctrl-Z, and a line feed for each lone carriage return, which ends no comment
/// in NVRTC.
std::string plain_text(std::string_view text);

/// The directive after which messages name line 1 of `file`.
std::string line_directive(std::string_view file);

}  // namespace heddle::core
