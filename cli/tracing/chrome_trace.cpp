#include "tracing/chrome_trace.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>

#include "support/json.hpp"
#include "tracing/occupancy.hpp"

namespace heddle::cli {
namespace {

std::string json_string(const std::string& text) {
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string microseconds(std::uint64_t nanoseconds) {
    return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

std::string launch_arguments(const TracedProcess& process, const spool::Work& launch) {
    const TracedGpu* gpu = process.gpu_of(launch);
    const std::optional<std::uint32_t> units = process.units_of(launch);
    std::string text = fmt::format(
        R"("grid":[{}],"block":[{}],"units":{},"shared_bytes":{},"registers":{},"occupancy":{},"candidate":null)",
        fmt::join(launch.grid, ","), fmt::join(launch.block, ","), units ? fmt::to_string(*units) : "null",
        launch.bytes, launch.registers,
        gpu != nullptr ? fmt::to_string(theoretical_occupancy(gpu->limits, launch)) : "null");
    if (std::ranges::max(launch.cluster) > 1) {
        text += fmt::format(R"(,"cluster":[{}])", fmt::join(launch.cluster, ","));
    }
    if (launch.graph != 0) {
        text += fmt::format(R"(,"graph":{})", launch.graph);
    }
    return text;
}

/// Writes text directly: a tree of JSON values would take some kilobytes for each of millions of events.
class TraceText {
public:
    explicit TraceText(std::uint64_t origin_ns) : origin_ns_(origin_ns) {}

    void add(const TracedProcess& process) {
        streams_.clear();
        add_name("process_name", process.pid, 0, process.program);
        std::vector<std::string> names;
        std::ranges::transform(process.names, std::back_inserter(names), json_string);
        for (const spool::Work& work : process.work) {
            const std::uint32_t track = track_for(process, work);
            add_event(R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}}})",
                      names.at(work.name), work.is_launch != 0 ? "launch" : "copy", process.pid, track,
                      microseconds(work.start_ns - origin_ns_), microseconds(work.end_ns - work.start_ns),
                      work.is_launch != 0 ? launch_arguments(process, work) : fmt::format(R"("bytes":{})", work.bytes));
        }
    }

    std::string finish() && { return std::move(text_ += "\n]}\n"); }

private:
    struct Track {
        std::uint32_t id;
        std::uint64_t busy_until_ns;
    };

    template <class... Args>
    void add_event(fmt::format_string<Args...> event, Args&&... args) {
        text_ += text_.ends_with('[') ? "\n" : ",\n";
        fmt::format_to(std::back_inserter(text_), event, std::forward<Args>(args)...);
    }

    void add_name(std::string_view what, std::uint32_t pid, std::uint32_t track, const std::string& name) {
        add_event(R"({{"ph":"M","name":"{}","pid":{},"tid":{},"args":{{"name":{}}}}})", what, pid, track,
                  json_string(name));
    }

    /// A graph's branches and dependent launches overlap within a stream, which a viewer cannot draw on one track.
    std::uint32_t track_for(const TracedProcess& process, const spool::Work& work) {
        std::vector<Track>& tracks = streams_[{work.gpu, work.context, work.stream}];
        auto track = std::ranges::find_if(tracks, [&](const Track& one) { return one.busy_until_ns <= work.start_ns; });
        if (track == tracks.end()) {
            std::string name = fmt::format("gpu:{} stream {}", work.gpu, work.stream);
            if (const auto green = process.green_units.find(work.context); green != process.green_units.end()) {
                name += fmt::format(" on {} SMs", green->second);
            }
            add_name("thread_name", process.pid, ++last_track_, name + (tracks.empty() ? "" : ", overlapping"));
            track = tracks.insert(track, {last_track_, 0});
        }
        track->busy_until_ns = work.end_ns;
        return track->id;
    }

    std::uint64_t origin_ns_;
    std::string text_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
    std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>, std::vector<Track>> streams_;
    std::uint32_t last_track_ = 0;
};

}  // namespace

std::string chrome_trace(const std::vector<TracedProcess>& processes) {
    std::uint64_t origin_ns = std::numeric_limits<std::uint64_t>::max();
    for (const TracedProcess& process : processes) {
        origin_ns = process.work.empty() ? origin_ns : std::min(origin_ns, process.work.front().start_ns);
    }
    TraceText text(origin_ns);
    for (const TracedProcess& process : processes) {
        text.add(process);
    }
    return std::move(text).finish();
}

}  // namespace heddle::cli
