#pragma once

namespace heddle::cuda {

/// Held during a call of NVRTC's compiler, which reads and writes numbers through the C library. This thread sees the
/// C locale meanwhile, and the process gets its own back: NVRTC 12.0 leaves LC_NUMERIC at "C" after some errors.
class LocaleGuard {
public:
    LocaleGuard();
    LocaleGuard(const LocaleGuard&) = delete;
    LocaleGuard& operator=(const LocaleGuard&) = delete;
    ~LocaleGuard();  // NOLINT(performance-trivially-destructible): not on Linux.

private:
    void* callers_ = nullptr;
};

}  // namespace heddle::cuda
