#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <heddle/heddle.hpp>
#include <string>
#include <vector>

#include "support/gpu.hpp"

namespace heddle::testing {

/// A test of kernels that must give the same on the CPU and on a GPU.
class Kernels : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() == "gpu") {
            HEDDLE_NEEDS_GPU();
        }
    }

    static Module compile(const std::string& source, const CompileOptions& options = {}) {
        return Device::open(GetParam()).compile(source, options);
    }

    /// Launches the source's kernel `k` on `count` zeros, and gives what it leaves there.
    template <class T>
    static std::vector<T> output_of(const std::string& source, const Grid& grid, std::size_t count) {
        std::vector<T> output(count);
        compile(source).kernel("k").launch(grid, output);
        return output;
    }
};

#define HEDDLE_ON_CPU_AND_GPU(Suite) \
    INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("cpu", "gpu"), [](const auto& test) { return test.param; })

}  // namespace heddle::testing
