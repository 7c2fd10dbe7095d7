// Messages for results that are correct, but most likely not what was wanted.
#pragma once

#include "zoning/report.hpp"

namespace heddle::cli {

/// `like` has the layers that were zoned.
void warn_of_doubts(const Report& report, const KMeansArguments& arguments, const Cells& like);

}  // namespace heddle::cli
