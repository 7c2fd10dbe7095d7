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

#include "launching/launch_shape.hpp"
#include "scenario/arguments.hpp"
#include "support/common_arguments.hpp"

namespace heddle::cli {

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

}  // namespace heddle::cli
