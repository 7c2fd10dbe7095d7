#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "commands/commands.hpp"
#include "formats/npy.hpp"
#include "preview/preview.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"
#include "tuning/selection.hpp"
#include "zoning/report.hpp"
#include "zoning/source.hpp"

namespace heddle::cli {
namespace {

bool is_npy(const std::string& path) {
    return extension_of(path) == ".npy";
}

bool has_centres_file(const KMeansArguments& arguments) {
    return arguments.init && *arguments.init != "even";
}

KMeansOptions options_of(const KMeansArguments& arguments) {
    KMeansOptions options{.method = arguments.method,
                          .precision = arguments.precision.value_or(0),
                          .max_iterations = arguments.max_iterations};
    // An even start and a precision of 0 look like no option at all, so the library is told of them by this one.
    if ((arguments.init || arguments.precision) && options.max_iterations == 0) {
        options.max_iterations = HEDDLE_KMEANS_DEFAULT_ITERATIONS;
    }
    if (has_centres_file(arguments)) {
        if (!is_npy(*arguments.init)) {
            refuse("--init must be even or a .npy file of centres, but is \"{}\".{}", *arguments.init,
                   arguments.init == "kmeans++"
                       ? " kmeans++ is not available yet; for one band, leave out --init to get the optimum."
                       : "");
        }
        options.initial_centres = read_centres(*arguments.init);
    } else if (!arguments.k) {
        refuse("kmeans needs the number of zones, as in -k 5.");
    }
    options.k = arguments.k.value_or(static_cast<std::uint32_t>(options.initial_centres.size()));
    options.progress = [](std::string_view stage, double done) {
        on_progress(nullptr, std::string(stage).c_str(), done);
        stop_if_interrupted();
    };
    return options;
}

/// Has the library judge the options on no cells, so that a wrong call need not wait for a large input to be read.
void check_options(const KMeansOptions& options) {
    try {
        kmeans(std::span<const float>(), options, Device::cpu());
    } catch (const Error& error) {
        if (error.status() != HEDDLE_ERROR_NO_DATA) {
            throw;
        }
    }
}

std::vector<Path> replaced_by(const std::string& output) {
    std::vector<Path> replaced = is_npy(output) ? std::vector<Path>{} : sidecars_of(output);
    replaced.emplace_back(output);
    return replaced;
}

std::vector<Path> files_named(const KMeansArguments& arguments) {
    std::vector<Path> files(arguments.inputs.begin(), arguments.inputs.end());
    if (has_centres_file(arguments)) {
        files.emplace_back(*arguments.init);
    }
    for (const std::optional<std::string>& output : {arguments.output, arguments.preview}) {
        if (output) {
            std::ranges::copy(replaced_by(*output), std::back_inserter(files));
        }
    }
    return files;
}

void check_output(const std::string& path, const std::vector<Path>& inputs) {
    const std::vector<Path> replaced = replaced_by(path);
    for (const Path& input : inputs) {
        for (const Path& file : replaced) {
            if (same_file(file, input)) {
                refuse(R"(Writing "{}" would replace the input "{}". Choose another name.)", path, input.string());
            }
        }
    }
    check_writable(path);
}

void check_outputs(const KMeansArguments& arguments, const Source& source) {
    std::vector<Path> inputs = source.files();
    if (has_centres_file(arguments)) {
        inputs.emplace_back(*arguments.init);
    }
    if (source.raster() == nullptr && (arguments.preview || (arguments.output && !is_npy(*arguments.output)))) {
        refuse("A GeoTIFF or a preview needs a raster, but a .npy input is a list of values. Use -o zones.npy.");
    }
    if (const auto& path = arguments.output) {
        check_output(*path, inputs);
        if (const std::string extension = extension_of(*path);
            !is_npy(*path) && extension != ".tif" && extension != ".tiff") {
            refuse("-o must name a .tif, .tiff or .npy file, but is \"{}\". For a picture, use --preview.", *path);
        }
    }
    if (const auto& path = arguments.preview) {
        check_output(*path, inputs);
        if (extension_of(*path) != ".png") {
            refuse("--preview must name a .png file, but is \"{}\".", *path);
        }
    }
}

/// Labels count from 0, with 255 for no-data, which wraps round to zone 0.
void number_from_one(const HostArray& labels) {
    for (std::uint8_t& label : labels.as<std::uint8_t>()) {
        ++label;
    }
}

/// Values that files use for no-data, at times without declaring them.
bool looks_like_nodata(double stored) {
    constexpr std::array usual{-999.0, -9999.0, -99999.0, -32767.0, -32768.0, 65535.0, -2147483648.0};
    return std::abs(stored) > 1e36 || std::ranges::find(usual, stored) != usual.end();
}

void warn_of_doubts(const KMeansResult& result, const Band& band) {
    if (!result.converged) {
        say(
            fmt::format("Lloyd's algorithm did not converge by iteration {}. Raise --max-iterations, or leave out "
                        "Lloyd's options to get the optimum.",
                        result.iterations));
    }
    for (const std::size_t zone : std::set<std::size_t>{0, result.counts.size() - 1}) {
        const double value = result.minima[zone];
        if (band.scale == 1 && band.offset == 0 && value == result.maxima[zone] && looks_like_nodata(value)) {
            say(fmt::format("Zone {0} holds only {1}. If that marks no-data, add: --nodata {1}", zone + 1, value));
        }
    }
}

Caption caption_of(const Band& band, const Report& report) {
    constexpr std::size_t longest_title = 64;
    const std::string title =
        band.title.size() > longest_title ? band.title.substr(0, longest_title) + "..." : band.title;
    return {can_draw(title) ? title : "Zones", report.summary(), report.table(true)};
}

}  // namespace

void kmeans_command(const CommonArguments& common, const KMeansArguments& arguments) {
    if (arguments.inputs.size() > 1) {
        for (const std::string& input : arguments.inputs) {
            if (parse_as<std::uint32_t>(input)) {
                refuse("kmeans takes one input, so {0} is one too many. For that many zones, write -k {0}.", input);
            }
        }
        refuse(
            "k-means takes one band of one input for now, but {} inputs were given. Give one, and pick its band "
            "with --bands if it has several.",
            arguments.inputs.size());
    }
    KMeansOptions options = options_of(arguments);
    use_plan(common, files_named(arguments));
    check_options(options);
    const Queue queue =
        common.device == "auto" && common.units == 0 ? Queue() : queue_of(Device::open(common.device), common);
    const Source source(arguments.inputs.front());
    check_outputs(arguments, source);

    Outputs outputs;
    const Band band = source.read(arguments.bands, arguments.nodata);
    const heddle_raster_geometry geometry =
        source.raster() == nullptr ? heddle_raster_geometry{} : source.raster()->geometry();
    const bool labelled = arguments.output || arguments.preview || cell_areas_vary(geometry);
    const HostArray zones = HostArray::zeros(HEDDLE_TYPE_UINT8, labelled ? band.values.shape : Shape{0});
    options.nodata = band.nodata;
    options.mask = band.mask.view();
    options.scale = band.scale;
    options.offset = band.offset;
    options.labels = labelled ? zones.view() : Array();

    Report report{.result = kmeans(band.values.view(), options, queue), .cells = band.values.count()};
    number_from_one(zones);
    report.areas = zone_areas(report.result, zones, geometry);
    warn_of_doubts(report.result, band);

    if (arguments.output && is_npy(*arguments.output)) {
        write_npy(outputs, *arguments.output, zones);
    } else if (arguments.output) {
        source.raster()->write_geotiff(outputs, *arguments.output, zones, zone_colours(report.result.counts.size()));
    }
    if (arguments.preview) {
        const Canvas picture = draw_preview(zones, geometry, caption_of(band, report));
        write_png(outputs, *arguments.preview, picture.pixels(), picture.width(), picture.height());
    }
    outputs.commit();
    if (common.json) {
        report.print_as_json();
    } else {
        report.print_as_text();
    }
}

}  // namespace heddle::cli
