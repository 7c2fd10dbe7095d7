// Entry points of the trace.
#include "abi/boundary.hpp"
#include "core/trace/session.hpp"

using namespace heddle;
using namespace heddle::abi;

struct heddle_trace {
    core::trace::Session session;
};

heddle_status heddle_trace_start(heddle_trace** trace) {
    return guarded([&] {
        heddle_trace*& result = required(trace, "heddle_trace_start: trace");
        result = new heddle_trace;
    });
}

heddle_status heddle_trace_stop(heddle_trace* trace) {
    return guarded([&] { required(trace, "heddle_trace_stop: trace").session.records(); });
}

heddle_status heddle_trace_get_info(heddle_trace* trace, heddle_trace_info* info) {
    return guarded([&] {
        core::trace::Session& session = required(trace, "heddle_trace_get_info: trace").session;
        write_sized(info, {.record_count = session.records().size(), .dropped = session.dropped()},
                    "heddle_trace_get_info: info");
    });
}

heddle_status heddle_trace_get_record(heddle_trace* trace, uint64_t index, heddle_trace_record* record) {
    return guarded([&] {
        const core::trace::Record& known =
            item_at(required(trace, "heddle_trace_get_record: trace").session.records(), index, "The trace", "records");
        write_sized(record,
                    {.name = known.name,
                     .device = known.device,
                     .track = known.track.name,
                     .candidate = known.candidate,
                     .start_us = static_cast<double>(known.start_ns) / 1e3,
                     .duration_us = static_cast<double>(known.duration_ns) / 1e3,
                     .bytes = known.bytes,
                     .shared_bytes = known.shared_bytes,
                     .occupancy = known.occupancy,
                     .kind = known.kind,
                     .grid = {known.grid[0], known.grid[1], known.grid[2]},
                     .block = {known.block[0], known.block[1], known.block[2]},
                     .units = known.units,
                     .registers = known.registers,
                     .is_estimated = known.is_estimated ? 1 : 0},
                    "heddle_trace_get_record: record");
    });
}

heddle_status heddle_trace_write(heddle_trace* trace, const char* path) {
    return guarded([&] {
        required(trace, "heddle_trace_write: trace").session.write(&required(path, "heddle_trace_write: path"));
    });
}

void heddle_trace_release(heddle_trace* trace) {
    delete trace;
}
