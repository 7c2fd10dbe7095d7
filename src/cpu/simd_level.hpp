#pragma once

#include <cstdint>
#include <span>

namespace heddle::cpu {

/// The instruction sets that the built-ins are compiled for. On Arm, the baseline is NEON.
enum class SimdLevel : std::uint8_t { baseline, avx2, avx512 };

/// Those that this processor runs, the widest first.
std::span<const SimdLevel> simd_levels();

const char* name_of(SimdLevel level);

}  // namespace heddle::cpu
