#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace heddle::cuda {

/// See heddle_cores_per_unit. The driver does not tell, so these are the float32 lanes of NVIDIA's programming guide.
constexpr std::uint32_t cores_per_sm(std::string_view architecture) {
    for (const std::string_view known : {"sm_60", "sm_70", "sm_72", "sm_75", "sm_80"}) {
        if (architecture == known) {
            return 64;
        }
    }
    for (const std::string_view known : {"sm_50", "sm_52", "sm_53", "sm_61", "sm_62", "sm_86", "sm_87", "sm_89",
                                         "sm_90", "sm_100", "sm_101", "sm_103", "sm_110", "sm_120", "sm_121"}) {
        if (architecture == known) {
            return 128;
        }
    }
    return 0;
}

}  // namespace heddle::cuda
