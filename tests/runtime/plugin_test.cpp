// The plug-in that compiles for the CPU, as a guest in another's process.
#include <dlfcn.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <latch>
#include <random>
#include <thread>
#include <vector>

#include "elf_file.hpp"
#include "support.hpp"

namespace heddle::testing {
namespace {

namespace fs = std::filesystem;
using Ints = std::vector<int>;

constexpr const char* plugin_name = "libheddle-cpu.so";

/// A source that no cache holds, with a barrier so that its threads wait for one another.
std::string fresh_source() {
    static std::atomic<int> count = 0;
    return "// " + std::to_string(std::random_device()()) + " " + std::to_string(++count) + R"(
        template <int step> __global__ void rotate(int* cells) {
            __shared__ int tile[64];
            tile[threadIdx.x] = cells[blockIdx.x * 64 + threadIdx.x];
            __syncthreads();
            cells[blockIdx.x * 64 + threadIdx.x] = tile[(threadIdx.x + step) % 64];
        })";
}

void expect_to_rotate(const Module& module, int step = 1) {
    constexpr int blocks = 50;
    Ints cells;
    Ints expected;
    for (int cell = 0; cell < blocks * 64; ++cell) {
        cells.push_back(cell);
        expected.push_back((cell / 64 * 64) + ((cell + step) % 64));
    }
    module.kernel("rotate<" + std::to_string(step) + ">").launch(Grid(blocks, 64), cells);
    EXPECT_TRUE(cells == expected) << "step " << step;
}

Module compile(const std::string& source = fresh_source()) {
    return Device::cpu().compile(source, {.instances = {"rotate<1>"}});
}

bool is_loaded(const fs::path& library) {
    return dlopen(library.c_str(), RTLD_NOW | RTLD_NOLOAD) != nullptr;
}

void expect_builtins_to_work() {
    const std::vector<float> x{1, 2, 3};
    EXPECT_EQ(dot(x, x, Device::cpu()), 14);
}

TEST(Plugin, ExportsOneNameAndNeedsOnlyTheRuntimes) {
    const ElfFile plugin(built_library(plugin_name));
    EXPECT_EQ(plugin.exports(), std::set<std::string>{"heddle_cpu_plugin"});
    EXPECT_THAT(plugin.needed_libraries(),
                ::testing::AllOf(::testing::Contains("libc.so.6"),
                                 ::testing::Each(::testing::ContainsRegex(
                                     R"(^(lib(c|m|mvec|dl|rt|pthread|stdc\+\+|gcc_s)\.so|ld-linux))"))));
    // Even a weak one would bind to another Clang in the process.
    EXPECT_THAT(plugin.imports(), ::testing::Each(::testing::Not(::testing::ContainsRegex("llvm|LLVM|clang"))));
}

TEST(Plugin, IsLoadedByTheFirstCompileAndNotByTheBuiltins) {
    in_new_process([] {
        expect_builtins_to_work();
        EXPECT_FALSE(is_loaded(built_library(plugin_name)));
        compile();
        EXPECT_TRUE(is_loaded(built_library(plugin_name)));
    });
}

TEST(Plugin, ThatIsAbsentOrBrokenIsExplainedAndMayBeInstalledLater) {
    in_new_process_with_libraries(
        [](const fs::path& folder) { fs::copy_file(built_library("libheddle.so.1"), folder / "libheddle.so.1"); },
        [](const fs::path& folder) {
            const auto refuses = [](std::initializer_list<std::string_view> words) {
                expect_builtins_to_work();
                return fails(HEDDLE_ERROR_NO_COMPILER, words, [] { compile(); });
            };
            const fs::path plugin = fs::canonical(folder) / plugin_name;
            EXPECT_TRUE(refuses({plugin.c_str(), "is absent", "./dev build", "libclang-19-dev", "built-ins"}));
            std::ofstream(plugin) << "not a library";
            EXPECT_TRUE(refuses({plugin.c_str(), "Install Heddle again"}));
            fs::remove(plugin);
            fs::create_symlink(built_library("partial-driver/libcuda.so.1"), plugin);
            EXPECT_TRUE(refuses({"heddle_cpu_plugin", "Install Heddle again"}));
            fs::remove(plugin);
            fs::create_symlink(built_library(plugin_name), plugin);
            const Module module = compile();
            // An upgrade takes the file from under a running program.
            fs::remove(plugin);
            expect_to_rotate(module, 2);
        });
}

TEST(Plugin, LivesBesideAnotherClangWhicheverComesFirst) {
    // Its names are the plug-in's own, and both register the same options.
    static constexpr const char* other_clang = "libclang-cpp.so.19.1";
    if (!succeeds_in_child([] { return dlopen(other_clang, RTLD_LAZY) != nullptr; })) {
        GTEST_SKIP() << "needs " << other_clang;
    }
    for (const bool plugin_first : {false, true}) {
        in_new_process([&] {
            if (plugin_first) {
                expect_to_rotate(compile());
            }
            void* other = dlopen(other_clang, RTLD_NOW | RTLD_GLOBAL);
            ASSERT_NE(other, nullptr);
            expect_to_rotate(compile());
            // The plug-in has registered its target, but not with the other LLVM.
            EXPECT_EQ(reinterpret_cast<void* (*)()>(dlsym(other, "LLVMGetFirstTarget"))(), nullptr);
        });
    }
}

TEST(Plugin, InstallsNoSignalHandlerAndPrintsNothing) {
    in_new_process([] {
        const auto handlers = [] {
            std::vector<void*> all;
            for (int signal = 1; signal < NSIG; ++signal) {
                struct sigaction action{};
                sigaction(signal, nullptr, &action);
                all.push_back(reinterpret_cast<void*>(action.sa_handler));
            }
            stack_t stack{};
            sigaltstack(nullptr, &stack);
            all.push_back(stack.ss_sp);
            all.push_back(reinterpret_cast<void*>(std::get_new_handler()));
            return all;
        };
        const auto before = handlers();
        ::testing::internal::CaptureStdout();
        const Device cpu = Device::cpu();
        expect_to_rotate(compile());
        EXPECT_NE(compile(fresh_source() + "\n#warning careful\n#pragma message(\"hello\")").log(), "");
        for (const char* wrong : {"oops", "#include <absent.h>", R"(__global__ void k() { asm("exit;"); })"}) {
            EXPECT_TRUE(fails(HEDDLE_ERROR_COMPILE, {}, [&] { cpu.compile(wrong); })) << wrong;
        }
        EXPECT_TRUE(is_refused({"--bogus"}, [&] { cpu.compile("", {.flags = {"--bogus"}}); }));
        // LLVM reports a request that it cannot meet on the standard error, unless it is told otherwise.
        Ints cells{3, 0, 0, 0};
        cpu.compile(fresh_source() + R"(
            __global__ void k(int* cells) {
                #pragma clang loop vectorize(enable) unroll(full)
                for (int i = 0; cells[i] != 0; ++i) cells[i + 1] = cells[i] - 1;
            })")
            .kernel("k")
            .launch(Grid(1, 1), cells);
        EXPECT_EQ(cells, (Ints{3, 2, 1, 0}));
        EXPECT_TRUE(fails(HEDDLE_ERROR_FAULT, {}, [&] { kernels(cpu).kernel("insist").launch(Grid(1, 1), -1); }));
        EXPECT_EQ(::testing::internal::GetCapturedStdout(), "");
        EXPECT_EQ(handlers(), before);
    });
}

TEST(Plugin, IsOpenedAndUsedByManyThreadsAtOnce) {
    in_new_process([] {
        constexpr int count = 4;
        const auto at_once = [](const std::function<void(int)>& body) {
            std::latch start(count);
            std::vector<std::jthread> threads;
            threads.reserve(count);
            for (int thread = 0; thread < count; ++thread) {
                threads.emplace_back([&, thread] {
                    start.arrive_and_wait();
                    body(thread);
                });
            }
        };
        at_once([](int) { expect_to_rotate(compile()); });
        // They race for first launches, for late instances and for entries of the cache.
        const Module shared = compile();
        at_once([&](int thread) {
            expect_to_rotate(shared);
            expect_to_rotate(shared, 2 + (thread / 2));
        });
    });
}

TEST(Plugin, WorksInAChildThatIsForkedBeforeOrAfterItsUse) {
    in_new_process([] {
        in_forked_child([] { expect_to_rotate(compile()); });
        const Module launched = compile();
        const Module never_launched = compile();
        expect_to_rotate(launched);
        in_forked_child([&] {
            expect_to_rotate(launched);
            expect_to_rotate(never_launched);
            expect_to_rotate(compile());
        });
        expect_to_rotate(never_launched);
    });
}

// A sanitizer's allocator may itself be locked at the fork.
#ifndef HEDDLE_SANITIZED
TEST(Plugin, InAChildForkedDuringACompileRunsWhatIsReadyAndRefusesTheRest) {
    in_new_process([] {
        const std::string cached = fresh_source();
        const Module ready = compile(cached);
        expect_to_rotate(ready);
        const std::jthread compiling([](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                expect_to_rotate(compile());
            }
        });
        // A fork may fall between two compiles, or in a load. Then the child does not succeed, but it must not hang.
        const auto has_only_the_cache = [&] {
            expect_builtins_to_work();
            expect_to_rotate(ready);
            expect_to_rotate(compile(cached));
            return fails(HEDDLE_ERROR_NO_COMPILER, {"forked while", "new program"}, [] { compile(); }) &&
                   !::testing::Test::HasFailure();
        };
        int refused = 0;
        for (int attempt = 0; attempt < 200 && refused < 10; ++attempt) {
            refused += succeeds_in_child(has_only_the_cache) ? 1 : 0;
        }
        EXPECT_EQ(refused, 10);
    });
}
#endif

}  // namespace
}  // namespace heddle::testing
