#include "core/cache.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <heddle/cpp/device.hpp>
#include <thread>

#include "compiler/sandbox.hpp"
#include "core/files.hpp"
#include "cuda/compiler.hpp"

namespace heddle::testing {
namespace {

class Cache : public Sandbox {
protected:
    std::vector<fs::path> entries() const { return core::entries_named(root / "cache", ""); }

    static pid_t start_child(const std::function<bool()>& body) {
        const pid_t child = fork();
        if (child == 0) {
            try {
                _exit(body() ? 0 : 1);
            } catch (...) {
                _exit(2);
            }
        }
        return child;
    }

    static int status_of(pid_t child) {
        int status = -1;
        return child > 0 && waitpid(child, &status, 0) == child ? status : -1;
    }

    static bool compiles() { return signatures(compile(plain_kernel)) == Strings{"k(float* y)"}; }
};

TEST_F(Cache, ServesSixteenProcessesThatStartWithNone) {
    fs::remove_all(root / "cache");
    std::vector<pid_t> children(16);
    for (pid_t& child : children) {
        child = start_child([&] { return compiles() && notices.empty(); });
    }
    for (const pid_t child : children) {
        EXPECT_EQ(status_of(child), 0);
    }
    EXPECT_TRUE(compile(plain_kernel).from_cache());
    EXPECT_EQ(entries().size(), 2U) << "the code, and the facts of NVRTC";
}

// A sanitizer's allocator may itself be locked at the fork.
#ifndef HEDDLE_SANITIZED
TEST_F(Cache, IsAllThatAChildHasIfItWasForkedDuringACompile) {
    ASSERT_TRUE(compiles());
    const std::jthread compiling([](const std::stop_token& stop) {
        for (int round = 0; !stop.stop_requested(); ++round) {
            compile("__global__ void busy" + std::to_string(round) + "() {}");
        }
    });
    bool was_refused = false;
    // A fork may fall between two compiles, and then the child can compile.
    for (int attempt = 0; attempt < 100 && !was_refused; ++attempt) {
        const pid_t child = start_child([&] {
            alarm(120);  // A hang fails the test.
            const auto miss = [&] { compile("__global__ void fresh" + std::to_string(attempt) + "() {}"); };
            return compiles() && fails(miss, HEDDLE_ERROR_NO_COMPILER, {"forked while", "new program"});
        });
        const int status = status_of(child);
        ASSERT_TRUE(WIFEXITED(status) && WEXITSTATUS(status) <= 1) << status;
        was_refused = status == 0;
    }
    EXPECT_TRUE(was_refused);
}
#endif

TEST_F(Cache, GivesBackTheSameCode) {
    const core::Source source{.name = "k.cu", .text = plain_kernel};
    const core::CompiledCode fresh = cuda::compiler_for("sm_90", 0)->compile(source);
    const core::CompiledCode cached = cuda::compiler_for("sm_90", 0)->compile(source);
    EXPECT_TRUE(cached.from_cache);
    EXPECT_TRUE(fresh.image.starts_with("\177ELF"));
    EXPECT_EQ(cached.image, fresh.image);
    EXPECT_EQ(cached.kernels.at(0).symbol, "_Z1kPf");
}

TEST_F(Cache, ReplacesADamagedEntry) {
    const std::vector<std::function<void(std::string&)>> damages{
        [](std::string& bytes) { bytes.clear(); },
        [](std::string& bytes) { bytes.resize(bytes.size() / 2); },
        [](std::string& bytes) { bytes.pop_back(); },
        [](std::string& bytes) { bytes[bytes.size() / 2] ^= 1; },
    };
    ASSERT_TRUE(compiles());
    for (const auto& damage : damages) {
        for (const fs::path& entry : entries()) {
            std::string bytes = core::read_file(entry).value_or("");
            damage(bytes);
            write(entry, bytes);
        }
        EXPECT_FALSE(compile(plain_kernel).from_cache());
        EXPECT_TRUE(compile(plain_kernel).from_cache());
    }
    EXPECT_TRUE(compiles());
}

TEST_F(Cache, KeepsTheCpusMachineCodeAndDoesWithoutIt) {
    const auto runs = [](bool from_cache) {
        const Module module = Device::cpu().compile(plain_kernel);
        std::vector<float> y(1);
        module.kernel("k").launch(Grid(1, 1), y);
        return module.from_cache() == from_cache && y[0] == 1.5F;
    };
    Device::cpu().compile(plain_kernel);
    const std::size_t before_launch = entries().size();
    for (int launch = 0; launch < 2; ++launch) {
        EXPECT_TRUE(runs(true));
        EXPECT_EQ(entries().size(), before_launch + 1) << "the machine code of the kernel";
    }
    for (const fs::path& entry : entries()) {
        fs::resize_file(entry, fs::file_size(entry) / 2);
    }
    EXPECT_TRUE(runs(false));
    EXPECT_EQ(notices, "");
    set("HEDDLE_CACHE_DIR", write("file", "") / "cache");
    EXPECT_TRUE(runs(false));
    EXPECT_TRUE(has_all(notices, {"not cached"}));
}

TEST_F(Cache, ThatCannotBeWrittenCostsOnlyANotice) {
    // Under a file, since permissions do not stop root.
    set("HEDDLE_CACHE_DIR", write("file", "") / "cache");
    EXPECT_TRUE(compiles());
    EXPECT_TRUE(has_all(notices, {"not cached", (root / "file/cache").string(), "HEDDLE_CACHE_DIR"}));

    for (const char* name : {"HEDDLE_CACHE_DIR", "XDG_CACHE_HOME", "HOME"}) {
        set(name, std::nullopt);
    }
    EXPECT_TRUE(compiles());
    EXPECT_TRUE(has_all(notices, {"HOME is not set"}));
}

TEST_F(Cache, OnAFullDiskKeepsNoPartOfAnEntry) {
    const pid_t child = start_child([&] {
        const rlimit room{1000, 1000};
        return std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR && setrlimit(RLIMIT_FSIZE, &room) == 0 && compiles() &&
               has_all(notices, {"not cached", "File too large"});
    });
    EXPECT_EQ(status_of(child), 0);
    EXPECT_EQ(entries().size(), 1U) << "the facts of NVRTC";
    EXPECT_FALSE(compile(plain_kernel).from_cache());
}

TEST_F(Cache, MissesWhenAnythingThatAffectsTheCodeChanges) {
    write("late/outer.h", "#include \"inner.h\"\n#if __has_include(<optional.h>)\n#define EXTRA\n#endif");
    const fs::path inner = write("late/inner.h", "typedef float real;");
    std::string source = "#include <outer.h>\n__global__ void k(real x) {}";
    std::string architecture = "sm_90";
    CompileOptions options{.include_folders = {"early", "late"}};
    const auto misses_once = [&](const std::string& type) {
        const Module first = compile_for(architecture, source, options);
        return !first.from_cache() && first.kernel("k").parameters().at(0).spelling == type &&
               compile_for(architecture, source, options).from_cache();
    };
    EXPECT_TRUE(misses_once("float"));

    const auto time = fs::last_write_time(inner);
    fs::last_write_time(write(inner, "typedef short real;"), time);
    EXPECT_TRUE(misses_once("short")) << "an edit that keeps the size and the time";
    write("late/optional.h", "");
    EXPECT_TRUE(misses_once("short")) << "a header that appears";
    const fs::path hiding = write("early/outer.h", "typedef int real;");
    EXPECT_TRUE(misses_once("int")) << "a header that hides another";
    source += "\n__global__ void other() {}";
    EXPECT_TRUE(misses_once("int"));
    options.defines = {"N=1"};
    EXPECT_TRUE(misses_once("int"));
    options.defines = {"N=2"};
    EXPECT_TRUE(misses_once("int"));
    options.flags = {"--use_fast_math"};
    EXPECT_TRUE(misses_once("int"));
    architecture = "cpu";
    EXPECT_TRUE(misses_once("int"));
    architecture = "sm_80";
    EXPECT_TRUE(misses_once("int"));

    const fs::path compiler = copy_real_nvrtc("other/lib");
    set("HEDDLE_NVRTC", compiler);
    EXPECT_TRUE(misses_once("int")) << "another compiler";
    fs::last_write_time(compiler, time - std::chrono::hours(1));
    EXPECT_TRUE(misses_once("int")) << "a compiler that was replaced in place";
    write(hiding, "#include <cuda_fp16.h>");
    write("other/include/cuda_fp16.h", "typedef long real;");
    EXPECT_TRUE(misses_once("long"));
    write("other/include/cuda_fp16.h", "typedef char real;");
    EXPECT_TRUE(misses_once("char")) << "a vendor's header";

    write("late/unrelated.h", "");
    fs::last_write_time(hiding, time - std::chrono::hours(1));
    EXPECT_TRUE(compile_for(architecture, source, options).from_cache());
}

TEST_F(Cache, IsBypassedWhenAMacroNamesAHeader) {
    const std::string source = "#include <stdint.h>\n#include HEADER\n__global__ void k(real x) {}";
    for (const std::string type : {"float", "double"}) {
        write("real.h", "typedef " + type + " real;");
        EXPECT_EQ(signatures(compile(source, {.defines = {"HEADER=\"real.h\""}})), Strings{"k(" + type + " x)"});
    }
    EXPECT_TRUE(has_all(notices, {"not cached", "#include"}));
}

TEST_F(Cache, DropsWhatWasUsedLongestAgoAndNoOtherFile) {
    const std::string value(100, 'x');
    for (const core::CacheLimits limits : {core::CacheLimits{.bytes = 400}, core::CacheLimits{.entries = 3}}) {
        fs::remove_all(root / "cache");
        const core::Cache cache(root / "cache", limits);
        const fs::path foreign = write("cache/notes.txt", std::string(1000, 'x'));
        auto time = fs::file_time_type::clock::now() - std::chrono::hours(9);
        for (const char* name : {"a", "b", "c"}) {
            EXPECT_EQ(cache.write(core::digest(name), value), std::nullopt);
            fs::last_write_time(cache.folder() / (core::digest(name) + ".heddle"), time += std::chrono::hours(1));
        }
        EXPECT_EQ(cache.read(core::digest("a")), value);
        EXPECT_EQ(cache.write(core::digest("d"), value), std::nullopt);
        for (const std::string name : {"a", "b", "c", "d"}) {
            EXPECT_EQ(cache.read(core::digest(name)).has_value(), name != "b") << name;
        }
        EXPECT_TRUE(fs::exists(foreign));
    }
    EXPECT_NE(core::Cache(root / "cache", {.bytes = 99}).write(core::digest("e"), value), std::nullopt);
}

TEST_F(Cache, GivesItsEntriesThePermissionsOfTheUmask) {
    for (const mode_t mask : {0022U, 0077U}) {
        const mode_t before = umask(mask);
        EXPECT_EQ(core::Cache(root / "own").write(core::digest("a"), ""), std::nullopt);
        umask(before);
        EXPECT_EQ(fs::status(core::entries_named(root / "own", "").at(0)).permissions(), fs::perms(0666 & ~mask));
    }
}

TEST_F(Cache, LiesInTheUsersCacheFolder) {
    set("HEDDLE_CACHE_DIR", "");
    set("XDG_CACHE_HOME", root / "xdg");
    EXPECT_EQ(core::Cache::of_user().folder(), root / "xdg/heddle");
    set("XDG_CACHE_HOME", "relative");
    set("HOME", root);
    EXPECT_EQ(core::Cache::of_user().folder(), root / ".cache/heddle");
}

}  // namespace
}  // namespace heddle::testing
