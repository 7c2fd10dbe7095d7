#include "cuda/timeline.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"
#include "core/orphaned_lock.hpp"

namespace heddle::cuda {
namespace {

namespace trace = core::trace;

// A stream may have one piece of work marked in each such span, and save up for some more.
constexpr std::int64_t ns_per_marking = 250'000;
constexpr std::int64_t most_saved = 24;
constexpr std::size_t batch = 128;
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
        // With room for all, giving one back cannot fail.
        spare_.reserve(std::bit_ceil(events_made_ + 1));
        context.check(context.api().cuEventCreate(&made, event_timed), "make an event");
        ++events_made_;
        spare_.push_back(made);
    }
    EventHandle event = spare_.back();
    context.check(context.api().cuEventRecord(event, stream_.handle()), "record an event");
    spare_.pop_back();
    return event;
}

EventHandle Timeline::begin(trace::Record& record) {
    const std::int64_t now = record.queued_ns = record.start_ns = trace::now_ns();
    const std::scoped_lock lock(mutex_);
    if (paid_until_ns_ > now) {
        return nullptr;
    }
    paid_until_ns_ = std::max(paid_until_ns_, now - (most_saved * ns_per_marking)) + ns_per_marking;
    return mark();
}

void Timeline::give_back(std::initializer_list<EventHandle> events) {
    std::ranges::remove_copy(events, std::back_inserter(spare_), nullptr);
}

void Timeline::end(trace::Record& record, EventHandle start) noexcept {
    const std::scoped_lock lock(mutex_);
    if (std::uncaught_exceptions() != 0) {
        give_back({start});
        return;
    }
    // The context keeps a fault for the next call.
    EventHandle end = nullptr;
    try {
        end = start != nullptr ? mark() : nullptr;
        pending_.push_back({record, start, end});
    } catch (const std::exception&) {
        give_back({start, end});
        record.is_estimated = true;
        trace::add(record);
        return;
    }
    is_open_.store(start == nullptr, std::memory_order_relaxed);
    if (pending_.size() % batch == 0) {
        all_.context().quietly([&] {
            while (read_marked() || read_unmarked()) {
            }
        });
    }
}

void Timeline::close() {
    const std::scoped_lock lock(mutex_);
    if (is_open_.exchange(false) && !pending_.empty()) {
        pending_.back().idle_ns = trace::now_ns();
    }
}

void Timeline::add_first(std::int64_t start_ns, std::int64_t duration_ns) {
    auto& [record, start, end, idle_ns] = pending_.front();
    record.start_ns = start_ns;
    record.duration_ns = std::max<std::int64_t>(0, duration_ns);
    last_end_ns_ = record.start_ns + record.duration_ns;
    trace::add(record);
    give_back({start, end});
    pending_.pop_front();
}

bool Timeline::read_marked() {
    if (pending_.empty() || pending_.front().start == nullptr) {
        return false;
    }
    const Pending& first = pending_.front();
    const auto duration = nanoseconds_between(all_.context(), first.start, first.end);
    if (duration) {
        add_first(std::max({last_end_ns_, first.record.queued_ns, all_.time_of(first.start).value_or(0)}), *duration);
    }
    return duration.has_value();
}

bool Timeline::read_unmarked() {
    const auto last =
        std::ranges::find_if(pending_, [](const Pending& one) { return one.start != nullptr || one.idle_ns != 0; });
    if (last == pending_.end() || pending_.front().start != nullptr) {
        return false;
    }
    const bool ends_at_a_mark = last->start != nullptr;
    const std::optional<std::int64_t> end_ns = ends_at_a_mark ? all_.time_of(last->start) : last->idle_ns;
    for (auto left = last - pending_.begin() + (ends_at_a_mark ? 0 : 1); end_ns && left > 0; --left) {
        const std::int64_t start_ns = std::max(last_end_ns_, pending_.front().record.queued_ns);
        pending_.front().record.is_estimated = true;
        add_first(start_ns, (*end_ns - start_ns) / left);
    }
    return end_ns.has_value();
}

void Timeline::settle() noexcept {
    Context& context = all_.context();
    if (core::is_orphaned(mutex_)) {
        return;
    }
    const std::scoped_lock lock(mutex_);
    if (pending_.empty()) {
        return;
    }
    const auto read_all = [&] {
        // A wrapped stream may be gone, but its queue has waited for it.
        if (!Mark::end_of(stream_).is_known_finished()) {
            context.wait(stream_);
        }
        if (!pending_.empty() && pending_.back().end != nullptr) {
            context.check(context.api().cuEventSynchronize(pending_.back().end), "wait for an event");
        }
        if (is_open_.exchange(false) && !pending_.empty()) {
            pending_.back().idle_ns = trace::now_ns();
        }
        while (read_marked() || read_unmarked()) {
        }
    };
    if (!core::is_last_thread_at_exit()) {
        context.quietly(read_all);
    }
    // After a fault, or with the driver gone, all that is known is when each was queued.
    for (; !pending_.empty(); pending_.pop_front()) {
        pending_.front().record.is_estimated = true;
        trace::add(pending_.front().record);
        give_back({pending_.front().start, pending_.front().end});
    }
}

Timelines::Timelines(Context& context) : context_(context) {
    trace::before_reading([this] {
        if (core::is_orphaned(mutex_)) {
            return;
        }
        std::vector<Timeline*> all;
        std::unique_lock lock(mutex_);
        all.reserve(timelines_.size());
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

std::optional<std::int64_t> Timelines::time_of(EventHandle event) {
    const Api& api = context_.api();
    const std::scoped_lock lock(mutex_);
    if (idle_stream_ == nullptr) {
        idle_stream_ = &context_.borrow_stream(context_.whole_device());
    }
    if (anchor_ == nullptr) {
        context_.check(api.cuEventCreate(&anchor_, event_timed), "make an event");
    }
    if (anchor_ns_ == 0 || trace::now_ns() - anchor_ns_ > anchor_life_ns) {
        context_.check(api.cuEventRecord(anchor_, idle_stream_->handle()), "record an event");
        context_.check(api.cuEventSynchronize(anchor_), "wait for an event");
        anchor_ns_ = trace::now_ns();
    }
    const auto since = nanoseconds_between(context_, anchor_, event);
    return since ? std::optional(anchor_ns_ + *since) : std::nullopt;
}

}  // namespace heddle::cuda
