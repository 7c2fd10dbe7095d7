#include "formats/raster.hpp"

#include <exception>

#include "support/console.hpp"
#include "support/failure.hpp"

namespace heddle::cli {
namespace {

const heddle_gdal* load_gdal() {
    const Path path = gdal_module_path();
    const std::string rebuild = "Install GDAL's development package (libgdal-dev on Debian) and build Heddle again.";
    if (!std::filesystem::exists(path)) {
        throw NoGdal(fmt::format("The GDAL module \"{}\" is absent.", path.string()), rebuild);
    }
    void* start = nullptr;
    try {
        start = os::load_symbol(path, "heddle_gdal_start");
    } catch (const std::runtime_error& error) {
        throw NoGdal(fmt::format("The GDAL module does not load: {}.", error.what()),
                     "Install the release of GDAL that Heddle was built with (gdal-bin on Debian), or build it again.");
    }
    const heddle_gdal* functions =
        reinterpret_cast<decltype(&heddle_gdal_start)>(start)(HEDDLE_GDAL_VERSION, on_notice, on_progress);
    if (functions == nullptr) {
        throw NoGdal(fmt::format("The GDAL module \"{}\" is from another release.", path.string()), rebuild);
    }
    return functions;
}

void check(const char* problem, std::string_view action, const std::string& name) {
    if (problem != nullptr) {
        stop_if_interrupted();
        fail("Cannot {} \"{}\": {}.", action, name, problem);
    }
}

/// Writes what the module encodes. No exception may pass through the module, so one waits here.
struct FileWriter {
    Outputs& outputs;
    const Path& path;
    std::exception_ptr failure;

    static void receive(void* user, const char* suffix, const void* bytes, std::uint64_t size) {
        auto& writer = *static_cast<FileWriter*>(user);
        try {
            writer.outputs.write(writer.path.string() + suffix, {Bytes(static_cast<const std::byte*>(bytes), size)});
        } catch (...) {
            writer.failure = std::current_exception();
        }
    }

    void finish(const char* problem) const {
        if (failure) {
            std::rethrow_exception(failure);
        }
        check(problem, "write", path.string());
        for (const Path& sidecar : sidecars_of(path)) {
            outputs.retire(sidecar);
        }
    }
};

}  // namespace

Path gdal_module_path() {
    return os::executable().parent_path().parent_path() / "lib" / "libheddle-gdal.so";
}

std::vector<Path> sidecars_of(const Path& path) {
    std::vector<Path> sidecars;
    for (const char* suffix : {".aux.xml", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr"}) {
        sidecars.emplace_back(path.string() + suffix);
    }
    return sidecars;
}

NoGdal::NoGdal(const std::string& problem_text, const std::string& remedy_text)
    : std::runtime_error(fmt::format("Every format but .npy needs GDAL. {} {}", problem_text, remedy_text)),
      problem(problem_text),
      remedy(remedy_text) {}

const heddle_gdal& gdal() {
    static const heddle_gdal* const functions = load_gdal();
    return *functions;
}

Raster::Raster(std::string name) : name_(std::move(name)) {
    heddle_raster* opened = nullptr;
    check(gdal().open(name_.c_str(), &opened, &info_), "read", name_);
    handle_.reset(opened, gdal().close);
}

std::vector<Path> Raster::files() const {
    std::vector<Path> files;
    for (const char* const* file = info_.files; *file != nullptr; ++file) {
        files.emplace_back(*file);
    }
    return files;
}

Raster::Cells Raster::read(std::uint64_t band) const {
    const heddle_band_info& info = bands()[band];
    if (info.type == HEDDLE_TYPE_NONE) {
        fail(
            "Band {} of \"{}\" holds complex numbers, which have no order. For their magnitudes, give the input as "
            "'DERIVED_SUBDATASET:AMPLITUDE:{}'.",
            band + 1, name_, name_);
    }
    const Shape shape{info_.height, info_.width};
    Cells cells{HostArray::zeros(info.type, shape),
                info.has_mask != 0 ? HostArray::zeros(HEDDLE_TYPE_UINT8, shape) : HostArray{}};
    check(gdal().read(handle_.get(), band, cells.values.data(), cells.mask.as<std::uint8_t>().data()), "read", name_);
    return cells;
}

heddle_raster_geometry Raster::geometry() const {
    heddle_raster_geometry geometry{};
    check(gdal().measure(handle_.get(), &geometry), "measure", name_);
    return geometry;
}

void Raster::write_geotiff(Outputs& outputs, const Path& path, const HostArray& zones,
                           std::span<const heddle_colour> colours) const {
    FileWriter writer{outputs, path};
    writer.finish(gdal().encode_geotiff(handle_.get(), zones.as<const std::uint8_t>().data(), colours.data(),
                                        colours.size(), FileWriter::receive, &writer));
}

void write_png(Outputs& outputs, const Path& path, std::span<const heddle_colour> pixels, int width, int height) {
    FileWriter writer{outputs, path};
    writer.finish(gdal().encode_png(pixels.data(), width, height, FileWriter::receive, &writer));
}

}  // namespace heddle::cli
