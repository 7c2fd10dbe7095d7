#pragma once

#include <mutex>

#include "core/os/threads.hpp"

namespace heddle::core {

/// Whether its holder was killed as the process began to exit, so that a wait for it would never end.
inline bool is_orphaned(std::mutex& mutex) {
    return is_last_thread_at_exit() && !std::unique_lock(mutex, std::try_to_lock);
}

}  // namespace heddle::core
