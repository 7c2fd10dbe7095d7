#include <algorithm>
#include <array>
#include <heddle/cpp/library.hpp>

#include "commands/commands.hpp"
#include "formats/gdal_module.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

constexpr const char* test_source =
#include "embedded/commands/doctor.cu.inc"
    ;

/// With the keys of heddle_diagnose's checks.
struct Check {
    std::string name;
    bool ok = false;
    std::string found;
    std::vector<std::string> tried;
    std::string problem;
    std::string remedy;

    Json json() const {
        return {{"name", name},   {"ok", ok},           {"found", found},
                {"tried", tried}, {"problem", problem}, {"remedy", remedy}};
    }
};

Check check_gdal() {
    Check check{.name = "GDAL", .tried = {gdal_module_path().string()}};
    try {
        check.found = fmt::format("GDAL {}, through {}", gdal().release, check.tried.front());
        check.ok = true;
    } catch (const NoGdal& error) {
        check.problem = error.problem + " Only .npy files can be read and written.";
        check.remedy = error.remedy;
    }
    return check;
}

/// `test` says what it found, or throws.
template <class Test>
Check attempt(const char* name, const char* remedy, const Test& test) {
    try {
        return {.name = name, .ok = true, .found = test()};
    } catch (const std::exception& error) {
        return {.name = name, .problem = error.what(), .remedy = remedy};
    }
}

std::string test_built_in(const Queue& queue) {
    const Device device = queue.device();
    const std::array<float, 5> cells{1, 2, -9999, 9, 10};
    const KMeansResult result = kmeans(cells, {.k = 2, .nodata = -9999}, queue);
    if (result.centres != std::vector{1.5, 9.5}) {
        fail("k-means of 1, 2, 9 and 10 should give the centres 1.5 and 9.5, but did not.");
    }
    return fmt::format("k-means is right on {} ({}, {})", device.name(), device.info().architecture,
                       units_text(device.id(), queue.units()));
}

std::string test_launch(const Queue& queue) {
    const Device device = queue.device();
    constexpr std::uint32_t count = 1000;
    constexpr std::uint32_t factor = 7;
    std::vector<std::uint32_t> products(count);
    const Kernel kernel = device.compile(test_source, {.name = "doctor.cu"}).kernel("multiply_by_index");
    kernel.launch(Grid::cover(count).on(queue), factor, products, count);
    for (std::uint32_t index = 0; index < count; ++index) {
        if (products[index] != factor * index) {
            fail("Thread {} should have written {}, but wrote {}.", index, factor * index, products[index]);
        }
    }
    return fmt::format("a kernel was compiled and ran right on {}", device.id());
}

/// Nothing where there is no plug-in: the built-ins need none.
std::optional<Check> check_cpu_launch(const Json& checks, const Queue& queue) {
    const auto is_plugin = [](const Json& check) {
        return check.at("name") == "CPU compiler" && check.at("ok") == true;
    };
    if (std::ranges::none_of(checks, is_plugin)) {
        return std::nullopt;
    }
    return attempt("CPU launch", "Install Heddle again.", [&] { return test_launch(queue); });
}

/// Nothing where the CPU is the device: a machine needs no GPU to be healthy.
std::optional<Check> check_gpu(const CommonArguments& common) {
    constexpr const char* remedy = "Mend the checks that failed above. If none did, update the NVIDIA driver.";
    try {
        const Device device = Device::open(common.device);
        if (!device.is_gpu()) {
            return std::nullopt;
        }
        const Queue queue = queue_of(device, common);
        return attempt("GPU launch", remedy, [&] { return test_launch(queue) + ", and " + test_built_in(queue); });
    } catch (const Error& error) {
        if (error.status() == HEDDLE_ERROR_ARGUMENT) {
            throw;
        }
        return Check{.name = "GPU launch", .problem = error.what(), .remedy = remedy};
    }
}

void print_check(const Json& check) {
    const bool ok = check.at("ok").get<bool>();
    std::string text = fmt::format("{:<4}{}\n", ok ? "ok" : "NO", check.at("name").get<std::string>());
    const auto add = [&](std::string_view label, const Json& value) {
        if (value.is_string() && !value.get<std::string>().empty()) {
            text += fmt::format("      {:<9}{}\n", label, value.get<std::string>());
        }
    };
    add("found", check.value("found", Json()));
    add("problem", check.value("problem", Json()));
    std::string_view label = "tried";
    for (const Json& place : check.value("tried", Json::array())) {
        add(std::exchange(label, ""), place);
    }
    add("remedy", check.value("remedy", Json()));
    print(text);
}

}  // namespace

void doctor_command(const CommonArguments& common) {
    set_plan_aside(common);  // No plan has entries for these tests, and none should get them.
    const std::optional<Check> gpu = check_gpu(common);
    const Queue on_cpu = gpu ? Device::cpu().queue() : queue_of(Device::cpu(), common);
    const Check cpu =
        attempt("CPU built-in", "Build Heddle again, with no fast-math flags.", [&] { return test_built_in(on_cpu); });
    const Json diagnosis = Json::parse(diagnose());
    Json checks = diagnosis.at("checks");
    checks.push_back(check_gdal().json());
    checks.push_back(cpu.json());
    const std::optional<Check> cpu_launch = check_cpu_launch(checks, on_cpu);
    for (const std::optional<Check>& launch : {cpu_launch, gpu}) {
        if (launch) {
            checks.push_back(launch->json());
        }
    }
    const bool cpu_works = cpu.ok && (!cpu_launch || cpu_launch->ok);
    const bool needs_mending = common.device != "cpu" && diagnosis.at("driver_is_broken").get<bool>();
    const bool healthy = cpu_works && (!gpu || gpu->ok) && !needs_mending;

    if (common.json) {
        print_json({{"version", version()}, {"healthy", healthy}, {"checks", checks}});
    } else {
        print(fmt::format("Heddle {}\n\n", version()));
        for (const Json& check : checks) {
            print_check(check);
        }
        if (healthy) {
            print(fmt::format("\nHeddle works on the CPU{}{}\n", gpu ? " and the GPU." : ". No GPU is in use.",
                              cpu_launch ? "" : " The CPU runs only the built-ins."));
        }
    }
    if (!healthy) {
        fail("Heddle does not work on the {}: see the checks that failed.", cpu_works ? "GPU" : "CPU");
    }
}

}  // namespace heddle::cli
