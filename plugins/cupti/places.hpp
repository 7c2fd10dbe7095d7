// Where CUPTI may lie.
#pragma once

#include <string>
#include <vector>

namespace heddle::cupti {

constexpr const char* chosen_variable = "HEDDLE_CUPTI";

/// The file of the one in this process, or nothing.
std::string loaded_cupti();

/// Files that suit a driver of that major version, in order of preference, and last bare names for the loader to seek.
std::vector<std::string> cupti_candidates(int driver_major);

}  // namespace heddle::cupti
