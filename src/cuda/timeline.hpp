// The GPU's own times for a trace. Events mark them, and are read later in batches, so that tracing waits for nothing.
// An event costs about as much as a launch. So work that comes faster than events are allowed goes unmarked, and shares
// the time between the marks around it.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "core/trace/trace.hpp"
#include "cuda/context.hpp"

namespace heddle::cuda {

class Timelines;

/// One stream's. All but settle() need a Scope.
class Timeline {
public:
    /// Traces the work that is queued while it lives. `describe` gives the record, and is called only if a trace is on.
    class Timed {
    public:
        template <class Describe>
        Timed(Timeline& timeline, const Describe& describe) : timeline_(timeline) {
            if (core::trace::is_on()) [[unlikely]] {
                record_.emplace(describe());
                start_ = timeline.begin(*record_);
            }
        }
        ~Timed() {
            if (record_) [[unlikely]] {
                timeline_.end(*record_, start_);
            }
        }
        Timed(const Timed&) = delete;
        Timed& operator=(const Timed&) = delete;

    private:
        Timeline& timeline_;
        std::optional<core::trace::Record> record_;
        EventHandle start_ = nullptr;
    };

    Timeline(Timelines& all, Stream& stream) : all_(all), stream_(stream) {}

    /// The stream has just been seen idle, which ends its unmarked work.
    void note_idle() {
        if (is_open_.load(std::memory_order_relaxed)) [[unlikely]] {
            close();
        }
    }
    /// Waits, and adds all its records to the trace.
    void settle() noexcept;

private:
    struct Pending {
        core::trace::Record record;
        EventHandle start;  ///< Both are null for unmarked work.
        EventHandle end;
        std::int64_t idle_ns = 0;  ///< When the stream was seen idle after it, if it was.
    };

    EventHandle begin(core::trace::Record& record);
    void end(core::trace::Record& record, EventHandle start) noexcept;
    void close();
    // These need the lock.
    EventHandle mark();
    void give_back(std::initializer_list<EventHandle> events);
    bool read_marked();
    bool read_unmarked();
    void add_first(std::int64_t start_ns, std::int64_t duration_ns);

    Timelines& all_;
    Stream& stream_;
    std::atomic<bool> is_open_ = false;  ///< Whether the last pending work has no known end.
    std::mutex mutex_;
    std::deque<Pending> pending_;
    std::vector<EventHandle> spare_;
    std::size_t events_made_ = 0;
    std::int64_t paid_until_ns_ = 0;
    std::int64_t last_end_ns_ = 0;
};

/// One GPU's. It is never destroyed.
class Timelines {
public:
    explicit Timelines(Context& context);

    Timeline& of(Stream& stream);
    Context& context() const { return context_; }
    /// When an event came, by the trace's clock. Nothing if it has yet to. Needs a Scope.
    std::optional<std::int64_t> time_of(EventHandle event);

private:
    Context& context_;
    std::mutex mutex_;
    std::map<const Stream*, Timeline> timelines_;
    // An event whose time on the host's clock is known.
    Stream* idle_stream_ = nullptr;
    EventHandle anchor_ = nullptr;
    std::int64_t anchor_ns_ = 0;
};

}  // namespace heddle::cuda
