#include "core/trace/chrome.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <vector>

#include "core/json.hpp"

namespace heddle::core::trace {
namespace {

const char* category_of(heddle_trace_kind kind) {
    switch (kind) {
        case HEDDLE_TRACE_COMPILE: return "compile";
        case HEDDLE_TRACE_COPY: return "copy";
        case HEDDLE_TRACE_LAUNCH: return "launch";
        default: return "built-in";
    }
}

Json arguments_of(const Record& record) {
    const Json candidate = *record.candidate == '\0' ? Json() : Json(record.candidate);
    switch (record.kind) {
        case HEDDLE_TRACE_COMPILE: return Json::object();
        case HEDDLE_TRACE_COPY: return object_of({{"bytes", record.bytes}, {"estimated", record.is_estimated}});
        case HEDDLE_TRACE_LAUNCH:
            return object_of({{"grid", record.grid},
                              {"block", record.block},
                              {"units", record.units},
                              {"shared_bytes", record.shared_bytes},
                              {"registers", record.registers == 0 ? Json() : Json(record.registers)},
                              {"occupancy", record.occupancy},
                              {"candidate", candidate},
                              {"estimated", record.is_estimated}});
        default: return object_of({{"units", record.units}, {"candidate", candidate}});
    }
}

/// A viewer needs slices that do not overlap, so a track on which several threads work at once has a lane for each.
struct Lane {
    std::uint32_t number;
    std::int64_t free_from_ns;
};

}  // namespace

std::string to_chrome_json(const std::deque<Record>& records, std::uint64_t dropped) {
    const int process = getpid();
    std::string text = fmt::format(R"({{"displayTimeUnit":"ns","otherData":{{"dropped":{}}},"traceEvents":[)", dropped);
    const auto append = [&](const Json& event) {
        text += text.back() == '[' ? "\n" : ",\n";
        text += event.dump(-1, ' ', false, Json::error_handler_t::replace);
    };
    const auto name = [&](const char* what, std::uint32_t lane, const std::string& title) {
        append(object_of(
            {{"name", what}, {"ph", "M"}, {"pid", process}, {"tid", lane}, {"args", object_of({{"name", title}})}}));
    };
    name("process_name", 0, "Heddle");
    std::map<std::uint32_t, std::vector<Lane>> tracks;
    std::uint32_t lanes_made = 0;
    for (const Record& record : records) {
        std::vector<Lane>& lanes = tracks[record.track.id];
        auto lane = std::ranges::find_if(lanes, [&](const Lane& one) { return one.free_from_ns <= record.start_ns; });
        if (lane == lanes.end()) {
            lane = lanes.insert(lanes.end(), {++lanes_made, 0});
            name("thread_name", lane->number,
                 lanes.size() == 1 ? record.track.name : fmt::format("{} ({})", record.track.name, lanes.size()));
        }
        lane->free_from_ns = record.start_ns + record.duration_ns;
        append(object_of({{"name", record.name},
                          {"cat", category_of(record.kind)},
                          {"ph", "X"},
                          {"ts", static_cast<double>(record.start_ns) / 1e3},
                          {"dur", static_cast<double>(record.duration_ns) / 1e3},
                          {"pid", process},
                          {"tid", lane->number},
                          {"args", arguments_of(record)}}));
    }
    return text + "\n]}\n";
}

}  // namespace heddle::core::trace
