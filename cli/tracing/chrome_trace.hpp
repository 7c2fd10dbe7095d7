#pragma once

#include <string>
#include <vector>

#include "tracing/recording.hpp"

namespace heddle::cli {

/// Chrome's trace JSON, with a track for each stream of each process. Time starts at the first piece of work.
std::string chrome_trace(const std::vector<TracedProcess>& processes);

}  // namespace heddle::cli
