#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::cli {

struct ScenarioArguments {
    std::string file;
    std::vector<std::string> names;  ///< Empty for all of the file's scenarios.
    std::uint32_t trial_frames = 0;
    double seconds = 5;
    std::uint32_t switches = 0;
};

}  // namespace heddle::cli
