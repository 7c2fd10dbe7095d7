#include "cuda/nvrtc/search.hpp"

#include <algorithm>
#include <charconv>
#include <set>
#include <system_error>

#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/record.hpp"
#include "cuda/installation.hpp"
#include "cuda/nvrtc/library.hpp"
#include "cuda/nvrtc/places.hpp"
#include "cuda/nvrtc/use.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;

// Hashing 109 MB would take longer than a small compile.
std::string identity_of(const fs::path& file) {
    std::vector<fs::path> files = builtins_beside(file);
    files.push_back(file);
    core::RecordWriter identity;
    identity(std::string_view("NVRTC"));
    for (const fs::path& part : files) {
        std::error_code ignored;
        identity(core::resolved(part).string(), fs::file_size(part, ignored),
                 fs::last_write_time(part, ignored).time_since_epoch().count());
    }
    return core::digest(identity.bytes());
}

// Fails with a clause that can follow the file's name.
Nvrtc examine(const fs::path& file, int architecture, std::uint32_t driver_version) {
    Nvrtc nvrtc{.file = file, .identity = identity_of(file)};
    std::vector<int> listed;
    const core::Cache cache = core::Cache::of_user();
    if (const auto entry = cache.read(nvrtc.identity)) {
        core::RecordReader{*entry}(nvrtc.version, listed);
    } else {
        const core::ForkGate::Pass pass(nvrtc_gate);
        const NvrtcLibrary library(file);
        nvrtc.version = library.version;
        listed = library.architectures;
        // The compile that follows tells of a cache that cannot be written.
        (void)cache.write(nvrtc.identity, core::RecordWriter()(nvrtc.version, listed).bytes());
    }
    const std::string version = version_text(nvrtc.version);
    // A CUBIN runs on any driver of its major version or a later one.
    if (driver_version != 0 && nvrtc.version / 1000 > driver_version / 1000) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "is NVRTC {}, newer than the driver, which runs CUDA {}", version,
                   version_text(driver_version));
    }
    if (architecture == 0 || std::ranges::binary_search(listed, architecture)) {
        return nvrtc;
    }
    // PTX needs a driver to translate it, and one that is no older than the compiler.
    if (architecture < listed.front() || nvrtc.version > driver_version) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "is NVRTC {}, which compiles for sm_{} but not sm_{}", version,
                   fmt::join(listed, ", sm_"), architecture);
    }
    nvrtc.ptx_architecture = *std::prev(std::ranges::lower_bound(listed, architecture));
    return nvrtc;
}

std::string remedy_for(int architecture) {
    if (!core::environment("HEDDLE_NVRTC").empty()) {
        return fmt::format(
            "Point HEDDLE_NVRTC at an NVRTC that suits, or unset it so that Heddle searches. {} fetches one.",
            installation.nvrtc_installer);
    }
    return fmt::format("{}, or set HEDDLE_NVRTC to the file or folder of one.{}", installation.nvrtc_remedy,
                       architecture != 0 && architecture < 75 ? " GPUs before sm_75 need NVRTC 12." : "");
}

}  // namespace

int architecture_number(const std::string& architecture) {
    constexpr std::string_view prefix = "sm_";
    if (architecture.starts_with(prefix)) {
        int number = 0;
        const char* end = architecture.data() + architecture.size();
        const std::string_view suffix(std::from_chars(architecture.data() + prefix.size(), end, number).ptr, end);
        if (number > 0 && (suffix.empty() || suffix == "a" || suffix == "f")) {
            return number;
        }
    }
    core::fail(HEDDLE_ERROR_ARGUMENT, R"(An architecture is "cpu" or of the form "sm_90", but this one is "{}".)",
               architecture);
}

NvrtcSearch find_nvrtc(int architecture, std::uint32_t driver_version) {
    NvrtcSearch search;
    std::vector<std::string> refusals;
    std::set<fs::path> seen;
    const auto is_native = [&](const fs::path& file) {
        if (!seen.insert(core::resolved(file)).second) {
            return false;
        }
        try {
            const Nvrtc nvrtc = examine(file, architecture, driver_version);
            // One that can only make PTX serves unless a better one turns up.
            if (nvrtc.ptx_architecture == 0 || !search.found) {
                search.found = nvrtc;
            }
            return nvrtc.ptx_architecture == 0;
        } catch (const core::Error& error) {
            refusals.push_back(fmt::format("{} {}", file.string(), error.what()));
            search.tried.push_back("skipped: " + refusals.back());
            return false;
        }
    };
    visit_nvrtc_places([&](const Place& place) {
        search.tried.push_back(place.description);
        return std::ranges::any_of(place.files, is_native);
    });
    if (!search.found) {
        nvrtc_gate.require_open();  // Then the files are not at fault.
        search.problem = refusals.empty()
                             ? fmt::format("NVRTC, NVIDIA's run-time compiler ({}), was not found.", installation.nvrtc)
                             : fmt::format("No NVRTC that was found suits: {}.", fmt::join(refusals, "; "));
        search.remedy = remedy_for(architecture);
    }
    return search;
}

}  // namespace heddle::cuda
