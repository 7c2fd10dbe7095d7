#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/module.hpp>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "cuda/backend.hpp"
#include "cuda/nvrtc/library.hpp"
#include "cuda/nvrtc/search.hpp"

namespace heddle::testing {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

inline constexpr const char* awkward_folder = "Program Files/Zoë's 数据";
inline constexpr const char* plain_kernel = "__global__ void k(float* y) { *y = 1.5f; }\n";

inline Module compile(const std::string& source, const CompileOptions& options = {}) {
    return compile_for("sm_90", source, options);
}

inline Strings signatures(const Module& module) {
    Strings texts;
    for (const Kernel& kernel : module.kernels()) {
        texts.emplace_back(kernel.signature());
    }
    return texts;
}

inline ::testing::AssertionResult has_all(std::string_view text, const Strings& parts) {
    for (const std::string& part : parts) {
        if (text.find(part) == std::string_view::npos) {
            return ::testing::AssertionFailure() << '"' << part << "\" is not in: " << text;
        }
    }
    return ::testing::AssertionSuccess();
}

/// Whether `call` fails with `status` and a message that has each of `parts`.
inline ::testing::AssertionResult fails(const std::function<void()>& call, heddle_status status, const Strings& parts) {
    const auto judge = [&](const auto& error) {
        return error.status() == status
                   ? has_all(error.what(), parts)
                   : ::testing::AssertionFailure() << "status " << error.status() << ": " << error.what();
    };
    try {
        call();
    } catch (const Error& error) {
        return judge(error);
    } catch (const core::Error& error) {
        return judge(error);
    }
    return ::testing::AssertionFailure() << "it succeeded";
}

/// Runs a test in an empty folder, with an empty cache and the machine's NVRTC, and undoes its settings.
class Sandbox : public ::testing::Test {
protected:
    void SetUp() override {
        std::string folder = fs::temp_directory_path() / "heddle-compiler-XXXXXX";
        ASSERT_NE(mkdtemp(folder.data()), nullptr);
        root = fs::canonical(folder);
        set("HEDDLE_CACHE_DIR", root / "cache");
        set("HEDDLE_NVRTC", real_nvrtc().file);
        fs::current_path(root);
        set_notice_handler([this](std::string_view message) { notices.append(message).push_back('\n'); });
    }

    void TearDown() override {
        set_notice_handler({});
        for (const auto& [name, value] : saved_) {
            put(name, value);
        }
        fs::current_path(start_);
        fs::remove_all(root);
    }

    static const cuda::Nvrtc& real_nvrtc() {
        static const cuda::NvrtcSearch search = cuda::find_nvrtc(90, cuda::driver_version());
        if (!search.found) {
            throw std::runtime_error("These tests need NVRTC. " + search.problem + " " + search.remedy);
        }
        return *search.found;
    }

    /// A library of this build.
    static fs::path built(const char* name) {
        return fs::read_symlink("/proc/self/exe").parent_path() / "../lib" / name;
    }

    /// Copies the real NVRTC and its builtins, but none of NVIDIA's headers.
    fs::path copy_real_nvrtc(const fs::path& folder) const {
        fs::create_directories(root / folder);
        const std::string builtins = "libnvrtc-builtins.so." + cuda::version_text(real_nvrtc().version);
        fs::copy_file(cuda::builtins_beside(real_nvrtc().file).at(0), root / folder / builtins);
        const fs::path file = root / folder / ("libnvrtc.so." + std::to_string(real_nvrtc().version / 1000));
        fs::copy_file(real_nvrtc().file, file);
        return file;
    }

    void set(const std::string& name, const std::optional<std::string>& value) {
        const char* old = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe)
        saved_.try_emplace(name, old == nullptr ? std::nullopt : std::optional<std::string>(old));
        put(name, value);
    }

    fs::path write(const fs::path& name, std::string_view text) const {
        fs::create_directories((root / name).parent_path());
        std::ofstream(root / name, std::ios::binary) << text;
        return root / name;
    }

    void restore(const std::string& name) { put(name, saved_.at(name)); }

    fs::path root;
    std::string notices;

private:
    static void put(const std::string& name, const std::optional<std::string>& value) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe)
        ASSERT_EQ(value ? setenv(name.c_str(), value->c_str(), 1) : unsetenv(name.c_str()), 0);
    }

    fs::path start_ = fs::current_path();
    std::map<std::string, std::optional<std::string>> saved_;
};

/// A test of what must hold for both compilers.
class BothCompilers : public Sandbox, public ::testing::WithParamInterface<std::string> {
protected:
    static bool is_cpu() { return GetParam() == "cpu"; }

    static Module compile(const std::string& source, const CompileOptions& options = {}) {
        return compile_for(GetParam(), source, options);
    }

    static Module compile_file(const fs::path& file, const CompileOptions& options = {}) {
        return compile_file_for(GetParam(), file, options);
    }

    /// As this compiler's log writes it.
    static std::string place(const std::string& file, int line) {
        return is_cpu() ? fmt::format("{}:{}:", file, line) : fmt::format("{}({})", file, line);
    }

    static std::string unknown(const std::string& name) {
        return is_cpu() ? fmt::format("undeclared identifier '{}'", name) : fmt::format("\"{}\" is undefined", name);
    }
};

#define HEDDLE_FOR_BOTH_COMPILERS(Suite) \
    INSTANTIATE_TEST_SUITE_P(, Suite, ::testing::Values("cpu", "sm_90"), [](const auto& test) { return test.param; })

}  // namespace heddle::testing
