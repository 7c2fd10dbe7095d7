// What concerns the library as a whole.
#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <functional>
#include <heddle/cpp/error.hpp>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

namespace heddle {

/// Told the share of `stage` that is done, on the thread that made the call. To cancel the call, throw: the exception
/// reaches the caller.
using Progress = std::function<void(std::string_view stage, double done)>;

using NoticeHandler = std::function<void(std::string_view message)>;

namespace detail {

inline std::string take_text(heddle_text* text) {
    const Handle<heddle_text, heddle_text_release> owner(text);
    return heddle_text_get(owner.handle());
}

/// Shares its handler with calls in progress, so that it can be replaced while one runs.
class NoticeSlot {
public:
    void set(NoticeHandler handler) {
        auto fresh = handler ? std::make_shared<const NoticeHandler>(std::move(handler)) : nullptr;
        const std::scoped_lock lock(mutex_);
        handler_.swap(fresh);
        heddle_set_notice_callback(handler_ ? deliver : nullptr, this);
    }

private:
    static void deliver(void* user, const char* message) noexcept {
        auto& slot = *static_cast<NoticeSlot*>(user);
        std::unique_lock lock(slot.mutex_);
        const auto handler = slot.handler_;
        lock.unlock();
        try {
            if (handler) {
                (*handler)(message);
            }
        } catch (...) {  // NOLINT(bugprone-empty-catch): a notice never stops a call.
        }
    }

    std::mutex mutex_;
    std::shared_ptr<const NoticeHandler> handler_;
};

}  // namespace detail

inline std::string_view version() {
    return heddle_version();
}

inline std::uint32_t gpu_count() {
    return detail::result_of<std::uint32_t>(heddle_gpu_count);
}

inline bool has_gpu() {
    return gpu_count() > 0;
}

/// JSON: see heddle_diagnose.
inline std::string diagnose() {
    return detail::take_text(detail::result_of<heddle_text*>(heddle_diagnose));
}

/// JSON: see heddle_nvrtc_wheels.
inline std::string nvrtc_wheels(std::uint32_t cuda_version = 0) {
    return detail::take_text(detail::result_of<heddle_text*>(heddle_nvrtc_wheels, cuda_version));
}

/// `handler` may be called from any thread, and what it throws is dropped. An empty one turns notices off.
inline void set_notice_handler(NoticeHandler handler) {
    static auto* const slot = new detail::NoticeSlot;  // Never freed: a notice may come during exit.
    slot->set(std::move(handler));
}

}  // namespace heddle
