#include "zoning/bands.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "support/os.hpp"

namespace heddle::cli {
namespace {

/// Years and fields are often folders of files that have the same names.
std::string short_name(const std::vector<std::string>& inputs, const Path& input) {
    const bool is_shared = std::ranges::any_of(inputs, [&](const Path& other) {
        return other.stem() == input.stem() && other.parent_path() != input.parent_path();
    });
    return (is_shared ? input.parent_path().filename() / input.stem() : input.stem()).string();
}

}  // namespace

std::string band_name(const KMeansArguments& arguments, std::size_t input, std::uint64_t index, std::uint64_t count,
                      const std::string& description) {
    std::string own = description.empty() ? fmt::format("band {}", index + 1) : description;
    if (arguments.inputs.size() == 1) {
        return own;
    }
    return short_name(arguments.inputs, arguments.inputs[input]) + (count == 1 ? "" : ' ' + own);
}

std::vector<OfferedBand> chosen_bands(std::vector<OfferedBand> offered, const KMeansArguments& arguments) {
    if (arguments.bands.empty()) {
        std::erase_if(offered, [](const OfferedBand& band) { return !band.is_default; });
        if (offered.empty()) {
            refuse("Every band is alpha. Name those to zone, as in --bands 1.");
        }
        return offered;
    }
    std::vector<OfferedBand> chosen;
    for (const std::uint64_t number : arguments.bands) {
        if (number < 1 || number > offered.size()) {
            constexpr std::size_t most_listed = 16;
            std::string list;
            for (std::size_t index = 0; index < std::min(offered.size(), most_listed); ++index) {
                list += fmt::format("\n  {}: {}", index + 1, offered[index].name);
            }
            refuse("--bands must be from 1 to {}, but has {}. The bands are:{}", offered.size(), number, list);
        }
        if (std::ranges::count(arguments.bands, number) > 1) {
            refuse("--bands has {} twice. Name each band once.", number);
        }
        chosen.push_back(offered[number - 1]);
    }
    return chosen;
}

}  // namespace heddle::cli
