#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <heddle/cpp/error.hpp>

namespace heddle {

class Device;

/// A mark in a queue's work.
class Event : public detail::Handle<heddle_event, heddle_event_release> {
public:
    using Handle::Handle;

    void wait() const { check(heddle_event_wait(handle())); }
    bool is_done() const { return detail::result_of<std::int32_t>(heddle_event_is_done, handle()) != 0; }
    /// Waits for both events.
    double milliseconds_since(const Event& start) const {
        return detail::result_of<double>(heddle_event_elapsed_ms, start.handle(), handle());
    }
};

/// Runs work in order. A Device converts to its default queue. To a built-in, an empty Queue means `auto`.
class Queue : public detail::Handle<heddle_queue, heddle_queue_release> {
public:
    using Handle::Handle;

    Device device() const;  // In device.hpp.
    std::uint32_t units() const { return detail::result_of<std::uint32_t>(heddle_queue_get_units, handle()); }

    /// For other CUDA code, whose work then runs on this queue's SMs and in its order.
    heddle_cuda_handles cuda_handles() const {
        return detail::result_of<heddle_cuda_handles>(heddle_queue_get_cuda_handles, handle());
    }

    /// Returns when all that was queued is done, and throws for a fault in it.
    void wait() const { check(heddle_queue_wait(handle())); }
    Event record() const { return Event(detail::result_of<heddle_event*>(heddle_queue_record, handle())); }
    /// Work queued from now on starts after `event`.
    void after(const Event& event) const { check(heddle_queue_after(handle(), event.handle())); }
};

}  // namespace heddle
