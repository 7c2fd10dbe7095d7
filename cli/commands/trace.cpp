#include <algorithm>
#include <set>
#include <system_error>

#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/outputs.hpp"
#include "tracing/chrome_trace.hpp"
#include "tracing/summary.hpp"

namespace heddle::cli {
namespace {

// As shells have them.
constexpr int exit_cannot_run = 126;
constexpr int exit_not_found = 127;

constexpr const char* injection_variable = "CUDA_INJECTION64_PATH";

struct Run {
    int status = 0;
    std::optional<std::vector<TracedProcess>> processes;  ///< Nothing if the command could not be started.
};

void check_call(const CommonArguments& common, const TraceArguments& arguments) {
    if (arguments.command.empty() || !arguments.misplaced.empty()) {
        refuse("Put the command after --, as in: heddle trace -- python train.py");
    }
    if (common.units != 0 || common.plan || common.device == "cpu") {
        refuse(
            "trace watches COMMAND's use of GPUs, and cannot apply --units, --plan or --device cpu to it. "
            "If they are COMMAND's own, put them after it.");
    }
    if (!common.trace) {
        return;
    }
    check_writable(*common.trace);
    if (std::filesystem::exists(*common.trace) &&
        std::ranges::any_of(arguments.command, [&](const Path& word) { return same_file(word, *common.trace); })) {
        refuse("The trace would replace \"{}\", which the command names. Choose another file.", *common.trace);
    }
}

/// The driver passes over a plug-in that it cannot load, and the program would seem to use no GPU.
Path checked_plugin() {
    Path plugin = os::executable().parent_path().parent_path() / "lib" / "libheddle-cupti.so";
    try {
        os::load_symbol(plugin, "InitializeInjection");
    } catch (const std::runtime_error& error) {
        fail("The CUPTI plug-in does not load: {}. Install Heddle again.", error.what());
    }
    return plugin;
}

Run record(const std::vector<std::string>& command, os::Sink sink) {
    const Path plugin = checked_plugin();
    if (const std::string other = os::environment(injection_variable); !other.empty() && other != plugin) {
        say(fmt::format("The driver takes one tool at a time, so {}={} is set aside.", injection_variable, other));
    }
    const os::TemporaryFolder folder;
    os::set_environment(injection_variable, plugin);
    os::set_environment(spool::folder_variable, folder.path());
    int status = 0;
    try {
        status = os::run_in_front(command, sink);
    } catch (const std::system_error& error) {
        say(fmt::format("Cannot run \"{}\": {}.", command.front(), error.code().message()));
        return {error.code() == std::errc::no_such_file_or_directory ? exit_not_found : exit_cannot_run};
    }
    return {status, read_spool(folder.path())};
}

void say_what_is_missing(const std::vector<TracedProcess>& processes) {
    std::set<std::string> problems;
    for (const TracedProcess& process : processes) {
        const std::string who = fmt::format("{} (pid {})", process.program, process.pid);
        if (!process.problem.empty()) {
            const bool is_new = problems.insert(process.problem).second;
            say(fmt::format("{} was not traced. {}", who, is_new ? process.problem : "The reason is above."));
        } else if (!process.is_complete) {
            say(
                fmt::format("The end of the trace of {} may be missing: it ended by a signal, _exit or exec, is still "
                            "running, or could not write to the temporary folder.",
                            who));
        }
        if (process.loss.dropped != 0) {
            say(fmt::format("CUPTI dropped {} of {}, so the totals are too low.",
                            counted(process.loss.dropped, "record"), who));
        }
        if (process.loss.untimed != 0) {
            say(fmt::format("Left out {} of {} with no times, such as those of work that was still running at exit.",
                            counted(process.loss.untimed, "record"), who));
        }
    }
    if (processes.empty()) {
        say("The command used no GPU: none of its processes started CUDA.");
    } else if (problems.empty() && std::ranges::all_of(processes, [](const auto& one) { return one.work.empty(); })) {
        say("The command started CUDA, but no launch or copy was recorded.");
    }
}

Json describe(const TracedProcess& process) {
    Json gpus = Json::array();
    for (const auto& [ordinal, gpu] : process.gpus) {
        gpus.push_back({{"id", fmt::format("gpu:{}", ordinal)},
                        {"name", gpu.name},
                        {"architecture", gpu.architecture()},
                        {"units", gpu.limits.units}});
    }
    return {{"pid", process.pid},
            {"program", process.program},
            {"gpus", gpus},
            {"complete", process.is_complete},
            {"dropped", process.loss.dropped},
            {"untimed", process.loss.untimed},
            {"problem", process.problem.empty() ? Json() : Json(process.problem)}};
}

/// A failure here must cost neither the table nor the command's status.
bool write_trace(const Path& path, const std::vector<TracedProcess>& processes) {
    try {
        const std::string text = chrome_trace(processes);
        Outputs outputs;
        outputs.write(path, {std::as_bytes(std::span(text))});
        outputs.commit();
        return true;
    } catch (const std::runtime_error& error) {
        say(error.what());
        return false;
    }
}

}  // namespace

int trace_command(const CommonArguments& common, const TraceArguments& arguments) {
    check_call(common, arguments);
    const auto [status, processes] =
        record(arguments.command, common.json ? os::Sink::standard_error : os::Sink::standard_output);
    if (!processes) {
        return status;
    }
    // The file comes first, since Ctrl-C may also have ended whatever reads stdout.
    const bool is_written = common.trace && write_trace(*common.trace, *processes);
    const TraceSummary summary = summarise(*processes);
    if (common.json) {
        Json result = describe(summary);
        result["processes"] = Json::array();
        for (const TracedProcess& process : *processes) {
            result["processes"].push_back(describe(process));
        }
        result["status"] = status;
        result["trace"] = is_written ? Json(*common.trace) : Json();
        print_json(result);
    } else {
        print_summary(summary);
    }
    say_what_is_missing(*processes);

    const bool has_failed = (common.trace && !is_written) ||
                            std::ranges::any_of(*processes, [](const auto& one) { return !one.problem.empty(); });
    return status == 0 && has_failed ? 1 : status;
}

}  // namespace heddle::cli
