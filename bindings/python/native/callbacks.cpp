#include "callbacks.hpp"

#include <algorithm>
#include <string>

#include "from_python.hpp"
#include "to_python.hpp"

namespace heddle::python {
namespace {

nb::object function_in(void* user, const char* name) {
    return nb::handle(static_cast<PyObject*>(user))[name];
}

/// The function gives None, or why it failed.
const char* run_with(void* user, std::uint64_t number) {
    thread_local std::string why;
    bool has_failed = false;
    const bool has_returned = call_back([&] {
        const nb::object answer = function_in(user, "run")(number);
        has_failed = !answer.is_none();
        why = has_failed ? nb::bytes(answer.attr("encode")("utf-8", "replace")).c_str() : "";
    });
    if (!has_returned) {
        return "It was interrupted.";
    }
    return has_failed ? why.c_str() : nullptr;
}

}  // namespace

void set_callback(heddle_notice_callback& notice) {
    notice = [](void* user, const char* message) { call_back([&] { function_in(user, "notice")(text_of(message)); }); };
}

void set_callback(heddle_progress_callback& progress) {
    progress = [](void* user, const char* stage, double done) {
        return call_back([&] { function_in(user, "progress")(text_of(stage), done); }) ? 0 : 1;
    };
}

void set_callback(heddle_feed_callback& feed) {
    feed = [](void* user, heddle_feed* handle) {
        return call_back([&] { function_in(user, "feed")(borrowed(handle)); }) ? 0 : 1;
    };
}

void set_callback(heddle_select_callback& select) {
    select = [](void* user, const heddle_choice_point* point, const heddle_candidate* const* candidates,
                std::uint64_t count, std::uint64_t* permitted, std::uint64_t* permitted_count) {
        const auto ask = [&] {
            DictWriter offer;
            offer.list("candidates", candidates, count);
            Reader reader;
            const std::uint64_t* indices = nullptr;
            std::uint64_t given = 0;
            reader.read_list(function_in(user, "select")(to_python(point), offer.dict["candidates"]),
                             "An index that select gives", indices, given);
            if (given > count) {
                refuse("select gave more indices than there are candidates.");
            }
            std::copy_n(indices, given, permitted);
            *permitted_count = given;
        };
        return call_back(ask) ? 0 : 1;
    };
}

void set_callback(heddle_report_callback& report) {
    report = [](void* user, const heddle_choice* choice) {
        return call_back([&] { function_in(user, "report")(borrowed(choice)); }) ? 0 : 1;
    };
}

void set_callback(heddle_run_callback& run) {
    run = run_with;
}

void set_callback(heddle_frame_callback& run) {
    // The queue is the one that the workload was given.
    run = [](void* user, heddle_queue*, std::uint64_t frame) { return run_with(user, frame); };
}

void release_user(void* user) {
    call_back([&] { Py_DecRef(static_cast<PyObject*>(user)); });
}

}  // namespace heddle::python
