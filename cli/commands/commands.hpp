// Each subcommand and what it is given. A failure is an exception.
#pragma once

#include <cstdint>
#include <heddle/cpp/device.hpp>
#include <heddle/cpp/kmeans.hpp>
#include <heddle/cpp/plan.hpp>
#include <heddle/cpp/tunable.hpp>
#include <optional>
#include <string>
#include <vector>

#include "commands/launch_shape.hpp"

namespace heddle::cli {

struct CommonArguments {
    std::string device = "auto";
    std::uint32_t units = 0;
    bool json = false;
    std::optional<std::string> trace;
    std::optional<std::string> plan;
    PlanMode plan_mode = PlanMode::automatic;
};

struct KMeansArguments;

struct RunArguments {
    std::string file;
    CompileOptions compile;
    std::string kernel;
    std::vector<std::string> arguments;
    LaunchShape shape;
    TunableOptions tuning;  ///< Without the kernel and how to compile it, which stand above.
    double budget_seconds = 0;
    bool exhaustive = false;
};

struct CompileArguments {
    std::string file;
    CompileOptions compile;
    std::string architecture;
};

struct PlanArguments {
    std::vector<std::string> files;
    std::string output;
    MergeRule rule = MergeRule::refuse_conflicts;
};

struct ScenarioArguments {
    std::string file;
    std::vector<std::string> names;  ///< Empty for all of the file's scenarios.
    std::uint32_t trial_frames = 0;
    double seconds = 5;
    std::uint32_t switches = 0;
};

struct WatchArguments {
    bool is_wanted = false;
    double interval_seconds = 1;
    std::optional<std::uint64_t> count;
};

struct TraceArguments {
    std::vector<std::string> command;    ///< What follows --.
    std::vector<std::string> misplaced;  ///< What stands before it, and is no option.
};

struct InstallArguments {
    std::uint32_t cuda_version = 0;  ///< As heddle_nvrtc_wheels takes it.
    bool dry_run = false;
};

void kmeans_command(const CommonArguments& common, const KMeansArguments& arguments);
void run_command(const CommonArguments& common, const RunArguments& arguments);
void compile_command(const CommonArguments& common, const CompileArguments& arguments);
void devices_command(const CommonArguments& common);
void watch_command(const CommonArguments& common, const WatchArguments& arguments);
/// `operands` is nothing, a length, or two files.
void dot_command(const CommonArguments& common, const std::vector<std::string>& operands);
void plan_show_command(const CommonArguments& common, const PlanArguments& arguments);
void plan_diff_command(const CommonArguments& common, const PlanArguments& arguments);
void plan_merge_command(const CommonArguments& common, const PlanArguments& arguments);
void scenario_plan_command(const CommonArguments& common, const ScenarioArguments& arguments);
/// These two give the exit status.
int scenario_run_command(const CommonArguments& common, const ScenarioArguments& arguments);
int trace_command(const CommonArguments& common, const TraceArguments& arguments);
void doctor_command(const CommonArguments& common);
void install_nvrtc_command(const CommonArguments& common, const InstallArguments& arguments);

inline Queue queue_of(const Device& device, const CommonArguments& common) {
    return common.units == 0 ? device.queue() : device.split({common.units}).front().create_queue();
}

inline Device device_for(const CommonArguments& common, const CompileOptions& options) {
    return options.check ? Device::open_for_checking(common.device) : Device::open(common.device);
}

/// Passes on the compiler's warnings.
Module warned(Module module);

/// Such as "132 SMs" or "1 thread".
inline std::string units_text(std::string_view device, std::uint32_t units) {
    return std::to_string(units) + (device == "cpu" ? " thread" : " SM") + (units == 1 ? "" : "s");
}

/// With exactly one full stop, since a reason may end in a whole message.
inline std::string sentence(const std::string& text) {
    return text.ends_with('.') ? text : text + '.';
}

}  // namespace heddle::cli
