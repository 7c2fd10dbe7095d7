#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/host_array.hpp"
#include "formats/raster.hpp"

namespace heddle::cli {

/// The cells to zone, in a type that the library takes.
struct Band {
    HostArray values;
    HostArray mask;
    std::optional<double> nodata;
    double scale = 1;
    double offset = 0;
    std::string title;
};

/// A .npy file or a raster, opened but not yet read.
class Source {
public:
    explicit Source(std::string name);

    /// Null for a .npy.
    const Raster* raster() const { return raster_ ? &*raster_ : nullptr; }
    std::vector<Path> files() const;

    /// `chosen` and `nodata` are the user's --bands and --nodata.
    Band read(const std::vector<std::uint64_t>& chosen, std::optional<double> nodata) const;

private:
    Band read_column(const std::vector<std::uint64_t>& chosen) const;
    Band read_band(const std::vector<std::uint64_t>& chosen) const;

    std::string name_;
    std::optional<Raster> raster_;
};

/// From a .npy of shape (k) or (k, 1).
std::vector<double> read_centres(const Path& path);

}  // namespace heddle::cli
