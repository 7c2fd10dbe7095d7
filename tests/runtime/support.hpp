#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <heddle/heddle.hpp>
#include <initializer_list>
#include <string>
#include <string_view>

namespace heddle::testing {

/// A file in this build's lib/.
std::filesystem::path built_library(const std::string& name);

/// Makes lib/FOLDER/libcuda.so.1 this process's driver. Call it before the first use of a GPU.
void load_driver(const std::string& folder = "stand-in-driver");

/// The machine's GPU, or the stand-in's where there is none.
Device gpu();

/// A test that runs on the CPU and on gpu().
class OnEachDevice : public ::testing::TestWithParam<std::string> {
protected:
    Device device = GetParam() == "cpu" ? Device::cpu() : gpu();
};

#define HEDDLE_ON_EACH_DEVICE(Suite) \
    INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("cpu", "gpu"), [](const auto& test) { return test.param; })

/// kernels.cu, for the CPU or for gpu().
const Module& kernels(const Device& device = gpu());
std::string kernel_source();

/// A function of whichever driver is loaded.
void* driver_symbol(const char* name);

/// Whether `call` throws `status`, with a message that holds each of `words`.
::testing::AssertionResult fails(heddle_status status, std::initializer_list<std::string_view> words,
                                 const std::function<void()>& call);

inline ::testing::AssertionResult is_refused(std::initializer_list<std::string_view> words,
                                             const std::function<void()>& call) {
    return fails(HEDDLE_ERROR_ARGUMENT, words, call);
}

/// Runs `body` in a new copy of this program, which must exit with status 0 and a standard error that matches
/// `errors`. That copy runs the test from its start, so the test must use no GPU outside `body`.
void in_new_process(const std::function<void()>& body, const std::string& errors = "^$");

/// The same, where the loader looks first in a new folder that `fill` has filled.
void in_new_process_with_libraries(const std::function<void(const std::filesystem::path&)>& fill,
                                   const std::function<void(const std::filesystem::path&)>& body);

/// What `question` gives in a forked child. An exception there is false, and a crash or a hang fails the test.
bool succeeds_in_child(const std::function<bool()>& question);

/// Runs `body` in a forked child.
void in_forked_child(const std::function<void()>& body);

}  // namespace heddle::testing
