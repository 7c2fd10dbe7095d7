#include "cuda/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"

namespace heddle::cuda {
namespace {

namespace trace = core::trace;

/// Work that is queued this soon after the last has that one's end as its start, which saves an event.
constexpr std::int64_t burst_ns = 10'000;
constexpr std::size_t batch = 64;
/// The two clocks drift apart by some microseconds in that time.
constexpr std::int64_t anchor_life_ns = 1'000'000'000;

std::optional<std::int64_t> nanoseconds_between(Context& context, EventHandle start, EventHandle end) {
    float milliseconds = 0;
    const bool is_done = context.check_done(context.api().cuEventElapsedTime(&milliseconds, start, end));
    return is_done ? std::optional(std::llround(double{milliseconds} * 1e6)) : std::nullopt;
}

}  // namespace

EventHandle Timeline::mark() {
    Context& context = all_.context();
    if (EventHandle made = nullptr; spare_.empty()) {
        context.check(context.api().cuEventCreate(&made, event_timed), "make an event");
        spare_.push_back(made);
    }
    EventHandle event = spare_.back();
    context.check(context.api().cuEventRecord(event, stream_.handle()), "record an event");
    spare_.pop_back();
    return event;
}

EventHandle Timeline::begin(trace::Record& record) {
    record.queued_ns = record.start_ns = trace::now_ns();
    const std::scoped_lock lock(mutex_);
    return record.start_ns - queued_ns_.load(std::memory_order_relaxed) < burst_ns ? nullptr : mark();
}

void Timeline::end(const trace::Record& record, EventHandle start) noexcept {
    try {
        const std::scoped_lock lock(mutex_);
        if (std::uncaught_exceptions() != 0 && start != nullptr) {
            spare_.push_back(start);
        } else if (std::uncaught_exceptions() == 0) {
            pending_.push_back({record, start, mark()});
            if (pending_.size() % batch == 0) {
                read_finished();
            }
            queued_ns_.store(trace::now_ns(), std::memory_order_relaxed);
        }
    } catch (const std::exception&) {
        interrupt();  // The context keeps a fault for the next call.
    }
}

void Timeline::read_finished() {
    for (; !pending_.empty(); pending_.pop_front()) {
        auto& [record, start, end] = pending_.front();
        const auto duration = nanoseconds_between(all_.context(), start != nullptr ? start : last_end_, end);
        if (!duration) {
            return;
        }
        record.start_ns = std::max(last_end_ns_, start != nullptr ? std::max(record.start_ns, all_.time_of(start)) : 0);
        record.duration_ns = std::max<std::int64_t>(0, *duration);
        last_end_ns_ = record.start_ns + record.duration_ns;
        for (EventHandle used : {start, std::exchange(last_end_, end)}) {
            if (used != nullptr) {
                spare_.push_back(used);
            }
        }
        trace::add(record);
    }
}

void Timeline::settle() noexcept {
    Context& context = all_.context();
    const std::scoped_lock lock(mutex_);
    interrupt();
    if (pending_.empty()) {
        return;
    }
    context.quietly([&] {
        context.check(context.api().cuEventSynchronize(pending_.back().end), "wait for an event");
        read_finished();
    });
    // After a fault, all that is known is when each was queued.
    for (; !pending_.empty(); pending_.pop_front()) {
        trace::add(pending_.front().record);
    }
}

Timelines::Timelines(Context& context) : context_(context) {
    trace::before_reading([this] {
        std::vector<Timeline*> all;
        std::unique_lock lock(mutex_);
        for (auto& [stream, timeline] : timelines_) {
            all.push_back(&timeline);
        }
        lock.unlock();
        std::ranges::for_each(all, &Timeline::settle);
    });
}

Timeline& Timelines::of(Stream& stream) {
    const std::scoped_lock lock(mutex_);
    return timelines_.try_emplace(&stream, *this, stream).first->second;
}

std::int64_t Timelines::time_of(EventHandle event) {
    const Api& api = context_.api();
    const std::scoped_lock lock(mutex_);
    if (anchor_ == nullptr) {
        idle_stream_ = &context_.borrow_stream(context_.whole_device());
        context_.check(api.cuEventCreate(&anchor_, event_timed), "make an event");
    }
    if (anchor_ns_ == 0 || trace::now_ns() - anchor_ns_ > anchor_life_ns) {
        context_.check(api.cuEventRecord(anchor_, idle_stream_->handle()), "record an event");
        context_.check(api.cuEventSynchronize(anchor_), "wait for an event");
        anchor_ns_ = trace::now_ns();
    }
    return anchor_ns_ + nanoseconds_between(context_, anchor_, event).value_or(0);
}

}  // namespace heddle::cuda
