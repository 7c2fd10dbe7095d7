// Which of the inputs' bands are zoned, and what they are called.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "zoning/arguments.hpp"

namespace heddle::cli {

struct OfferedBand {
    std::size_t input = 0;
    std::uint64_t index = 0;  ///< Within its input, from 0.
    std::string name;
    bool is_default = true;
};

/// `count` is that of the input's bands, and `description` may be empty.
std::string band_name(const KMeansArguments& arguments, std::size_t input, std::uint64_t index, std::uint64_t count,
                      const std::string& description);

/// Those that --bands names, or else the default ones.
std::vector<OfferedBand> chosen_bands(std::vector<OfferedBand> offered, const KMeansArguments& arguments);

}  // namespace heddle::cli
