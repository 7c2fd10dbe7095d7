#include "zoning/destinations.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "tables/write_back.hpp"

namespace heddle::cli {
namespace {

std::vector<std::string> outputs_of(const KMeansArguments& arguments) {
    std::vector<std::string> outputs;
    for (const auto& name :
         {arguments.output, arguments.polygons, arguments.preview, arguments.chart, arguments.saved_model}) {
        if (name) {
            outputs.push_back(*name);
        }
    }
    return outputs;
}

std::vector<Path> replaced_by(const std::string& output) {
    std::vector<Path> replaced = sidecars_of(output);
    replaced.emplace_back(output);
    return replaced;
}

/// With the centres and the model.
std::vector<Path> with_settings(std::vector<Path> inputs, const KMeansArguments& arguments) {
    if (arguments.has_centres_file()) {
        inputs.emplace_back(*arguments.init);
    }
    if (arguments.model) {
        inputs.emplace_back(*arguments.model);
    }
    return inputs;
}

void check_apart(const std::string& output, const std::vector<Path>& others, const char* kind) {
    for (const Path& file : replaced_by(output)) {
        for (const Path& other : others) {
            if (same_file(file, other)) {
                refuse(R"(Writing "{}" would replace the {} "{}". Choose another name.)", output, kind, other.string());
            }
        }
    }
}

void check_zones_format(const std::string& path, const Source& source) {
    const std::string extension = extension_of(path);
    if (extension == ".npy") {
        return;
    }
    if (source.table() != nullptr) {
        check_can_write_back(*source.table(), path);
    } else if (source.grid() == nullptr) {
        refuse("A .npy input is a list of values, which is neither a raster nor a table. Use -o zones.npy.");
    } else if (extension != ".tif" && extension != ".tiff") {
        refuse(
            "-o must name a .tif, .tiff or .npy file, but is \"{}\". For a picture, use --preview, and for outlines, "
            "--polygons.",
            path);
    }
}

void check_formats(const KMeansArguments& arguments, const Source& source) {
    if (source.grid() == nullptr && (arguments.preview || arguments.polygons || arguments.simplifies())) {
        refuse(
            "--preview, --polygons, --smooth and --min-patch need a raster, but the input is a list of values. "
            "gdal_grid makes a raster of points.");
    }
    if (arguments.output) {
        check_zones_format(*arguments.output, source);
    }
    for (const auto& [option, path] :
         {std::pair("--preview", arguments.preview), std::pair("--chart", arguments.chart)}) {
        if (path && extension_of(*path) != ".png") {
            refuse("{} must name a .png file, but is \"{}\".", option, *path);
        }
    }
    if (arguments.chart) {
        gdal();  // Without it, better to fail now than after the fits.
    }
    if (const auto& path = arguments.polygons) {
        if (const char* problem = gdal().check_vector_format(Path(*path).filename().c_str())) {
            refuse("--polygons cannot be \"{}\": {}.", *path, problem);
        }
    }
}

}  // namespace

std::vector<Path> files_named(const KMeansArguments& arguments) {
    std::vector<Path> files = with_settings({arguments.inputs.begin(), arguments.inputs.end()}, arguments);
    if (arguments.weights && arguments.columns.empty()) {
        files.emplace_back(*arguments.weights);
    }
    for (const std::string& output : outputs_of(arguments)) {
        std::ranges::copy(replaced_by(output), std::back_inserter(files));
    }
    return files;
}

void check_destinations(const KMeansArguments& arguments, const Source& source) {
    const std::vector<Path> inputs = with_settings(source.files(), arguments);
    std::vector<Path> written;
    for (const std::string& output : outputs_of(arguments)) {
        check_apart(output, inputs, "input");
        check_apart(output, written, "output");
        check_writable(output);
        std::ranges::copy(replaced_by(output), std::back_inserter(written));
    }
    check_formats(arguments, source);
}

}  // namespace heddle::cli
