#include "cuda/nvrtc/use.hpp"

#include <pthread.h>

#include <atomic>

#include "core/error.hpp"

namespace heddle::cuda {
namespace {

std::atomic<int> uses = 0;
std::atomic<bool> was_forked_in_use = false;

// To make the fork wait instead would stall every program that starts another during a long compile.
[[maybe_unused]] const int registration = pthread_atfork(nullptr, nullptr, [] { was_forked_in_use = uses != 0; });

}  // namespace

NvrtcUse::NvrtcUse() {
    require_possible();
    ++uses;
}

NvrtcUse::~NvrtcUse() {
    --uses;
}

void NvrtcUse::require_possible() {
    if (was_forked_in_use) {
        core::fail(HEDDLE_ERROR_NO_COMPILER,
                   "Cannot compile: this process was forked while another thread was compiling, which leaves NVRTC "
                   "locked. Fork when no compile is running, or start a new program.");
    }
}

}  // namespace heddle::cuda
