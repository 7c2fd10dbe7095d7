// Finding NVRTC and its headers, and telling what is missing.
#include <dlfcn.h>

#include <nlohmann/json.hpp>

#include "compiler/sandbox.hpp"
#include "core/os/cpu_quota.hpp"
#include "cuda/backend.hpp"
#include "cuda/compiler.hpp"
#include "cuda/nvrtc/places.hpp"

namespace heddle::testing {
namespace {

using Json = nlohmann::json;
using Paths = std::vector<fs::path>;

constexpr int only_the_stand_in = 77;

class Installation : public Sandbox {
protected:
    fs::path stand_in(const fs::path& folder, const std::string& version = "12.7") const {
        fs::create_directories(root / folder);
        for (const std::string stem : {"libnvrtc.so.", "libnvrtc-builtins.so."}) {
            fs::copy_file(built("libstand-in-nvrtc.so"), root / folder / (stem + version));
        }
        return root / folder / ("libnvrtc.so." + version);
    }

    void search_everywhere() {
        set("HEDDLE_NVRTC", std::nullopt);
        set("XDG_DATA_HOME", std::nullopt);
        set("PYTHONUSERBASE", std::nullopt);
        set("HOME", root / "home");
    }

    static fs::path found(std::uint32_t driver = 0) {
        return cuda::find_nvrtc(only_the_stand_in, driver).found.value_or(cuda::Nvrtc{}).file;
    }

    static ::testing::AssertionResult refuses(const char* architecture, std::uint32_t driver, const Strings& parts) {
        return fails([&] { cuda::compiler_for(architecture, driver); }, HEDDLE_ERROR_NO_COMPILER, parts);
    }

