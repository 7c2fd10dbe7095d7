// What k-means gives, which is also a model for other cells.
#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <filesystem>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/module.hpp>
#include <heddle/cpp/queue.hpp>
#include <heddle/cpp/reductions.hpp>
#include <heddle/cpp/stack.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace heddle {

// NOLINTNEXTLINE(performance-enum-size): as in the C header.
enum class KMeansMethod : heddle_kmeans_method {
    /// The optimum where there is one to be had and no option of Lloyd's is set.
    automatic = HEDDLE_KMEANS_DEFAULT,
    optimal = HEDDLE_KMEANS_OPTIMAL,
    lloyd = HEDDLE_KMEANS_LLOYD,
};

/// One row of `bands` values for each cluster. heddle_clusters_info describes the fields.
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
    std::optional<std::uint32_t> outlier_cluster;
    std::uint64_t trimmed = 0;
    double explained = 0;
    double calinski_harabasz = 0;
    std::vector<double> factors;
    std::vector<std::string> band_names;
    Placement placement;
    /// What the methods use. Changing the fields above does not change it.
    std::shared_ptr<heddle_clusters> handle;

    /// Takes a handle over.
    void adopt(heddle_clusters* clusters) {
        handle.reset(clusters, heddle_clusters_release);
        const auto info = detail::result_of<heddle_clusters_info>(heddle_clusters_get_info, clusters);
        const std::uint64_t values = std::uint64_t{info.count} * info.bands;
        centres.assign(info.centres, info.centres + values);
        minima.assign(info.minima, info.minima + values);
        maxima.assign(info.maxima, info.maxima + values);
        counts.assign(info.counts, info.counts + info.count);
        bands = info.bands;
        valid = info.valid;
        inertia = info.inertia;
        method = static_cast<KMeansMethod>(info.method);
        iterations = info.iterations;
        converged = info.converged != 0;
        outlier_cluster = info.outlier_cluster < 0 ? std::nullopt : std::optional<std::uint32_t>(info.outlier_cluster);
        trimmed = info.trimmed;
        explained = info.explained;
        calinski_harabasz = info.calinski_harabasz;
        factors.assign(info.factors, info.factors + info.bands);
        band_names.assign(info.band_names, info.band_names + info.bands);
    }

    static KMeansResult from_json(const std::string& model) {
        KMeansResult result;
        result.adopt(detail::result_of<heddle_clusters*>(heddle_clusters_from_json, detail::c_string(model)));
        return result;
    }

    static KMeansResult load(const std::filesystem::path& path) {
        KMeansResult result;
        result.adopt(detail::result_of<heddle_clusters*>(heddle_clusters_load, detail::c_string(detail::utf8(path))));
        return result;
    }

    std::string to_json() const {
        return detail::take_text(detail::result_of<heddle_text*>(heddle_clusters_to_json, handle.get()));
    }

    /// Writes that text. A file that is there stays whole until the new one is.
    void save(const std::filesystem::path& path) const {
        check(heddle_clusters_save(handle.get(), detail::c_string(detail::utf8(path))));
    }

    /// Refuses the fit's own names in another order, since predict() matches bands by their order.
    void check_bands(const std::vector<std::string>& names) const {
        check(heddle_clusters_check_bands(handle.get(), detail::c_strings(names).data(), names.size()));
    }

    /// Writes each cell's nearest centre to `into`, which is int32 or uint8.
    Placement predict(const Stack& stack, const Array& into, const Queue& queue = {}) const {
        Placement where;
        check(heddle_clusters_predict(queue.handle(), handle.get(), detail::CStack(stack).get(), &into.c_array(),
                                      &where));
        return where;
    }
};

/// The index of the fit whose k suits the cells best. See heddle_clusters_suggest.
inline std::size_t suggest(std::span<const KMeansResult> fits) {
    std::vector<const heddle_clusters*> handles;
    for (const KMeansResult& fit : fits) {
        handles.push_back(fit.handle.get());
    }
    return detail::result_of<std::uint64_t>(heddle_clusters_suggest, handles.data(), handles.size());
}

}  // namespace heddle
