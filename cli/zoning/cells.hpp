// Cells in host memory, in types that the library takes.
#pragma once

#include <heddle/cpp/stack.hpp>
#include <optional>
#include <string>
#include <vector>

#include "formats/host_array.hpp"

namespace heddle::cli {

/// Cells that follow one another. Those of a raster are whole rows.
struct Span {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
};

/// A Layer that owns its memory. Its bands are interleaved.
struct HostLayer {
    HostArray values;
    std::uint32_t bands = 1;
    HostArray mask;
    std::optional<double> nodata;
    double scale = 1;
    double offset = 0;
};

struct Cells {
    std::vector<HostLayer> layers;
    HostArray weights;

    Cells part(Span span) const;
    /// Lives as long as the memory does.
    Stack stack() const;
};

/// As float64, exactly. `name` is that of the file.
HostArray widened(const HostArray& array, const std::string& name, std::optional<double> nodata = {});
HostArray in_library_type(HostArray values, const std::string& name, std::optional<double> nodata);

/// A cell that has no data has no weight.
HostArray weights_from(const HostLayer& layer, const std::string& name);

}  // namespace heddle::cli
