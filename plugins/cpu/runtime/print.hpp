#pragma once

#include <cstddef>

namespace heddle::cpu::plugin {

/// A kernel's printf. `arguments` are packed, each at a multiple of its size. As on a GPU, it gives their number.
int print(const char* format, const std::byte* arguments);

}  // namespace heddle::cpu::plugin
