#include "zoning/grids.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "support/failure.hpp"

namespace heddle::cli {
namespace {

/// Of a cell. Formats round coordinates, each in its own way.
constexpr double grid_tolerance = 1e-3;

/// One word for a POSIX shell, which no program takes for an option.
std::string shell_word(const std::string& text) {
    constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:-";
    std::string word = text.starts_with('-') ? "./" + text : text;
    if (word.find_first_not_of(plain) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char character : word) {
        quoted += character == '\'' ? "'\\''" : std::string{character};
    }
    return quoted + '\'';
}

bool has_crs(const Raster& raster) {
    return *raster.info().crs != '\0';
}

bool is_north_up(const Raster& raster) {
    const double* transform = raster.info().transform;
    return transform != nullptr && transform[1] > 0 && transform[5] < 0 && transform[2] == 0 && transform[4] == 0;
}

std::string crs_text(const Raster& raster) {
    constexpr std::size_t longest_quote = 100;
    const heddle_raster_info& info = raster.info();
    return has_crs(raster) ? fmt::format("{} ({})", info.crs_name, std::string_view(info.crs).substr(0, longest_quote))
                           : "none";
}

std::vector<std::string> differences(const Raster& raster, const Raster& reference) {
    const heddle_raster_info& own = raster.info();
    const heddle_raster_info& wanted = reference.info();
    std::vector<std::string> found;
    if (own.width != wanted.width || own.height != wanted.height) {
        found.push_back(
            fmt::format("size: {} x {} cells, not {} x {}", own.width, own.height, wanted.width, wanted.height));
    }
    if (gdal().have_same_crs(raster.handle(), reference.handle()) == 0) {
        found.push_back(fmt::format("CRS: {}, not {}", crs_text(raster), crs_text(reference)));
    }
    if (own.transform == nullptr || wanted.transform == nullptr) {
        if (own.transform != wanted.transform) {
            found.emplace_back("georeferencing: only one of them has a transform");
        }
        return found;
    }
    const double* cell = wanted.transform;
    const double slack = grid_tolerance * std::min(std::hypot(cell[1], cell[4]), std::hypot(cell[2], cell[5]));
    // An error in a step adds up along the side that it belongs to.
    const auto compare = [&](const char* what, int x, int y, std::uint64_t x_steps, std::uint64_t y_steps) {
        if (std::abs(own.transform[x] - cell[x]) * static_cast<double>(x_steps) > slack ||
            std::abs(own.transform[y] - cell[y]) * static_cast<double>(y_steps) > slack) {
            found.push_back(
                fmt::format("{}: ({}, {}), not ({}, {})", what, own.transform[x], own.transform[y], cell[x], cell[y]));
        }
    };
    compare("origin", 0, 3, 1, 1);
    compare("cell size", 1, 5, wanted.width, wanted.height);
    compare("rotation", 2, 4, wanted.height, wanted.width);
    return found;
}

/// Writes the gdalwarp lines of one message.
class Warps {
public:
    explicit Warps(std::optional<double> nodata) : nodata_(nodata) {}

    std::string line(const Raster& raster, const std::string& options) {
        const bool declares_nodata = std::ranges::all_of(raster.bands(), [&](const heddle_band_info& band) {
            return band.has_nodata != 0 && (!nodata_ || band.nodata == nodata_);
        });
        // Interpolation would blend the value of --nodata into its neighbours. With neither no-data nor alpha, ground
        // that the raster does not cover would be filled with zeros that count as data.
        return fmt::format("  gdalwarp {}-r {} {}{} {}", options, nodata_ && !declares_nodata ? "near" : "bilinear",
                           declares_nodata ? "" : "-dstalpha ", shell_word(raster.name()),
                           shell_word(free_name(raster)));
    }

private:
    /// gdalwarp would write into a file that exists.
    std::string free_name(const Raster& raster) {
        const std::string stem = Path(raster.name()).stem().string() + "_aligned";
        std::string name = stem + ".tif";
        std::error_code ignored;
        for (int number = 2; std::filesystem::exists(name, ignored) || std::ranges::count(taken_, name) != 0;
             ++number) {
            name = fmt::format("{}_{}.tif", stem, number);
        }
        return taken_.emplace_back(name);
    }

    std::optional<double> nodata_;
    std::vector<std::string> taken_;
};

std::string remedy(const Raster& raster, const Raster& reference, Warps& warps) {
    for (const Raster* one : {&reference, &raster}) {
        if (one->info().transform == nullptr) {
            return fmt::format("\"{}\" has no transform to warp it by. Give it one with gdal_translate -a_ullr.",
                               one->name());
        }
    }
    if (!is_north_up(reference)) {
        return fmt::format(
            "gdalwarp makes only grids with north up, so turn \"{}\" first, and try again with the result:\n{}",
            reference.name(), warps.line(reference, ""));
    }
    const heddle_raster_info& grid = reference.info();
    const double* transform = grid.transform;
    std::string options;
    if (gdal().have_same_crs(raster.handle(), reference.handle()) == 0) {
        options =
            fmt::format(fmt::runtime(has_crs(raster) ? "-t_srs {0} " : "-s_srs {0} -t_srs {0} "), shell_word(grid.crs));
    }
    options += fmt::format(
        "-te {} {} {} {} -ts {} {} ", transform[0], transform[3] + transform[5] * static_cast<double>(grid.height),
        transform[0] + transform[1] * static_cast<double>(grid.width), transform[3], grid.width, grid.height);
    return fmt::format("This makes a copy on that grid{}:\n{}",
                       has_crs(reference) && !has_crs(raster) ? ", if its coordinates are in that CRS" : "",
                       warps.line(raster, options));
}

}  // namespace

void check_one_grid(std::span<const Raster> rasters, std::optional<double> nodata) {
    // Warping can give a raster a CRS, but cannot take one away.
    const auto placed = std::ranges::find_if(rasters, has_crs);
    const Raster& reference = placed == rasters.end() ? rasters.front() : *placed;
    std::string message;
    Warps warps(nodata);
    for (const Raster& raster : rasters) {
        const std::vector<std::string> found =
            &raster == &reference ? std::vector<std::string>{} : differences(raster, reference);
        if (found.empty()) {
            continue;
        }
        message += fmt::format("{}\"{}\" is not on the grid of \"{}\".\n", message.empty() ? "" : "\n", raster.name(),
                               reference.name());
        for (const std::string& difference : found) {
            message += "  " + difference + '\n';
        }
        message += remedy(raster, reference, warps);
    }
    if (!message.empty()) {
        fail("{}", message);
    }
}

}  // namespace heddle::cli
