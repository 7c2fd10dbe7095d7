#include "support.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace heddle::testing {
namespace {

/// A child's failures reach the parent through its standard error.
int status_of(const std::function<void()>& body) {
    try {
        body();
    } catch (const std::exception& error) {
        ADD_FAILURE() << error.what();
    }
    const ::testing::TestResult& result = *::testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int part = 0; part < result.total_part_count(); ++part) {
        std::cerr << result.GetTestPartResult(part);
    }
    return result.Failed() ? 1 : 0;
}

/// Asks in a child, since a process keeps the first driver that it loads.
bool machine_has_gpu() {
    const pid_t child = fork();
    if (child == 0) {
        _exit(heddle::has_gpu() ? 0 : 1);
    }
    int status = 1;
    waitpid(child, &status, 0);
    return status == 0;
}

}  // namespace

void load_driver(const std::string& folder) {
    const auto path =
        std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../lib" / folder / "libcuda.so.1";
    if (dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL) == nullptr) {
        throw std::runtime_error(dlerror());
    }
}

void* driver_symbol(const char* name) {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    return driver == nullptr ? nullptr : dlsym(driver, name);
}

Device gpu() {
    [[maybe_unused]] static const bool chosen = [] {
        if (driver_symbol("cuInit") == nullptr && !machine_has_gpu()) {
            load_driver();
        }
        return true;
    }();
    return Device::gpu();
}

std::string kernel_source() {
    return
#include "embedded/kernels.cu.inc"
        ;
}

const Module& kernels() {
    static const Module module = gpu().compile(kernel_source(), {.name = "kernels.cu"});
    return module;
}

::testing::AssertionResult fails(heddle_status status, std::initializer_list<std::string_view> words,
                                 const std::function<void()>& call) {
    try {
        call();
    } catch (const Error& error) {
        const std::string_view message = error.what();
        if (error.status() != status) {
            return ::testing::AssertionFailure() << "status " << error.status() << ": " << message;
        }
        for (const std::string_view word : words) {
            if (message.find(word) == std::string_view::npos) {
                return ::testing::AssertionFailure() << "no \"" << word << "\" in: " << message;
            }
        }
        return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "it succeeded";
}

void in_new_process(const std::function<void()>& body, const std::string& errors) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(std::exit(status_of(body)), ::testing::ExitedWithCode(0), errors);
}

void in_forked_child(const std::function<void()>& body) {
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);  // A hang fails the test.
        _exit(status_of(body));
    }
    int status = 1;
    waitpid(child, &status, 0);
    EXPECT_EQ(status, 0);
}

}  // namespace heddle::testing
