#include "scenario/file.hpp"

#include <algorithm>

#include "scenario/blame.hpp"
#include "scenario/json_place.hpp"

namespace heddle::cli {
namespace {

constexpr const char* format_name = "heddle-scenarios";
/// A new key or meaning raises it, so that an older release asks for a newer one. Every older version stays readable.
constexpr std::uint64_t newest_version = 1;

void check_format(const JsonPlace& top) {
    if (!top.value().contains("format") || top.value().at("format") != format_name) {
        fail(R"(it is JSON, but not a scenario file, which has "format": "{}".)", format_name);
    }
    if (const std::uint64_t version = top.at("version").count(1); version > newest_version) {
        fail("it has version {} of the format, and Heddle {} reads up to version {}. Use a newer Heddle.", version,
             heddle_version(), newest_version);
    }
}

Step read_step(const std::optional<JsonPlace>& step) {
    if (step && step->value() != "usual" && step->value() != "finest") {
        step->expected(R"("usual" or "finest")");
    }
    return step && step->value() == "finest" ? Step::finest : Step::usual;
}

std::optional<Extent> read_extent(const std::optional<JsonPlace>& place) {
    if (!place) {
        return std::nullopt;
    }
    std::vector<std::uint64_t> sizes;
    for (const JsonPlace& size : place->value().is_array() ? place->items() : std::vector{*place}) {
        sizes.push_back(size.count(1));
    }
    const std::optional<Extent> extent = extent_of(sizes);
    if (!extent) {
        place->expected("a size, or a list of up to three");
    }
    return extent;
}

LaunchShape read_shape(const JsonPlace& workload) {
    const std::optional<JsonPlace> shared = workload.find("shared");
    const LaunchShape shape{.grid = read_extent(workload.find("grid")),
                            .block = read_extent(workload.find("block")),
                            .cover = read_extent(workload.find("cover")),
                            .shared_bytes = shared ? shared->count() : 0};
    if (!shape.is_complete()) {
        fail(R"({} needs either "cover", or "grid" with "block".)", workload.name());
    }
    return shape;
}

std::vector<std::string> read_arguments(const std::optional<JsonPlace>& list) {
    std::vector<std::string> texts;
    for (const JsonPlace& argument : list ? list->items() : std::vector<JsonPlace>()) {
        const Json& value = argument.value();
        if (value.is_structured() || value.is_boolean()) {
            argument.expected(R"(a number, null, or text such as "in:F.npy" or "zeros:COUNT")");
        }
        texts.push_back(value.is_string() ? argument.text() : value.dump());
    }
    return texts;
}

WorkloadEntry read_workload(const JsonPlace& place, const Path& folder) {
    place.allow_only({"name", "source", "kernel", "arguments", "cover", "grid", "block", "shared", "defines",
                      "include_folders", "flags", "period_ms", "deadline_ms", "offset_ms"});
    const auto time = [&](const char* key) { return place.find(key) ? place.at(key).number() : 0; };
    const auto list = [&](const char* key) {
        return place.find(key) ? place.at(key).texts() : std::vector<std::string>();
    };
    WorkloadEntry workload;
    workload.timing.name = place.at("name").text();
    workload.timing.period_ms = time("period_ms");
    workload.timing.deadline_ms = time("deadline_ms");
    workload.timing.offset_ms = time("offset_ms");
    workload.source = folder / place.at("source").text();
    workload.kernel = place.at("kernel").text();
    workload.arguments = read_arguments(place.find("arguments"));
    workload.shape = read_shape(place);
    workload.compile.defines = list("defines");
    workload.compile.flags = list("flags");
    for (const std::string& included : list("include_folders")) {
        workload.compile.include_folders.push_back(folder / included);
    }
    return workload;
}

Share read_partition(const JsonPlace& place) {
    place.allow_only({"units", "workloads"});
    const JsonPlace units = place.at("units");
    if (units.value() != "rest" && !units.value().is_number()) {
        units.expected(R"(a whole number, or "rest")");
    }
    const std::uint64_t count = units.value() == "rest" ? 0 : units.count(1, UINT32_MAX);
    return {static_cast<std::uint32_t>(count), place.at("workloads").texts()};
}

ScenarioEntry read_scenario(const JsonPlace& place) {
    place.allow_only({"name", "workloads", "partitions"});
    ScenarioEntry scenario{.name = place.at("name").text()};
    const std::optional<JsonPlace> workloads = place.find("workloads");
    if (workloads.has_value() == place.find("partitions").has_value()) {
        fail(R"({} needs either "workloads", for the planner to place, or "partitions".)", place.name());
    }
    if (workloads) {
        scenario.workloads = workloads->texts();
        return scenario;
    }
    for (const JsonPlace& partition : place.at("partitions").items()) {
        const Share& share = scenario.partitions.emplace_back(read_partition(partition));
        scenario.workloads.insert(scenario.workloads.end(), share.workloads.begin(), share.workloads.end());
    }
    return scenario;
}

}  // namespace

const Workload& ScenarioFile::timing_of(const std::string& workload) const {
    return std::ranges::find(workloads, workload, [](const WorkloadEntry& one) { return one.timing.name; })->timing;
}

ScenarioFile read_scenario_file(const Path& path) {
    const os::Memory contents = os::Memory::of_file(path);
    return blaming(path, [&] {
        const Json json = parse_typed_json({contents.as<char>().data(), contents.size()});
        const JsonPlace top(json);
        check_format(top);
        top.allow_only({"format", "version", "step", "workloads", "scenarios"});
        ScenarioFile file{.path = path, .step = read_step(top.find("step"))};
        for (const JsonPlace& workload : top.at("workloads").items()) {
            file.workloads.push_back(read_workload(workload, path.parent_path()));
        }
        std::ranges::transform(top.at("scenarios").items(), std::back_inserter(file.scenarios), read_scenario);
        return file;
    });
}

}  // namespace heddle::cli
