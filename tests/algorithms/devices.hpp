#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <heddle/heddle.hpp>
#include <span>
#include <string>
#include <vector>

#include "cpu/simd_level.hpp"
#include "support/gpu.hpp"

namespace heddle::testing {

/// Makes a selector the process's for as long as it lives.
class UsedSelector {
public:
    explicit UsedSelector(const SelectorOptions& options) { use_selector(Selector::create(options)); }
    UsedSelector(const UsedSelector&) = delete;
    UsedSelector& operator=(const UsedSelector&) = delete;
    ~UsedSelector() { heddle_use_selector(nullptr); }
};

/// Calls `run` until each choice point that it comes to has taken each of its candidates.
inline void for_each_candidate(const std::function<void()>& run, std::size_t at_least = 3) {
    std::size_t most = 1;
    for (std::size_t index = 0; index < most; ++index) {
        SCOPED_TRACE("candidate " + std::to_string(index));
        const UsedSelector used({.select = [&](const ChoicePoint&, std::span<const Candidate> offered) {
            most = std::max(most, offered.size());
            return std::vector{index % offered.size()};
        }});
        run();
    }
    EXPECT_GE(most, at_least);
}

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

    /// Calls `run` with every candidate: on the CPU with 1, 2 and 7 threads, as far as it has them.
    void for_each_variant(const std::function<void(const Queue&)>& run, std::size_t at_least = 3) const {
        for_each_candidate(
            [&] {
                if (GetParam() == "gpu") {
                    run(Device::gpu().create_queue());
                    return;
                }
                for (const std::uint32_t threads : {1U, 2U, 7U}) {
                    run(Device::cpu().create_queue(std::min(threads, Device::cpu().info().units)));
                }
            },
            at_least);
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
