#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <functional>
#include <heddle/heddle.hpp>
#include <string>
#include <vector>

#include "cpu/simd_level.hpp"
#include "support/gpu.hpp"

namespace heddle::testing {

/// A test that runs once on the CPU and once on the GPU.
class OnEachDevice : public ::testing::TestWithParam<std::string> {
protected:
    void SetUp() override {
        if (GetParam() == "gpu") {
            HEDDLE_NEEDS_GPU();
        }
        queue_ = Device::open(GetParam()).queue();
    }

    const Queue& queue() const { return queue_; }

    /// Calls `run` with every SIMD level on 1 to 7 threads, and five times on a GPU.
    void for_each_variant(const std::function<void(const Queue&)>& run) const {
        if (GetParam() == "gpu") {
            for (int repeat = 0; repeat < 5; ++repeat) {
                run(Device::gpu().create_queue());
            }
            return;
        }
        for (std::size_t level = 0; level < cpu::simd_levels().size(); ++level) {
            use_selector(Selector::create({.select = [level](const auto&, auto) { return std::vector{level}; }}));
            for (std::uint32_t threads = 1; threads <= 7; ++threads) {
                run(Device::cpu().create_queue(std::min(threads, Device::cpu().info().units)));
            }
        }
        use_selector({});
    }

private:
    Queue queue_;
};

#define HEDDLE_ON_EACH_DEVICE(Suite) \
    INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("cpu", "gpu"), [](const auto& test) { return test.param; })

inline std::uint64_t bits_of(double value) {
    return std::bit_cast<std::uint64_t>(value);
}

inline void expect_refusal(const std::function<void()>& call, const std::string& words,
                           heddle_status status = HEDDLE_ERROR_ARGUMENT) {
    try {
        call();
        ADD_FAILURE() << "No error, where one with \"" << words << "\" was expected.";
    } catch (const Error& error) {
        EXPECT_EQ(error.status(), status);
        EXPECT_THAT(error.what(), ::testing::HasSubstr(words));
    }
}

}  // namespace heddle::testing
