// The files that heddle kmeans writes, judged before the work.
#pragma once

#include <vector>

#include "zoning/source.hpp"

namespace heddle::cli {

/// All that the command line names, to be read or written.
std::vector<Path> files_named(const KMeansArguments& arguments);

/// Refuses outputs that the source cannot give, and those that would replace an input or one another.
void check_destinations(const KMeansArguments& arguments, const Source& source);

}  // namespace heddle::cli
