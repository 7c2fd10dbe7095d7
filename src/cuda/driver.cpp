#include "cuda/driver.hpp"

#include <atomic>
#include <utility>

#include "core/error.hpp"
#include "core/os/files.hpp"
#include "core/os/library.hpp"
#include "core/process.hpp"
#include "cuda/installation.hpp"

namespace heddle::cuda {
namespace {

constexpr const char* install_remedy = "Install NVIDIA's driver, release 525 or later, or use the CPU.";
constexpr const char* fork_problem = "This process was forked after its parent had started the NVIDIA driver.";
constexpr const char* fork_remedy = "Fork before the first use of the GPU, start a new program, or use the CPU.";

constexpr std::int64_t never = -1;
/// The fork generation of the process that started the driver.
std::atomic<std::int64_t> started_in = never;

void set_problem(DriverReport& report, std::string problem, std::string remedy) {
    report.is_broken = true;
    report.problem = std::move(problem);
    report.remedy = std::move(remedy);
}

void set_stub_problem(DriverReport& report) {
    set_problem(report, fmt::format("{} is a toolkit's stub for linking, not a driver.", report.path),
                fmt::format("{} {}", installation.stub_remedy, install_remedy));
}

/// The first symbol that the library lacks, or null.
const char* bind(void* library, Driver& driver) {
    Api& api = driver.api;
    const char* missing = nullptr;
    const auto find = [&]<class Function>(Function*& function, const char* symbol) {
        function = reinterpret_cast<Function*>(core::symbol_in(library, symbol));
        if (function == nullptr && missing == nullptr) {
            missing = symbol;
        }
    };
#define HEDDLE_FIND(name, suffix, parameters) find(api.name, #name #suffix);
    HEDDLE_GREEN_FUNCTIONS(HEDDLE_FIND)
    driver.has_green_functions = std::exchange(missing, nullptr) == nullptr;
    HEDDLE_DRIVER_FUNCTIONS(HEDDLE_FIND)
#undef HEDDLE_FIND
    return missing;
}

std::string path_of(const Api& api) {
    const std::string path = core::library_holding(reinterpret_cast<void*>(api.cuInit)).string();
    return path.empty() ? installation.driver : path;
}

void explain_failed_start(Driver& driver, Result result) {
    DriverReport& report = driver.report;
    const std::optional<std::string> visible = core::environment_if_set("CUDA_VISIBLE_DEVICES");
    if (result == error_stub_library) {
        set_stub_problem(report);
    } else if (result == error_not_initialized) {  // Other code in the parent started it.
        set_problem(report, fork_problem, fork_remedy);
    } else if (result == error_no_device && visible) {
        set_problem(report,
                    fmt::format("The NVIDIA driver finds no GPU, and CUDA_VISIBLE_DEVICES is \"{}\".", *visible),
                    "Unset that variable, or have it name a GPU that `nvidia-smi` lists.");
    } else if (result == error_no_device) {
        set_problem(report, "The NVIDIA driver finds no GPU.",
                    fmt::format("Check that `nvidia-smi` lists one. {}", installation.no_gpu_remedy));
    } else {
        set_problem(report, fmt::format("The NVIDIA driver did not start: {}.", driver.describe(result)),
                    result == error_driver_mismatch
                        ? "Its library and its kernel module differ, as after an upgrade: restart the machine."
                        : "Check that `nvidia-smi` works; if not, restart the machine or reinstall the driver.");
    }
    report.is_broken = result != error_no_device;
}

}  // namespace

Driver Driver::open() {
    Driver driver;
    DriverReport& report = driver.report;
    report.tried = driver_places();
    const core::OpenedLibrary library = core::open_system_library(installation.driver);
    if (library.handle == nullptr) {
        set_problem(report, fmt::format("The NVIDIA driver cannot be loaded: {}.", library.problem), install_remedy);
        report.is_broken = !library.is_absent;
        return driver;
    }
    const char* missing = bind(library.handle, driver);
    report.path = path_of(driver.api);
    int version = 0;
    const Result result = driver.api.cuDriverGetVersion == nullptr ? success : driver.api.cuDriverGetVersion(&version);
    if (result == error_stub_library) {
        set_stub_problem(report);
        return driver;
    }
    report.version = version;
    if (report.version != 0 && report.version < oldest_version) {
        set_problem(report,
                    fmt::format("The NVIDIA driver {} is for CUDA {}.{}, and Heddle needs {}.0 or later.", report.path,
                                version / 1000, version % 1000 / 10, oldest_version / 1000),
                    install_remedy);
    } else if (missing != nullptr) {
        set_problem(report, fmt::format("The NVIDIA driver {} lacks {}.", report.path, missing), install_remedy);
    } else if (result != success) {
        explain_failed_start(driver, result);
    }
    return driver;
}

void Driver::start() {
    if (!report.problem.empty() || report.usable) {
        return;
    }
    // Marked before the call, since another thread may fork during it.
    if (std::int64_t unset = never; !started_in.compare_exchange_strong(unset, core::fork_generation())) {
        set_problem(report, fork_problem, fork_remedy);
        return;
    }
    int count = 0;
    Result result = api.cuInit(0);
    if (result == success) {
        result = api.cuDeviceGetCount(&count);
    }
    if (result != success || count == 0) {
        started_in = never;
        explain_failed_start(*this, result == success ? error_no_device : result);
        return;
    }
    device_count = count;
    report.usable = true;
}

std::string Driver::describe(Result result) const {
    const char* name = nullptr;
    const char* text = nullptr;
    if (api.cuGetErrorName(result, &name) != success || api.cuGetErrorString(result, &text) != success) {
        return fmt::format("error {}", result);
    }
    return fmt::format("{} ({})", text, name);
}

void refuse_forked_child() {
    core::fail(HEDDLE_ERROR_NO_DEVICE, "Cannot use the GPU. {} {}", fork_problem, fork_remedy);
}

}  // namespace heddle::cuda
