#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/clusters.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/queue.hpp>
#include <heddle/cpp/reductions.hpp>
#include <heddle/cpp/stack.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

// NOLINTNEXTLINE(performance-enum-size): as in the C header.
enum class KMeansStart : heddle_kmeans_start {
    automatic = HEDDLE_START_DEFAULT,
    even = HEDDLE_START_EVEN,
    plus_plus = HEDDLE_START_PLUS_PLUS,
};

/// heddle_kmeans_options describes the fields. `nodata`, `mask`, `scale` and `offset` are for a plain array of one
/// band, since a Layer has its own.
struct KMeansOptions {
    std::uint32_t k = 0;
    KMeansMethod method = KMeansMethod::automatic;
    std::optional<double> nodata{};
    Array mask{};  ///< uint8 or bool, one for each cell: 0 is no-data.
    /// Where to write each cell's cluster: a host range or buffer of int32 (-1 for no-data) or uint8 (255).
    Array labels{};
    /// Whether to fill KMeansResult::labels, where `labels` is not given.
    bool return_labels = false;
    double scale = 1;  ///< A cell stands for stored * scale + offset.
    double offset = 0;
    std::vector<double> initial_centres{};  ///< Lloyd's: k rows of one value for each band.
    double precision = 0;
    std::uint32_t max_iterations = 0;  ///< Lloyd's: 0 is 300.
    KMeansStart start = KMeansStart::automatic;
    std::uint64_t seed = 0;
    std::uint32_t restarts = 0;
    bool standardize = false;
    double trim = 0;
    std::uint64_t memory_bytes = 0;
    std::vector<std::string> band_names{};
    Progress progress{};
};

namespace detail {

inline std::int32_t report_progress(void* user, const char* stage, double done) noexcept {
    return cancel_if_it_throws([&] { (**static_cast<const Progress**>(user))(stage, done); });
}

/// `call` is a C function of k-means, less the parameters that come before its options.
template <class Call>
KMeansResult fit(const KMeansOptions& options, std::uint64_t cells, const Call& call) {
    KMeansResult result;
    Array labels = options.labels;
    if (options.return_labels && labels.c_array().type == HEDDLE_TYPE_NONE && labels.c_array().buffer == nullptr) {
        result.labels.resize(cells);
        labels = result.labels;
    }
    const std::vector<const char*> names = c_strings(options.band_names);
    const Progress* progress = &options.progress;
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
        .progress = options.progress ? report_progress : nullptr,
        .progress_user = static_cast<void*>(&progress),
        .seed = options.seed,
        .start = static_cast<heddle_kmeans_start>(options.start),
        .restarts = options.restarts,
        .standardize = options.standardize ? 1 : 0,
        .trim = options.trim,
        .memory_bytes = options.memory_bytes,
        .band_names = names.data(),
        .band_name_count = names.size(),
    };
    heddle_clusters* clusters = nullptr;
    check(call(&given, &clusters, &result.placement));
    result.adopt(clusters);
    return result;
}

/// The C options have no place for these, so they would be lost.
inline void check_for_layers(const KMeansOptions& options) {
    if (options.nodata || options.mask.c_array().type != HEDDLE_TYPE_NONE || options.mask.c_array().buffer != nullptr) {
        throw Error(HEDDLE_ERROR_ARGUMENT,
                    "A stack's no-data value and mask belong in its layers, not in the options.");
    }
}

}  // namespace detail

/// On one band. It runs on a Queue or a Device, and on `auto` without one.
inline KMeansResult kmeans(const Array& values, const KMeansOptions& options, const Queue& queue = {}) {
    const heddle_cells cells = detail::cells(values, options.nodata, options.mask);
    return detail::fit(options, detail::count_of(values.c_array()),
                       [&](auto... rest) { return heddle_kmeans(queue.handle(), &cells, rest...); });
}

inline KMeansResult kmeans(const Stack& stack, const KMeansOptions& options, const Queue& queue = {}) {
    detail::check_for_layers(options);
    return detail::fit(options, detail::cells_in(stack), [&](auto... rest) {
        return heddle_kmeans_stack(queue.handle(), detail::CStack(stack).get(), rest...);
    });
}

}  // namespace heddle
