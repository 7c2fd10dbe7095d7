#pragma once

#include "core/device.hpp"
#include "cuda/context.hpp"

namespace heddle::cuda {

class Event final : public core::Event {
public:
    /// `flags` is event_timed or event_untimed. Needs a Scope, as record() and hold_back() do.
    Event(Context& context, unsigned flags);
    ~Event() override;
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    /// Marks the work that `stream` has so far, in place of any earlier mark.
    void record(Stream& stream);
    /// Work that `stream` is given from now on starts after this event.
    void hold_back(Stream& stream);
    const Mark& mark() const { return mark_; }

    core::Device& device() const override { return context_.device(); }
    void wait() override;
    bool is_done() override;
    double milliseconds_since(core::Event& start) override;

private:
    Context& context_;
    EventHandle handle_ = nullptr;
    Mark mark_;
};

}  // namespace heddle::cuda
