// What the back ends and the compilers tell a trace. While none is on, each place costs one load.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string_view>

#include "core/device.hpp"

namespace heddle::core::trace {

/// As in heddle_trace_record.
struct Record {
    heddle_trace_kind kind = HEDDLE_TRACE_COMPILE;
    const char* name = "";
    const char* device = "";
    Track track{0, "compiles"};
    const char* candidate = "";
    std::int64_t queued_ns = 0;
    std::int64_t start_ns = 0;
    std::int64_t duration_ns = 0;
    std::uint64_t bytes = 0;
    std::uint64_t shared_bytes = 0;
    double occupancy = std::numeric_limits<double>::quiet_NaN();
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::uint32_t units = 0;
    std::uint32_t registers = 0;
    bool is_estimated = false;
};

/// False once HEDDLE_TRACE has been read, and while no trace runs.
extern std::atomic<bool> may_be_on;
bool is_really_on();

/// The first call starts the trace that HEDDLE_TRACE asks for, or fails if its file cannot be written.
inline bool is_on() {
    return may_be_on.load(std::memory_order_relaxed) && is_really_on();
}

std::int64_t now_ns();
/// A copy that is never freed.
const char* keep(std::string_view text);
void add(const Record& record) noexcept;
/// For a back end that adds its records late: `settle` adds them now. It is never dropped.
void before_reading(std::function<void()> settle);

Record compile_of(std::string_view name);
Record copy_on(const Queue& queue, const char* name, std::uint64_t bytes);
Record launch_on(const Queue& queue, const Function& function, const LaunchShape& shape);
Record built_in_on(const Queue& queue, const char* name);

/// Traces work that the host does while it lives. `describe` gives the record, and is called only if a trace is on.
class Span {
public:
    template <class Describe>
    explicit Span(const Describe& describe) {
        if (is_on()) [[unlikely]] {
            record_.emplace(describe());
            record_->queued_ns = record_->start_ns = now_ns();
        }
    }
    ~Span() {
        if (record_) [[unlikely]] {
            record_->duration_ns = now_ns() - record_->start_ns;
            add(*record_);
        }
    }
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;

private:
    std::optional<Record> record_;
};

/// Names the candidate that this thread runs while it lives. `describe` gives the name, likewise.
class Running {
public:
    template <class Describe>
    explicit Running(const Describe& describe) {
        if (is_on()) [[unlikely]] {
            outer_ = exchange(keep(describe()));
        }
    }
    ~Running() {
        if (outer_ != nullptr) [[unlikely]] {
            exchange(outer_);
        }
    }
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;

private:
    static const char* exchange(const char* candidate);

    const char* outer_ = nullptr;
};

}  // namespace heddle::core::trace
