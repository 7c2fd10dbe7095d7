#include "cuda/setup.hpp"

#include <algorithm>
#include <optional>

#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "cuda/backend.hpp"
#include "cuda/driver_report.hpp"
#include "cuda/installation.hpp"
#include "cuda/nvrtc/library.hpp"
#include "cuda/nvrtc/packages.hpp"
#include "cuda/nvrtc/places.hpp"
#include "cuda/nvrtc/search.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;

// 0 with no GPU.
int oldest_architecture() {
    int oldest = 0;
    for (std::uint32_t ordinal = 0; ordinal < device_count(); ++ordinal) {
        const int number = architecture_number(device(ordinal).info().architecture);
        oldest = oldest == 0 ? number : std::min(oldest, number);
    }
    return oldest;
}

Check check_driver(const DriverReport& driver) {
    std::string found = driver.path;
    if (driver.version != 0) {
        found = fmt::format("CUDA {} at {}", version_text(driver.version), driver.path);
    }
    return {"driver", driver.usable, found, driver.tried, driver.problem, driver.remedy};
}

Check check_nvrtc(const NvrtcSearch& search) {
    Check check{"nvrtc", search.found.has_value(), "", search.tried, search.problem, search.remedy};
    if (search.found) {
        check.found = fmt::format("NVRTC {} at {}", version_text(search.found->version), search.found->file.string());
    }
    return check;
}

Check check_headers(const std::optional<Nvrtc>& nvrtc) {
    Check check{.name = "headers",
                .remedy = fmt::format("{}, which installs them beside NVRTC.", installation.install_nvrtc)};
    if (!nvrtc) {
        check.problem = "NVIDIA's headers are sought beside NVRTC, and there is none.";
        return check;
    }
    check.tried.push_back("beside " + nvrtc->file.string());
    const std::vector<fs::path> folders = header_folders(nvrtc->file, nvrtc->version);
    for (const fs::path& folder : folders) {
        check.found += (check.found.empty() ? "" : ", ") + folder.string();
    }
    std::vector<std::string> missing;
    for (const char* header :
         {"cuda_fp16.h", "cooperative_groups.h", "cuda/std/type_traits", "cub/cub.cuh", "crt/mma.h"}) {
        if (std::ranges::none_of(folders, [&](const fs::path& folder) { return core::is_file(folder / header); })) {
            missing.push_back(fmt::format("{} (in {})", header, package_with(header, nvrtc->version)));
        }
    }
    check.ok = missing.empty();
    if (check.ok) {
        check.remedy.clear();
    } else {
        check.problem = fmt::format("Kernels cannot include {}. Others compile.", fmt::join(missing, ", "));
    }
    return check;
}

Check check_cache() {
    const core::Cache cache = core::Cache::of_user();
    const std::optional<std::string> problem = cache.write(core::digest("a test of the cache"), "");
    return {"cache",
            !problem,
            problem ? "" : cache.folder().string(),
            {cache.folder().string()},
            problem ? *problem + " Kernels are compiled anew in each process." : "",
            problem ? "Set HEDDLE_CACHE_DIR to a folder that you can write." : ""};
}

}  // namespace

std::vector<Check> check_setup() {
    const DriverReport driver = driver_report();
    const NvrtcSearch nvrtc = find_nvrtc(driver.usable ? oldest_architecture() : 0, driver.version);
    return {check_driver(driver), check_nvrtc(nvrtc), check_headers(nvrtc.found), check_cache()};
}

Wheels nvrtc_wheels(std::uint32_t cuda_version) {
    const bool is_given = cuda_version != 0;
    if (!is_given) {
        cuda_version = driver_version();
        if (cuda_version == 0) {
            core::fail(HEDDLE_ERROR_NO_DEVICE,
                       "The wheels of NVRTC must suit the NVIDIA driver, and there is none. Install one, or name the "
                       "CUDA version that you want.");
        }
        // CUDA 13 dropped the GPUs before Turing, which its first drivers still run.
        if (const int oldest = oldest_architecture(); oldest != 0 && oldest < 75) {
            cuda_version = std::min(cuda_version, 12090U);
        }
    }
    if (cuda_version < oldest_version) {
        core::fail(is_given ? HEDDLE_ERROR_ARGUMENT : HEDDLE_ERROR_UNSUPPORTED,
                   "Heddle needs a driver for CUDA {} or later, so no NVRTC will do for CUDA {} (version number {}). "
                   "Update the NVIDIA driver.",
                   version_text(oldest_version), version_text(cuda_version), cuda_version);
    }
    if (install_folder().empty()) {
        core::fail(HEDDLE_ERROR_NOT_FOUND,
                   "NVRTC is installed under the user's data folder, and there is none. Set {}.",
                   installation.data_variables);
    }
    return {install_folder(), wheels_for(cuda_version), cuda_version};
}

}  // namespace heddle::cuda
