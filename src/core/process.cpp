#include "core/process.hpp"

#include <pthread.h>

namespace heddle::core {
namespace {

std::atomic<std::uint32_t> generation = 0;

// Registered at load, so that no fork can fall inside the registration.
[[maybe_unused]] const int registration =
    pthread_atfork(nullptr, nullptr, [] { generation.fetch_add(1, std::memory_order_relaxed); });

}  // namespace

std::uint32_t fork_generation() {
    return generation.load(std::memory_order_relaxed);
}

}  // namespace heddle::core
