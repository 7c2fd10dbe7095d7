#pragma once

#include "zoning/report.hpp"
#include "zoning/source.hpp"

namespace heddle::cli {

/// From clusters to a map: labels the cells, simplifies and measures the zones, and writes the files that hold them.
class Mapping {
public:
    Mapping(const KMeansArguments& arguments, Source& source);

    /// Else the clusters alone give all that was asked for.
    bool needs_labels() const { return measures_ || arguments_.output || arguments_.preview; }

    Report make(Fit fit, const Queue& queue, Outputs& outputs) const;

private:
    void label_all(Fit& fit, const Queue& queue) const;

    const KMeansArguments& arguments_;
    Source& source_;
    heddle_raster_geometry geometry_;
    std::uint64_t least_patch_;
    bool measures_;  ///< That takes another pass, which a plain fit of one band is spared.
};

}  // namespace heddle::cli