    static Json check_of(const std::string& name) {
        const Json diagnosis = Json::parse(diagnose());
        for (const Json& check : diagnosis.at("checks")) {
            if (check.at("name") == name) {
                return check;
            }
        }
        throw std::runtime_error("There is no check of " + name);
    }
};

TEST_F(Installation, EachPlaceIsSearchedInOrder) {
    search_everywhere();
    EXPECT_TRUE(refuses("sm_77", 0, {"install-nvrtc", "HEDDLE_NVRTC", "It tried:", "/usr/local/cuda", "loader"}));

    const std::string wheel = "lib/python3.12/site-packages/nvidia/cuda_nvrtc/lib";
    write("python/bin/python3", "");
    struct Place {
        std::string variable;
        std::string value;
        std::string folder;
    };
    for (const Place& place : std::vector<Place>{
             {"LD_LIBRARY_PATH", "libraries", "libraries"},
             {"CUDA_PATH", "path", "path/lib64"},
             {"CUDA_HOME", "toolkit", "toolkit/lib64"},
             {"CONDA_PREFIX", "conda", "conda/lib"},
             {"HOME", "home", "home/.local/" + wheel},
             {"PATH", "python/bin", "python/" + wheel},
             {"CONDA_PREFIX", "conda", "conda/" + wheel},
             {"VIRTUAL_ENV", "venv", "venv/lib/python3.9/site-packages/nvidia/cu13/lib"},
             {"PYTHONPATH", "target", "target/nvidia/cu13/lib"},
             {"HOME", "home", "home/.local/share/heddle/nvrtc/nvidia/cuda_nvrtc/lib"},
             {"HEDDLE_NVRTC", "chosen", "chosen"},
             {"HEDDLE_NVRTC", "prefix", "prefix/lib"},
             {"HEDDLE_NVRTC", "file/libnvrtc.so.12.7", "file"},
         }) {
        const fs::path file = stand_in(place.folder);
        set(place.variable, root / place.value);
        EXPECT_EQ(found(), file) << place.variable;
    }
}

TEST_F(Installation, HeadersAreFoundInEachLayout) {
    const auto folders = [&](const char* library, const Strings& headers) {
        for (const std::string& header : headers) {
            write(header, "");
        }
        return cuda::header_folders(stand_in(library), 12070);
    };
    EXPECT_EQ(folders("cuda/lib64", {"cuda/include/cuda_fp16.h", "cuda/include/cccl/cub/cub.cuh"}),
              (Paths{root / "cuda/include", root / "cuda/include/cccl"}));
    EXPECT_EQ(folders("conda/lib", {"conda/include/zlib.h", "conda/targets/x86_64-linux/include/cuda_fp16.h"}),
              Paths{root / "conda/targets/x86_64-linux/include"});
    EXPECT_EQ(folders("nvidia/cuda_nvrtc/lib",
                      {"nvidia/cuda_runtime/include/cuda_fp16.h", "nvidia/cuda_cccl/include/cub/cub.cuh",
                       "nvidia/cuda_nvcc/include/crt/host_defines.h"}),
              (Paths{root / "nvidia/cuda_runtime/include", root / "nvidia/cuda_cccl/include",
                     root / "nvidia/cuda_nvcc/include"}));
    EXPECT_EQ(folders("usr/lib/x86_64-linux-gnu", {"usr/include/cuda_fp16.h"}), Paths{root / "usr/include"});
    EXPECT_EQ(folders("app", {"app/include/cuda_fp16.h"}), Paths{root / "app/include"});

    search_everywhere();
    const fs::path wheels = cuda::install_folder() / "nvidia";
    write(wheels / "cuda_nvrtc/lib/libnvrtc.so.12", "");
    EXPECT_EQ(folders("bare/lib", {wheels / "cuda_runtime/include/cuda_fp16.h"}),
              Paths{wheels / "cuda_runtime/include"});

    set("CUDA_HOME", root / "cuda");
    write("cuda/lib64/libnvrtc.so.12", "");
    EXPECT_EQ(folders("bare-too/lib", {}),
              (Paths{wheels / "cuda_runtime/include", root / "cuda/include", root / "cuda/include/cccl"}));
}

TEST_F(Installation, AnNvrtcThatIsAbsentOrBrokenIsExplained) {
    set("HEDDLE_NVRTC", root / "nvrtc");
    EXPECT_TRUE(refuses("sm_75", 0, {"was not found", "HEDDLE_NVRTC: " + (root / "nvrtc").string(), "install-nvrtc"}));
    write("nvrtc/libnvrtc.so.12", "not a library");
    EXPECT_TRUE(refuses("sm_75", 0, {"libnvrtc.so.12 cannot be loaded", "install-nvrtc"}));
    fs::copy_file(built("libstand-in-nvrtc.so"), root / "nvrtc/stub.so");
    set("HEDDLE_NVRTC", root / "nvrtc/stub.so");
    EXPECT_TRUE(refuses("sm_75", 0, {"may be a stub"}));

    const fs::path file = stand_in("partial");
    set("HEDDLE_NVRTC", "partial");
    EXPECT_EQ(found(), file);
    fs::remove(root / "partial/libnvrtc-builtins.so.12.7");
    EXPECT_TRUE(refuses("sm_75", 0, {"without its builtins", "libnvrtc-builtins.so.12.7", file, "install-nvrtc"}));
}

TEST_F(Installation, AnNvrtcMustSuitTheDriverAndTheGpu) {
    set("HEDDLE_NVRTC", root / "both");
    const fs::path newer = stand_in("both", "13.7");
    EXPECT_TRUE(refuses("sm_75", 12040, {"NVRTC 13.7, newer than the driver", "CUDA 12.4", newer, "install-nvrtc"}));
    const fs::path older = stand_in("both", "12.7");
    EXPECT_EQ(found(13000), newer);
    EXPECT_EQ(found(12040), older);
    EXPECT_TRUE(refuses("sm_70", 13000, {"compiles for sm_75, sm_77 but not sm_70"}));

    // A later GPU gets PTX, which only a driver as new as the compiler can translate.
    EXPECT_TRUE(refuses("sm_200", 12040, {"but not sm_200"}));
    const cuda::Nvrtc for_later_gpu = cuda::find_nvrtc(200, 13000).found.value_or(cuda::Nvrtc{});
    EXPECT_EQ(for_later_gpu.file, older);
    EXPECT_EQ(for_later_gpu.ptx_architecture, 77);
}

TEST_F(Installation, AGpuLaterThanTheCompilerGetsPtx) {
    const std::string image =
        cuda::compiler_for("sm_990", 99000)->compile({.name = "k.cu", .text = plain_kernel}).image;
    EXPECT_TRUE(has_all(image, {".entry _Z1kPf"}));
    EXPECT_EQ(image.back(), '\0');
}

TEST_F(Installation, EverythingWorksUnderAnAwkwardFolder) {
    const fs::path folder = root / awkward_folder;
    copy_real_nvrtc(folder);
    fs::copy_file(built("libheddle.so"), folder / "libheddle.so");
    write(folder / "include/cuda_fp16.h", "typedef short vendors;");
    write(folder / "my headers/é.h", "#include <cuda_fp16.h>\ntypedef vendors mine;");
    const fs::path file = write(folder / "kérnel \"1\".cu", "#include <é.h>\n__global__ void k(mine x) {}");
    set("HEDDLE_CACHE_DIR", folder / "cache");
    set("HEDDLE_NVRTC", folder);

    void* library = dlopen((folder / "libheddle.so").c_str(), RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr);
    const auto compile_file = reinterpret_cast<decltype(&heddle_compile_file)>(dlsym(library, "heddle_compile_file"));
    const auto release = reinterpret_cast<decltype(&heddle_module_release)>(dlsym(library, "heddle_module_release"));
    const auto last_error = reinterpret_cast<decltype(&heddle_last_error)>(dlsym(library, "heddle_last_error"));
    const std::string headers = folder / "my headers";
    const char* headers_text = headers.c_str();
    heddle_compile_options options{
        .size = sizeof options, .include_folders = &headers_text, .include_folder_count = 1, .architecture = "sm_90"};
    heddle_module* module = nullptr;
    ASSERT_EQ(compile_file(nullptr, file.c_str(), &options, &module), HEDDLE_OK) << last_error();
    release(module);
    const Module again = compile_file_for("sm_90", file, {.include_folders = {headers}});
    EXPECT_TRUE(again.from_cache());
    EXPECT_EQ(signatures(again), Strings{"k(short x)"});

    search_everywhere();
    stand_in(folder);
    options.architecture = "sm_77";
    EXPECT_EQ(compile_file(nullptr, file.c_str(), &options, &module), HEDDLE_ERROR_NO_COMPILER);
    EXPECT_TRUE(has_all(last_error(), {"NVRTC 12.7 failed with THE_STAND_IN"})) << "the one beside the library";
}

TEST_F(Installation, TheDiagnosisTellsWhatWasFound) {
    const Json driver = check_of("driver");
    EXPECT_EQ(driver.at("ok"), has_gpu());
    EXPECT_EQ(driver.at("problem") == "", has_gpu());
    EXPECT_EQ(driver.at("remedy") == "", has_gpu());
    EXPECT_TRUE(has_all(driver.at("tried").dump(), {"libcuda.so.1"}));
    const Json nvrtc = check_of("nvrtc");
    EXPECT_EQ(nvrtc.at("ok"), true);
    EXPECT_TRUE(has_all(nvrtc.at("found").get<std::string>(), {real_nvrtc().file}));
    EXPECT_TRUE(has_all(check_of("headers").at("found").get<std::string>(), {"include"}));
    EXPECT_EQ(check_of("cache").at("found"), (root / "cache").string());
}

TEST_F(Installation, TheDiagnosisGivesCausesPlacesAndRemedies) {
    const auto has_failed = [](const std::string& name, const Strings& parts) {
        const Json check = check_of(name);
        return check.at("ok") == false ? has_all(check.dump(), parts) : ::testing::AssertionFailure() << check.dump();
    };
    set("HEDDLE_NVRTC", stand_in("bare", "12.0"));
    EXPECT_TRUE(has_failed("headers", {"cuda_fp16.h (in nvidia-cuda-runtime-cu12)", "install-nvrtc", root / "bare"}));
    // A path need not be UTF-8, but JSON must.
    set("HEDDLE_NVRTC", root / "caf\xE9");
    EXPECT_TRUE(has_failed("nvrtc", {"was not found", root / "caf", "install-nvrtc"}));
    set("HEDDLE_CACHE_DIR", write("file", ""));
    EXPECT_TRUE(has_failed("cache", {"cannot be written", root / "file", "HEDDLE_CACHE_DIR"}));
    EXPECT_EQ(heddle_diagnose(nullptr), HEDDLE_ERROR_ARGUMENT);
}

TEST_F(Installation, TheTightestCpuQuotaAboveTheProcessCounts) {
    EXPECT_EQ(core::cpu_quota(root), UINT32_MAX);
    write("proc/self/cgroup", "1:cpu:/other\n0::/pod/job\n");
    write("sys/fs/cgroup/pod/job/cpu.max", "max 100000\n");
    EXPECT_EQ(core::cpu_quota(root), UINT32_MAX);
    write("sys/fs/cgroup/cpu.max", "800000 100000\n");
    EXPECT_EQ(core::cpu_quota(root), 8U);
    write("sys/fs/cgroup/pod/cpu.max", "250000 100000\n");
    EXPECT_EQ(core::cpu_quota(root), 3U);
    write("sys/fs/cgroup/pod/job/cpu.max", "1000 100000\n");
    EXPECT_EQ(core::cpu_quota(root), 1U);
}

TEST_F(Installation, TheWheelsSuitTheDriver) {
    search_everywhere();
    const auto packages = [](std::uint32_t version) {
        return Json::parse(nvrtc_wheels(version)).at("packages").get<Strings>();
    };
    EXPECT_EQ(packages(12020), (Strings{"nvidia-cuda-nvrtc-cu12>=12,<12.3", "nvidia-cuda-runtime-cu12>=12,<12.3",
                                        "nvidia-cuda-cccl-cu12>=12,<12.10", "nvidia-cuda-nvcc-cu12>=12,<12.3"}));
    EXPECT_EQ(packages(13000), (Strings{"nvidia-cuda-nvrtc>=13,<13.1", "nvidia-cuda-runtime>=13,<13.1",
                                        "nvidia-cuda-cccl>=13,<13.1", "nvidia-cuda-crt>=13,<13.1"}));
    EXPECT_EQ(packages(14010).at(0), "nvidia-cuda-nvrtc>=13,<14");
    EXPECT_EQ(Json::parse(nvrtc_wheels(13000)).at("folder"), (root / "home/.local/share/heddle/nvrtc").string());
    EXPECT_TRUE(fails([] { nvrtc_wheels(11080); }, HEDDLE_ERROR_ARGUMENT, {"driver for CUDA 12.0", "11.8"}));
    if (const std::uint32_t driver = cuda::driver_version(); driver == 0) {
        EXPECT_TRUE(fails([] { nvrtc_wheels(); }, HEDDLE_ERROR_NO_DEVICE, {"driver"}));
    } else {
        EXPECT_LE(Json::parse(nvrtc_wheels()).at("cuda_version").get<std::uint32_t>(), driver);
    }
    set("HOME", std::nullopt);
    EXPECT_TRUE(fails([] { nvrtc_wheels(13000); }, HEDDLE_ERROR_NOT_FOUND, {"HOME"}));
}

}  // namespace
}  // namespace heddle::testing
