#include "cuda/event.hpp"

namespace heddle::cuda {

Event::Event(Context& context, unsigned flags) : context_(context) {
    context_.check(context_.api().cuEventCreate(&handle_, flags), "make an event");
}

Event::~Event() {
    context_.quietly([&] { context_.api().cuEventDestroy(handle_); });
}

void Event::record(Stream& stream) {
    mark_ = Mark::end_of(stream);
    context_.check(context_.api().cuEventRecord(handle_, stream.handle()), "record an event");
}

void Event::hold_back(Stream& stream) {
    context_.check(context_.api().cuStreamWaitEvent(stream.handle(), handle_, 0), "order a queue after an event");
}

void Event::wait() {
    const Context::Scope scope(context_);
    context_.check(context_.api().cuEventSynchronize(handle_), "wait for an event");
    mark_.set_finished();
}

bool Event::is_done() {
    const Context::Scope scope(context_);
    const bool done = context_.check_done(context_.api().cuEventQuery(handle_));
    if (done) {
        mark_.set_finished();
    }
    return done;
}

double Event::milliseconds_since(core::Event& start) {
    const Context::Scope scope(context_);
    start.wait();
    wait();
    float milliseconds = 0;
    context_.check(context_.api().cuEventElapsedTime(&milliseconds, static_cast<Event&>(start).handle_, handle_),
                   "time two events");
    return milliseconds;
}

}  // namespace heddle::cuda
