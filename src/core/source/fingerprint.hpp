#pragma once

#include <string>

#include "core/source/includes.hpp"
#include "core/source/options.hpp"

namespace heddle::core {

/// A digest of the source, the caller's headers, the macros and the flags, whatever the files' places and line ends.
/// Plans hold it, so a change to its form makes them stale.
std::string fingerprint(const Source& given, const PreparedSource& prepared, const Closure& closure);

}  // namespace heddle::core
