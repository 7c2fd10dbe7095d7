#include "zoning/fit.hpp"

#include <algorithm>
#include <heddle/cpp/chunks.hpp>
#include <heddle/cpp/device.hpp>
#include <limits>

#include "formats/npy.hpp"
#include "support/failure.hpp"

namespace heddle::cli {
namespace {

std::vector<double> read_centres(const std::string& name, std::size_t bands) {
    if (!is_npy(name)) {
        refuse("--init must be even, kmeans++ or a .npy file of centres, but is \"{}\".", name);
    }
    const HostArray centres = read_npy(name);
    const Shape& shape = centres.shape;
    if (shape.empty() || shape.size() > 2 || centres.count() == 0 || centres.count() != shape[0] * bands) {
        refuse("Expected centres of shape (k, {}) in \"{}\", with a column for each band, but it is {}.", bands, name,
               shape_text(shape));
    }
    const HostArray wide = widened(centres, name);
    const std::span<const double> values = wide.as<const double>();
    return {values.begin(), values.end()};
}

KMeansStart start_of(const KMeansArguments& arguments) {
    if (arguments.init == "even") {
        return KMeansStart::even;
    }
    const bool draws = arguments.init ? arguments.init == "kmeans++" : arguments.seed || arguments.restarts != 0;
    return draws ? KMeansStart::plus_plus : KMeansStart::automatic;
}

KMeansResult fit_once(const KMeansOptions& options, Source& source, const Queue& queue) {
    if (const Cells* cells = source.whole()) {
        return kmeans(cells->stack(), options, queue);
    }
    const Cells like = source.like();
    const auto add_all = [&](const Feed& feed) {
        source.for_each_piece([&](Span span, const Cells& cells) { feed.add(cells.stack(), span.first); });
    };
    return kmeans(Chunks{like.stack(), source.cell_count(), add_all}, options, queue);
}

}  // namespace

heddle_type label_type(std::size_t zone_count) {
    return zone_count <= std::numeric_limits<std::uint8_t>::max() ? HEDDLE_TYPE_UINT8 : HEDDLE_TYPE_INT32;
}

void tell_progress(std::string_view stage, double done) {
    on_progress(nullptr, std::string(stage).c_str(), done);
    stop_if_interrupted();
}

KMeansOptions checked_options(const KMeansArguments& arguments, Source& source) {
    KMeansOptions options{.method = arguments.method,
                          .precision = arguments.precision.value_or(0),
                          .max_iterations = arguments.max_iterations,
                          .start = start_of(arguments),
                          .seed = arguments.seed.value_or(0),
                          .restarts = arguments.restarts,
                          .standardize = arguments.standardize,
                          .trim = arguments.trim,
                          .memory_bytes = arguments.memory_for_cells().value_or(0),
                          .band_names = source.band_names(),
                          .progress = tell_progress};
    // A precision of 0 looks like no option at all, so the library is told of it by this one.
    if (arguments.precision && options.max_iterations == 0) {
        options.max_iterations = HEDDLE_KMEANS_DEFAULT_ITERATIONS;
    }
    if (arguments.has_centres_file()) {
        options.initial_centres = read_centres(*arguments.init, source.band_names().size());
    }
    const auto given = static_cast<std::uint32_t>(options.initial_centres.size() / source.band_names().size());
    const ZoneCounts counts = arguments.k.value_or(ZoneCounts{given, given});
    const Cells like = source.like();
    for (const std::uint32_t k : {counts.most, counts.least}) {
        try {
            options.k = k;
            kmeans(like.stack(), options, Device::cpu());
        } catch (const Error& error) {
            if (error.status() != HEDDLE_ERROR_NO_DATA) {
                throw;
            }
        }
    }
    return options;
}

Fit fit(const KMeansArguments& arguments, KMeansOptions options, Source& source, bool wants_labels,
        const Queue& queue) {
    Fit result;
    if (arguments.compares_k()) {
        for (; options.k <= arguments.k->most; ++options.k) {
            KMeansResult next = fit_once(options, source, queue);
            if (!result.compared.empty() && next.counts.size() <= result.compared.back().counts.size()) {
                break;  // The cells have no more distinct values.
            }
            result.compared.push_back(std::move(next));
        }
        result.clusters = result.compared[suggest(result.compared)];
    } else {
        const heddle_type type = label_type(options.k);
        if (wants_labels && source.whole() != nullptr && source.fits_in_memory(heddle_type_size(type))) {
            result.labels = HostArray::zeros(type, source.shape());
            options.labels = result.labels.view();
        }
        result.clusters = fit_once(options, source, queue);
        if (label_type(result.clusters.counts.size()) != type) {
            result.labels = {};  // Files get the type of the zones that there are, however the labels were found.
        }
    }
    return result;
}

Fit read_model(const Path& path, const Source& source) {
    Fit model{.is_from_model = true};
    try {
        model.clusters = KMeansResult::load(path);
    } catch (const Error& error) {
        fail("{} --model takes the JSON file that --save-model wrote.", error.what());
    }
    try {
        model.clusters.check_bands(source.band_names());
    } catch (const Error& error) {
        refuse("{} Give the same layers, or pick them with --bands.", error.what());
    }
    return model;
}

}  // namespace heddle::cli
