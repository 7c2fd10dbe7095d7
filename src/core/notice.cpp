#include "core/notice.hpp"

#include <mutex>

namespace heddle::core {
namespace {

struct Listener {
    heddle_notice_callback callback = nullptr;
    void* user = nullptr;
};

std::mutex listener_mutex;
Listener listener;

Listener current_listener() {
    const std::scoped_lock lock(listener_mutex);
    return listener;
}

}  // namespace

void set_notice_callback(heddle_notice_callback callback, void* user) {
    const std::scoped_lock lock(listener_mutex);
    listener = {callback, user};
}

void notice(const std::string& message) {
    if (const Listener current = current_listener(); current.callback != nullptr) {
        current.callback(current.user, message.c_str());
    }
}

}  // namespace heddle::core
