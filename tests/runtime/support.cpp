#include "support.hpp"

#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>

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

/// A helper that is still starting may hold a sanitizer's allocator, which a child would wait for for ever.
void let_other_threads_fall_asleep() {
#ifdef HEDDLE_SANITIZED
    const auto is_running = [](const std::filesystem::directory_entry& thread) {
        std::string status;
        std::getline(std::ifstream(thread.path() / "stat"), status);
        return status.find(") S ") == std::string::npos;
    };
    for (int tries = 0;
         tries < 2000 && std::ranges::count_if(std::filesystem::directory_iterator("/proc/self/task"), is_running) > 1;
         ++tries) {
        usleep(1000);
    }
#endif
}

}  // namespace

std::filesystem::path built_library(const std::string& name) {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../lib" / name;
}

void load_driver(const std::string& folder) {
    const auto path = built_library(folder) / "libcuda.so.1";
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
        // Asks in a child, since a process keeps the first driver that it loads.
        if (driver_symbol("cuInit") == nullptr && !succeeds_in_child(heddle::has_gpu)) {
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

const Module& kernels(const Device& device) {
    static std::map<std::string, Module> modules;
    Module& module = modules[std::string(device.id())];
    if (module.handle() == nullptr) {
        module = device.compile(kernel_source(), {.name = "kernels.cu"});
    }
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

void in_new_process_with_libraries(const std::function<void(const std::filesystem::path&)>& fill,
                                   const std::function<void(const std::filesystem::path&)>& body) {
    // The new process runs this too, and inherits the folder.
    const bool is_parent = std::getenv("HEDDLE_TEST_FOLDER") == nullptr;
    const std::string folder = ::testing::TempDir() + "heddle-libraries-" + std::to_string(getpid());
    const char* before = std::getenv("LD_LIBRARY_PATH");
    const std::string folders = before == nullptr ? "" : before;
    if (is_parent) {
        std::filesystem::create_directory(folder);
        fill(folder);
        setenv("HEDDLE_TEST_FOLDER", folder.c_str(), 1);
        setenv("LD_LIBRARY_PATH", (folder + ":" + folders).c_str(), 1);
    }
    in_new_process([&] { body(std::getenv("HEDDLE_TEST_FOLDER")); });
    setenv("LD_LIBRARY_PATH", folders.c_str(), 1);
    unsetenv("HEDDLE_TEST_FOLDER");
    std::filesystem::remove_all(folder);
}

bool succeeds_in_child(const std::function<bool()>& question) {
    let_other_threads_fall_asleep();
    const pid_t child = fork();
    if (child == 0) {
        alarm(120);
        try {
            _exit(question() ? 0 : 1);
        } catch (const std::exception&) {
            _exit(1);
        }
    }
    int status = -1;
    waitpid(child, &status, 0);
    EXPECT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) <= 1) << "the child ended with status " << status;
    return status == 0;
}

void in_forked_child(const std::function<void()>& body) {
    EXPECT_TRUE(succeeds_in_child([&] { return status_of(body) == 0; }));
}

}  // namespace heddle::testing
