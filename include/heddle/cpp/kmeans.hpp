#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/queue.hpp>
#include <heddle/cpp/reductions.hpp>
#include <optional>
#include <string_view>
#include <vector>

namespace heddle {

// NOLINTNEXTLINE(performance-enum-size): as in the C header.
enum class KMeansMethod : heddle_kmeans_method {
    /// The optimum, or Lloyd's if one of its three options is set.
    automatic = HEDDLE_KMEANS_DEFAULT,
    optimal = HEDDLE_KMEANS_OPTIMAL,
    lloyd = HEDDLE_KMEANS_LLOYD,
};

struct KMeansOptions {
    std::uint32_t k = 0;  ///< 1 to 255.
    KMeansMethod method = KMeansMethod::automatic;
    std::optional<double> nodata{};
    Array mask{};  ///< uint8 or bool, one for each cell: 0 is no-data.
    /// Where to write each cell's cluster: a host range or buffer of int32 (-1 for no-data) or uint8 (255).
    Array labels{};
    /// Whether to fill KMeansResult::labels, where `labels` is not given.
    bool return_labels = false;
    double scale = 1;  ///< A cell stands for stored * scale + offset.
    double offset = 0;
    std::vector<double> initial_centres{};  ///< Lloyd's: k values, or none for an even start.
    double precision = 0;                   ///< Lloyd's: see heddle_kmeans_options.
    std::uint32_t max_iterations = 0;       ///< Lloyd's: 0 is 300.
    Progress progress{};
};

/// One row of `bands` values for each cluster, ascending. There are fewer than k if the cells have fewer values.
struct KMeansResult {
    std::vector<double> centres;
    std::vector<double> minima;
    std::vector<double> maxima;
    std::vector<std::uint64_t> counts;
    std::vector<std::int32_t> labels;  ///< Empty unless `return_labels` was set.
    std::uint32_t bands = 1;
    std::uint64_t valid = 0;
    double inertia = 0;
    KMeansMethod method = KMeansMethod::automatic;  ///< The one that ran.
    std::uint32_t iterations = 0;
    bool converged = false;
    Placement placement;
};

namespace detail {

inline std::int32_t report_progress(void* user, const char* stage, double done) noexcept {
    return cancel_if_it_throws([&] { (**static_cast<const Progress**>(user))(stage, done); });
}

inline std::uint64_t count_of(const heddle_array& array) {
    return array.buffer == nullptr ? array.count
                                   : result_of<heddle_buffer_info>(heddle_buffer_get_info, array.buffer).count;
}

inline void read_clusters(const heddle_clusters* clusters, KMeansResult& result) {
    const auto info = result_of<heddle_clusters_info>(heddle_clusters_get_info, clusters);
    const std::uint64_t values = std::uint64_t{info.count} * info.bands;
    result.centres.assign(info.centres, info.centres + values);
    result.minima.assign(info.minima, info.minima + values);
    result.maxima.assign(info.maxima, info.maxima + values);
    result.counts.assign(info.counts, info.counts + info.count);
    result.bands = info.bands;
    result.valid = info.valid;
    result.inertia = info.inertia;
    result.method = static_cast<KMeansMethod>(info.method);
    result.iterations = info.iterations;
    result.converged = info.converged != 0;
}

}  // namespace detail

/// Runs on a Queue or a Device, and on `auto` without one.
inline KMeansResult kmeans(const Array& values, const KMeansOptions& options, const Queue& queue = {}) {
    KMeansResult result;
    Array labels = options.labels;
    if (options.return_labels && labels.c_array().type == HEDDLE_TYPE_NONE && labels.c_array().buffer == nullptr) {
        result.labels.resize(detail::count_of(values.c_array()));
        labels = result.labels;
    }
    const Progress* progress = &options.progress;
    const heddle_cells cells = detail::cells(values, {.nodata = options.nodata, .mask = options.mask});
    const heddle_kmeans_options given{
        .size = sizeof given,
        .k = options.k,
        .method = static_cast<heddle_kmeans_method>(options.method),
        .labels = labels.c_array(),
        .scale = options.scale,
        .offset = options.offset,
        .initial_centres = options.initial_centres.empty() ? nullptr : options.initial_centres.data(),
        .initial_centre_count = options.initial_centres.size(),
        .precision = options.precision,
        .max_iterations = options.max_iterations,
        .progress = options.progress ? detail::report_progress : nullptr,
        .progress_user = static_cast<void*>(&progress),
    };
    heddle_clusters* clusters = nullptr;
    check(heddle_kmeans(queue.handle(), &cells, &given, &clusters, &result.placement));
    const detail::Handle<heddle_clusters, heddle_clusters_release> owner(clusters);
    detail::read_clusters(clusters, result);
    return result;
}

}  // namespace heddle
