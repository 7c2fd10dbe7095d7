#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace heddle::core {

/// While it lives, this thread rounds to nearest, keeps subnormal numbers and traps nothing. A program that was linked
/// with -ffast-math flushes subnormals to zero, and new threads inherit that.
class StandardFloatMode {
public:
    StandardFloatMode() {
        if (must_switch_) {
            std::fegetenv(&callers_);
            std::fesetenv(FE_DFL_ENV);
        }
    }
    ~StandardFloatMode() {
        if (must_switch_) {
            std::fesetenv(&callers_);
        }
    }
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
#ifdef __x86_64__
    // A switch would take as long as a small dot does.
    bool must_switch_ = (_mm_getcsr() | _MM_EXCEPT_MASK) != (_MM_MASK_MASK | _MM_EXCEPT_MASK);
#elif defined(__aarch64__)
    static std::uint64_t control_register() {
        std::uint64_t fpcr = 0;
        asm volatile("mrs %0, fpcr" : "=r"(fpcr));
        return fpcr;
    }

    bool must_switch_ = control_register() != 0;
#else
    bool must_switch_ = true;
#endif
    std::fenv_t callers_{};
};

}  // namespace heddle::core
