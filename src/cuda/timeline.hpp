// The GPU's own times for a trace. Events mark them, and are read later in batches, so that tracing waits for nothing.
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

/// One stream's. All but interrupt() need a Scope.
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

    /// The next work need not start when the last has ended.
    void interrupt() { queued_ns_.store(0, std::memory_order_relaxed); }
    /// Waits, and adds all its records to the trace.
    void settle() noexcept;

private:
    struct Pending {
        core::trace::Record record;
        EventHandle start;  ///< Null where the end of the one before stands for it.
        EventHandle end;
    };

    EventHandle begin(core::trace::Record& record);
    void end(const core::trace::Record& record, EventHandle start) noexcept;
    // These need the lock.
    EventHandle mark();
    void read_finished();

    Timelines& all_;
    Stream& stream_;
    std::atomic<std::int64_t> queued_ns_ = 0;
    std::mutex mutex_;
    std::deque<Pending> pending_;
    std::vector<EventHandle> spare_;
    EventHandle last_end_ = nullptr;
    std::int64_t last_end_ns_ = 0;
};

/// One GPU's. It is never destroyed.
class Timelines {
public:
    explicit Timelines(Context& context);

    Timeline& of(Stream& stream);
    Context& context() const { return context_; }
    /// When an event that is done came, by the trace's clock. Needs a Scope.
    std::int64_t time_of(EventHandle event);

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
