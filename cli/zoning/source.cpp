#include "zoning/source.hpp"

#include <algorithm>
#include <cmath>

#include "formats/npy.hpp"
#include "support/console.hpp"
#include "support/failure.hpp"

namespace heddle::cli {
namespace {

template <class T>
HostArray widened_from(const HostArray& array, const std::string& name, std::optional<double> nodata) {
    constexpr double exact_below = 0x1p53;
    HostArray wide = HostArray::zeros(HEDDLE_TYPE_FLOAT64, array.shape);
    std::ranges::transform(array.as<const T>(), wide.as<double>().begin(), [&](T stored) {
        const auto value = static_cast<double>(stored);
        if (std::integral<T> && std::abs(value) >= exact_below && value != nodata) {
            fail(
                "\"{}\" holds {}, but 64-bit integers are zoned as float64, which is exact only below 2^53. If that "
                "value marks no-data, give it as --nodata; else subtract an offset first.",
                name, stored);
        }
        return value;
    });
    return wide;
}

/// As float64, exactly.
HostArray widened(const HostArray& array, const std::string& name, std::optional<double> nodata = {}) {
    switch (array.type) {
        case HEDDLE_TYPE_INT8: return widened_from<std::int8_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT8: return widened_from<std::uint8_t>(array, name, nodata);
        case HEDDLE_TYPE_INT16: return widened_from<std::int16_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT16: return widened_from<std::uint16_t>(array, name, nodata);
        case HEDDLE_TYPE_INT32: return widened_from<std::int32_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT32: return widened_from<std::uint32_t>(array, name, nodata);
        case HEDDLE_TYPE_INT64: return widened_from<std::int64_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT64: return widened_from<std::uint64_t>(array, name, nodata);
        case HEDDLE_TYPE_FLOAT32: return widened_from<float>(array, name, nodata);
        case HEDDLE_TYPE_FLOAT64: return array;
        default:
            fail("Expected integers, float32 or float64 in \"{}\", but it holds {}. Convert it with astype().", name,
                 array.numpy_type.empty() ? heddle_type_name(array.type) : array.numpy_type);
    }
}

/// Counting from 0.
std::uint64_t chosen_index(const std::vector<std::uint64_t>& chosen, std::uint64_t count, const std::string& name) {
    if (chosen.size() > 1) {
        refuse("k-means takes one band for now, but --bands names {}. Pick one, as in --bands {}.", chosen.size(),
               chosen.front());
    }
    if (chosen.front() < 1 || chosen.front() > count) {
        refuse("--bands must be from 1 to {} for \"{}\", but is {}.", count, name, chosen.front());
    }
    return chosen.front() - 1;
}

/// The one band that is not alpha.
std::uint64_t only_band(std::span<const heddle_band_info> bands, const std::string& name) {
    constexpr std::size_t most_listed = 16;
    std::vector<std::uint64_t> candidates;
    std::string list;
    for (std::uint64_t index = 0; index < bands.size(); ++index) {
        if (bands[index].is_alpha == 0 || bands.size() == 1) {
            candidates.push_back(index);
            if (*bands[index].name != '\0' && candidates.size() <= most_listed) {
                list += fmt::format("\n  {}: {}", index + 1, bands[index].name);
            }
        }
    }
    if (candidates.size() != 1) {
        refuse("k-means takes one band for now, but \"{}\" has {}. Pick one, as in --bands 1.{}", name, bands.size(),
               list);
    }
    return candidates.front();
}

}  // namespace

Source::Source(std::string name) : name_(std::move(name)) {
    if (const std::string extension = extension_of(name_); extension != ".npy" && extension != ".npz") {
        raster_.emplace(name_);
    }
}

std::vector<Path> Source::files() const {
    std::vector<Path> files = raster_ ? raster_->files() : std::vector<Path>{};
    files.emplace_back(name_);
    return files;
}

Band Source::read(const std::vector<std::uint64_t>& chosen, std::optional<double> nodata) const {
    Band band = raster_ ? read_band(chosen) : read_column(chosen);
    if (nodata) {
        if (band.nodata && std::isfinite(*band.nodata) && band.nodata != nodata) {
            say(fmt::format("--nodata {} replaces the file's own no-data value, {}.", *nodata, *band.nodata));
        }
        band.nodata = nodata;
    }
    if (band.values.type == HEDDLE_TYPE_BOOL) {
        band.values.type = HEDDLE_TYPE_UINT8;
    } else if (const heddle_type type = band.values.type; type > HEDDLE_TYPE_UINT32 && type != HEDDLE_TYPE_FLOAT32) {
        band.values = widened(band.values, name_, band.nodata);
    }
    return band;
}

Band Source::read_column(const std::vector<std::uint64_t>& chosen) const {
    HostArray table = read_npy(name_);
    if (table.shape.empty() || table.shape.size() > 2) {
        fail("Expected shape (n) or (n, d) in \"{}\", but it is {}. Reshape it to a row for each cell.", name_,
             shape_text(table.shape));
    }
    const std::uint64_t columns = table.shape.size() == 1 ? 1 : table.shape[1];
    if (chosen.empty() && columns != 1) {
        refuse(
            "k-means takes one band for now, but \"{}\" has shape {}: {} columns. Pick one, as in --bands 1. If it "
            "is a grid of one band, save it flattened.",
            name_, shape_text(table.shape), columns);
    }
    const std::uint64_t index = chosen.empty() ? 0 : chosen_index(chosen, columns, name_);
    if (columns > 1) {
        return {.values = table.column(index)};
    }
    table.shape = Shape{table.count()};
    return {.values = table};
}

Band Source::read_band(const std::vector<std::uint64_t>& chosen) const {
    const std::span<const heddle_band_info> bands = raster_->bands();
    const std::uint64_t index = chosen.empty() ? only_band(bands, name_) : chosen_index(chosen, bands.size(), name_);
    const heddle_band_info& info = bands[index];
    auto [values, mask] = raster_->read(index);
    return {.values = std::move(values),
            .mask = std::move(mask),
            .nodata = info.has_nodata != 0 ? std::optional(info.nodata) : std::nullopt,
            .scale = info.scale,
            .offset = info.offset,
            .title = Path(name_).filename().string() + (bands.size() > 1 ? fmt::format(", band {}", index + 1) : "")};
}

std::vector<double> read_centres(const Path& path) {
    const HostArray centres = read_npy(path);
    if (centres.shape.empty() || centres.count() == 0 || centres.count() != centres.shape[0]) {
        refuse("Expected centres of shape (k) or (k, 1) in \"{}\", but it is {}.", path.string(),
               shape_text(centres.shape));
    }
    const HostArray wide = widened(centres, path.string());
    const std::span<const double> values = wide.as<const double>();
    return {values.begin(), values.end()};
}

}  // namespace heddle::cli
