#include "cuda/nvrtc/locale.hpp"

namespace heddle::cuda {

// NVRTC's DLL has a C library of its own, whose locale is not the program's.
LocaleGuard::LocaleGuard() = default;
LocaleGuard::~LocaleGuard() = default;

}  // namespace heddle::cuda
