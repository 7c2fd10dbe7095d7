#pragma once

#include <deque>
#include <string>

#include "core/trace/trace.hpp"

namespace heddle::core::trace {

/// docs/trace.md describes it. `records` are in the order of their starts.
std::string to_chrome_json(const std::deque<Record>& records, std::uint64_t dropped);

}  // namespace heddle::core::trace
