// Getting the clusters: from a fit, from the best of several, or from a saved model.
#pragma once

#include <heddle/cpp/kmeans.hpp>
#include <vector>

#include "zoning/source.hpp"

namespace heddle::cli {

struct Fit {
    KMeansResult clusters;
    std::vector<KMeansResult> compared;  ///< One for each k of a range.
    bool is_from_model = false;
    HostArray labels;  ///< Of all the cells, where the fit could give them.
};

/// The least that holds every label.
heddle_type label_type(std::size_t zone_count);

/// For the library's calls. It stops them after Ctrl-C.
void tell_progress(std::string_view stage, double done);

/// Has the library judge them on no cells, so that a wrong call need not wait for a large input to be read.
KMeansOptions checked_options(const KMeansArguments& arguments, Source& source);

Fit fit(const KMeansArguments& arguments, KMeansOptions options, Source& source, bool wants_labels, const Queue& queue);
Fit read_model(const Path& path, const Source& source);

}  // namespace heddle::cli
