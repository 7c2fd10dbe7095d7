#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::cuda {

inline constexpr std::uint32_t oldest_version = 12000;

struct DriverReport {
    bool usable = false;        ///< It has a GPU that can take work in this process.
    bool is_broken = false;     ///< One is installed, and its problem is not just that it has no GPU.
    std::string path;           ///< Empty where none was found.
    std::uint32_t version = 0;  ///< 1000 * major + 10 * minor, or 0 where it is not known.
    std::vector<std::string> tried;
    std::string problem;  ///< Whole sentences, as is the remedy. Both are empty for a usable driver.
    std::string remedy;
};

/// Starts the driver, but no context.
DriverReport driver_report();

}  // namespace heddle::cuda
