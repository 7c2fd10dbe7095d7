// GDAL does not report every failure to write, and the command must know of each.
#pragma once

#include <string>

namespace heddle::gdal {

/// A name for GDAL that stands for `path`, as do those that it makes by adding to it.
std::string watched(const char* path);

/// Throws if a write through such a name has failed.
void check_watched_files();

}  // namespace heddle::gdal
