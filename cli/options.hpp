// The options of each subcommand, and how their values are read.
#pragma once

#include <CLI/CLI.hpp>

#include "commands/commands.hpp"
#include "zoning/arguments.hpp"

namespace heddle::cli {

/// To `app` and to every subcommand that it has by now.
void add_common(CLI::App& app, CommonArguments& common);

void add_kmeans(CLI::App& app, KMeansArguments& kmeans);
void add_run(CLI::App& app, RunArguments& run);
void add_merge(CLI::App& app, PlanArguments& plan);
void add_scenario_plan(CLI::App& app, ScenarioArguments& scenario);
void add_scenario_run(CLI::App& app, ScenarioArguments& scenario);
void add_compile(CLI::App& app, CompileArguments& compile);
void add_install(CLI::App& app, InstallArguments& install);
void add_watch(CLI::App& app, WatchArguments& watch);
void add_trace(CLI::App& app, CommonArguments& common, TraceArguments& trace);

}  // namespace heddle::cli
