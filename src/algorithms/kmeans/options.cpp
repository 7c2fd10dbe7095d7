#include "algorithms/kmeans/options.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/kmeans/chunks/data.hpp"
#include "core/error.hpp"
#include "core/utf8.hpp"

namespace heddle::algorithms::kmeans {
namespace {

constexpr std::uint32_t most_clusters_of_histogram = 255;

void check_start(const Options& options, std::uint32_t bands) {
    const std::size_t given = options.initial_centres.size();
    if (given != 0 && given != std::size_t{options.k} * bands) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans with k = {0} needs {0} initial centres{1}, but got {2}{3}.",
                   options.k, bands == 1 ? "" : fmt::format(" of {} bands", bands), given,
                   bands == 1 ? "" : " values in all");
    }
    for (const double centre : options.initial_centres) {
        if (!std::isfinite((centre - options.offset) / options.scale)) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs finite initial centres, but got {}.", centre);
        }
    }
    if (options.start < HEDDLE_START_DEFAULT || options.start > HEDDLE_START_PLUS_PLUS) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A start must be one of the HEDDLE_START_* values, but is {}.",
                   options.start);
    }
    if (given != 0 && options.start != HEDDLE_START_DEFAULT) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans was given initial centres and another start. Leave out one.");
    }
    if (options.restarts > 1 && (given != 0 || options.start == HEDDLE_START_EVEN)) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans restarts only from k-means++, since given or even centres would give one fit {} times. "
                   "Leave out the start or the restarts.",
                   options.restarts);
    }
}

void check_numbers(const Options& options) {
    if (options.k < 1 || options.k > HEDDLE_KMEANS_MAX_CLUSTERS) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs a k from 1 to {}, but got {}.", HEDDLE_KMEANS_MAX_CLUSTERS,
                   options.k);
    }
    if (!std::isfinite(options.precision) || options.precision < 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs a precision of 0 or more, such as 0.001, but got {}.",
                   options.precision);
    }
    if (!std::isfinite(options.trim) || options.trim < 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans needs a trim of 0 or more median absolute deviations, such as 6, but got {}.", options.trim);
    }
}

void check_names(const std::vector<std::string>& names, std::uint32_t bands) {
    if (!names.empty() && names.size() != bands) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs a name for each of {} bands, or none, but got {}.", bands,
                   names.size());
    }
    if (const auto name = std::ranges::find_if_not(names, core::is_utf8); name != names.end()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans needs names in UTF-8, but that of band {} is not.",
                   name - names.begin() + 1);
    }
}

/// Why no histogram can stand for the cells, or "".
std::string why_not_plain(const Stack& stack, std::uint32_t k) {
    if (stack.bands() > 1) {
        return fmt::format("takes one band, but got {}", stack.bands());
    }
    if (k > most_clusters_of_histogram) {
        return fmt::format("needs a k from 1 to {}, but got {}", most_clusters_of_histogram, k);
    }
    return stack.weights ? "takes no weights" : "";
}

heddle_kmeans_method method_for(const Options& options, const std::string& not_plain) {
    const bool has_lloyd_option = !options.initial_centres.empty() || options.precision != 0 ||
                                  options.max_iterations != 0 || options.start != HEDDLE_START_DEFAULT;
    switch (options.method) {
        case HEDDLE_KMEANS_DEFAULT:
            return has_lloyd_option || !not_plain.empty() ? HEDDLE_KMEANS_LLOYD : HEDDLE_KMEANS_OPTIMAL;
        case HEDDLE_KMEANS_LLOYD: return HEDDLE_KMEANS_LLOYD;
        case HEDDLE_KMEANS_OPTIMAL:
            if (!not_plain.empty()) {
                core::fail(HEDDLE_ERROR_ARGUMENT, "The optimal method {}. Use the lloyd method.", not_plain);
            }
            if (has_lloyd_option) {
                core::fail(
                    HEDDLE_ERROR_ARGUMENT,
                    "The optimal method has no initial centres, seed, restarts, precision or iteration limit, but "
                    "one was given. Leave it out, or use the lloyd method.");
            }
            return HEDDLE_KMEANS_OPTIMAL;
        default:
            core::fail(HEDDLE_ERROR_ARGUMENT, "A method must be one of the HEDDLE_KMEANS_* values, but is {}.",
                       options.method);
    }
}

}  // namespace

Options check_options(const Source& source, Options options) {
    const Stack& stack = source.stack;
    check_numbers(options);
    check_names(options.band_names, stack.bands());
    if (options.labels && source.add_all) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "kmeans on chunks writes no labels. Predict each chunk's from the clusters.");
    }
    const std::string not_plain = why_not_plain(stack, options.k);
    if (not_plain.empty()) {
        options.scale = stack.layers.front().scale;
        options.offset = stack.layers.front().offset;
    }
    check_start(options, stack.bands());
    if (options.start == HEDDLE_START_DEFAULT && options.initial_centres.empty() &&
        (options.seed != 0 || options.restarts > 1)) {
        options.start = HEDDLE_START_PLUS_PLUS;
    }
    options.method = method_for(options, not_plain);
    options.is_plain_band = not_plain.empty() && options.start != HEDDLE_START_PLUS_PLUS;
    if (options.labels) {
        check_room_for_labels(*options.labels, stack, options.k, "kmeans");
    }
    return options;
}

void fail_for_no_data(std::uint64_t cell_count) {
    if (cell_count == 0) {
        core::fail(HEDDLE_ERROR_NO_DATA, "kmeans needs at least one valid cell, but got no cells at all.");
    }
    core::fail(HEDDLE_ERROR_NO_DATA,
               "kmeans needs at least one valid cell, but all {} are no-data, masked or not finite. Check the no-data "
               "value and the mask.",
               cell_count);
}

}  // namespace heddle::algorithms::kmeans
