#pragma once

#include <gtest/gtest.h>
#include <heddle/heddle.h>

#include <cstdint>

namespace heddle::testing {

inline bool has_gpu() {
    std::uint32_t count = 0;
    return heddle_gpu_count(&count) == HEDDLE_OK && count > 0;
}

}  // namespace heddle::testing

/// The one reason for which a test may skip in CI.
#define HEDDLE_NEEDS_GPU()               \
    if (!::heddle::testing::has_gpu()) { \
        GTEST_SKIP() << "needs a GPU";   \
    }
