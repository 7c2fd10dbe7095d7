// While a StandardFloatMode lives, its thread rounds to nearest, keeps subnormal numbers and every digit of a long
// double, and traps nothing. A program that was linked with -ffast-math flushes subnormals to zero, Windows and Mono
// round a long double to 53 bits, and new threads inherit both.
#pragma once

#include <cfenv>
#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace heddle::core {

#ifdef __x86_64__

class StandardFloatMode {
public:
    StandardFloatMode() {
        asm volatile("fnstcw %0" : "=m"(callers_x87_));
        if (must_switch()) {
            set(standard_x87, standard_sse());
        }
    }
    ~StandardFloatMode() {
        if (must_switch()) {
            set(callers_x87_, callers_sse_);
        }
    }
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
    static constexpr std::uint16_t standard_x87 = 0x37F;

    unsigned standard_sse() const { return (callers_sse_ & _MM_EXCEPT_MASK) | _MM_MASK_MASK; }

    // A switch would take as long as a small dot does.
    bool must_switch() const { return callers_x87_ != standard_x87 || callers_sse_ != standard_sse(); }

    static void set(std::uint16_t x87, unsigned sse) {
        // A flag that is left set would trap in a caller that has traps on.
        asm volatile("fnclex; fldcw %0" : : "m"(x87) : "memory");
        _mm_setcsr(sse);
    }

    std::uint16_t callers_x87_ = 0;
    unsigned callers_sse_ = _mm_getcsr();
};

#else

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
#ifdef __aarch64__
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

#endif

}  // namespace heddle::core
