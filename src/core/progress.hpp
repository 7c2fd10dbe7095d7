#pragma once

#include <heddle/heddle.h>

#include <chrono>
#include <thread>

#include "core/error.hpp"

namespace heddle::core {

/// Reports a long call's progress, and cancels it by throwing. Only the thread that made the call may use it.
class Progress {
public:
    Progress(heddle_progress_callback callback, void* user) : callback_(callback), user_(user) {}

    /// Always reaches the callback.
    void begin(const char* stage) {
        stage_ = stage;
        done_ = 0;
        tell(0);
    }

    /// Cheap enough for an inner loop: the callback hears at most 20 reports a second.
    void report(double done) {
        done_ = done;
        if (callback_ != nullptr && Clock::now() - told_at_ >= std::chrono::milliseconds(50)) {
            tell(done);
        }
    }

    /// Gives the caller a chance to cancel, where it is not known how far the stage has come.
    /// It does nothing on another thread, so any may call it.
    void repeat() {
        if (callback_ != nullptr && std::this_thread::get_id() == caller_) {
            report(done_);
        }
    }

    /// Always reaches the callback.
    void finish() { tell(1); }

private:
    using Clock = std::chrono::steady_clock;

    void tell(double done) {
        if (callback_ == nullptr) {
            return;
        }
        if (callback_(user_, stage_, done) != 0) {
            fail(HEDDLE_ERROR_CANCELLED, "The call was cancelled while {}.", stage_);
        }
        told_at_ = Clock::now();
    }

    heddle_progress_callback callback_;
    void* user_;
    const char* stage_ = "starting";
    std::thread::id caller_ = std::this_thread::get_id();
    double done_ = 0;
    Clock::time_point told_at_;
};

}  // namespace heddle::core
