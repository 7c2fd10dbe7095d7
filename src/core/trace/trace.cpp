#include "core/trace/trace.hpp"

#include <chrono>
#include <mutex>
#include <set>
#include <string>
#include <utility>

#include "core/orphaned_lock.hpp"
#include "core/process.hpp"

namespace heddle::core::trace {
namespace {

thread_local const char* running_candidate = "";

struct Texts {
    std::mutex mutex;
    std::set<std::string, std::less<>> kept;
};

PerProcess<Texts> texts;

Record work_on(const Queue& queue, heddle_trace_kind kind, const char* name) {
    return {.kind = kind,
            .name = name,
            .device = queue.device().info().id.c_str(),
            .track = queue.track,
            .candidate = running_candidate,
            .units = queue.units()};
}

}  // namespace

std::int64_t now_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

const char* keep(std::string_view text) {
    auto& [mutex, kept] = texts.get();
    if (is_orphaned(mutex)) {
        return "";
    }
    const std::scoped_lock lock(mutex);
    const auto known = kept.find(text);
    return (known != kept.end() ? known : kept.emplace(text).first)->c_str();
}

Record compile_of(std::string_view name) {
    return {.name = keep(name)};
}

Record copy_on(const Queue& queue, const char* name, std::uint64_t bytes) {
    Record record = work_on(queue, HEDDLE_TRACE_COPY, name);
    record.bytes = bytes;
    return record;
}

Record launch_on(const Queue& queue, const Function& function, const LaunchShape& shape) {
    Record record = work_on(queue, HEDDLE_TRACE_LAUNCH, keep(function.name()));
    record.grid = shape.grid;
    record.block = shape.block;
    record.shared_bytes = function.limits().static_shared_bytes + shape.shared_bytes;
    record.registers = function.limits().registers;
    return record;
}

Record built_in_on(const Queue& queue, const char* name) {
    return work_on(queue, HEDDLE_TRACE_BUILT_IN, name);
}

const char* Running::exchange(const char* candidate) {
    return std::exchange(running_candidate, candidate);
}

}  // namespace heddle::core::trace
