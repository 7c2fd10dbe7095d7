#include "formats/gdal_module.hpp"

#include <algorithm>
#include <cctype>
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
    // GDAL may link OpenBLAS, which nothing here calls, and which would reserve much memory for a thread on each core.
    os::set_environment("OPENBLAS_NUM_THREADS", "1");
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

/// Writes what the module encodes. No exception may pass through the module, so one waits here.
struct FileWriter {
    Outputs& outputs;
    Path path;
    std::exception_ptr failure;

    /// Only the names that were checked against the inputs are written. GDAL may give them another letter case.
    Path destination_of(const std::string& name) const {
        std::vector<Path> foreseen = sidecars_of(path);
        foreseen.push_back(path);
        for (const Path& file : foreseen) {
            if (os::without_case(file.filename().string()) == os::without_case(name)) {
                return file;
            }
        }
        fail(R"(Cannot write "{}": its format also writes "{}". Choose one such as .gpkg, .geojson or .shp.)",
             path.string(), name);
    }

    static void receive(void* user, const char* name, const void* bytes, std::uint64_t size) {
        auto& writer = *static_cast<FileWriter*>(user);
        try {
            writer.outputs.write(writer.destination_of(name), {Bytes(static_cast<const std::byte*>(bytes), size)});
        } catch (...) {
            writer.failure = std::current_exception();
        }
    }
};

}  // namespace

Path gdal_module_path() {
    return os::executable().parent_path().parent_path() / "lib" / "libheddle-gdal.so";
}

NoGdal::NoGdal(const std::string& problem_text, const std::string& remedy_text)
    : std::runtime_error(
          fmt::format("Every format but .npy and CSV points needs GDAL. {} {}", problem_text, remedy_text)),
      problem(problem_text),
      remedy(remedy_text) {}

const heddle_gdal& gdal() {
    static const heddle_gdal* const functions = load_gdal();
    return *functions;
}

void check_gdal_call(const char* problem, std::string_view action, const std::string& name) {
    if (problem != nullptr) {
        stop_if_interrupted();
        fail("Cannot {} \"{}\": {}.", action, name, problem);
    }
}

std::vector<Path> paths_in(const char* const* list) {
    std::vector<Path> paths;
    for (; *list != nullptr; ++list) {
        paths.emplace_back(*list);
    }
    return paths;
}

std::vector<Path> sidecars_of(const Path& path) {
    std::vector<Path> sidecars;
    const auto with_extensions = [&](std::initializer_list<const char*> extensions) {
        const bool in_capitals = path.extension() != extension_of(path);
        for (std::string extension : extensions) {
            std::ranges::transform(extension, extension.begin(), [&](unsigned char letter) {
                return static_cast<char>(in_capitals ? std::toupper(letter) : letter);
            });
            sidecars.push_back(Path(path).replace_extension(extension));
        }
    };
    const auto with_suffixes = [&](std::initializer_list<const char*> suffixes) {
        for (const char* suffix : suffixes) {
            sidecars.emplace_back(path.string() + suffix);
        }
    };
    if (const std::string extension = extension_of(path); extension == ".shp") {
        with_extensions({".shx", ".dbf", ".prj", ".cpg", ".qix", ".sbn", ".sbx"});
    } else if (extension == ".gml") {
        with_extensions({".xsd", ".gfs"});
    } else if (extension == ".tab") {
        with_extensions({".dat", ".map", ".id", ".ind"});
    } else if (extension == ".mif") {
        with_extensions({".mid"});
    } else if (extension == ".tif" || extension == ".tiff" || extension == ".png") {
        with_suffixes({".aux.xml", ".ovr", ".ovr.aux.xml", ".msk", ".msk.ovr"});
    } else if (extension == ".gpkg" || extension == ".sqlite") {
        with_suffixes({"-wal", "-shm", "-journal"});  // SQLite would replay the old file's log into the new one.
    }
    return sidecars;
}

void retire_sidecars(Outputs& outputs, const Path& path) {
    for (const Path& sidecar : sidecars_of(path)) {
        outputs.retire(sidecar);
    }
}

void write_encoded(Outputs& outputs, const Path& path, const std::function<const char*(heddle_receiver)>& encode) {
    FileWriter writer{outputs, path};
    const std::string name = path.filename();
    const char* problem = encode({name.c_str(), FileWriter::receive, &writer});
    if (writer.failure) {
        std::rethrow_exception(writer.failure);
    }
    check_gdal_call(problem, "write", path);
    retire_sidecars(outputs, path);
}

}  // namespace heddle::cli
