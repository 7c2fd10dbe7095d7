#include "cuda/installation.hpp"

#include <fmt/format.h>
#include <windows.h>

#include <algorithm>
#include <array>

#include "core/files.hpp"
#include "core/os/windows/text.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// Whole names, since NVIDIA ships an nvrtc64_120_0.alt.dll beside the real one.
constexpr auto dll_names = std::to_array({L"nvrtc64_130_0.dll", L"nvrtc64_120_0.dll", L"nvrtc64_112_0.dll"});

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

void add_those_in(const fs::path& folder, Paths& files) {
    for (const wchar_t* name : dll_names) {
        if (core::is_file(folder / name)) {
            files.push_back(folder / name);
        }
    }
}

}  // namespace

const Installation installation{
    .driver = "nvcuda.dll",
    .nvml = "nvml.dll",
    .nvrtc = "nvrtc64_120_0.dll or nvrtc64_130_0.dll",
    .builtins_prefix = "nvrtc-builtins64_",
    .nvrtc_installer = "The NuGet package Heddle.Nvrtc",
    .install_nvrtc = "Add the NuGet package Heddle.Nvrtc",
    .nvrtc_remedy = "Add the NuGet package Heddle.Nvrtc, install NVIDIA's CUDA Toolkit",
    .install_place = "Heddle's folder for pip's wheels",
    .newer_nvrtc_remedy = "update the driver",
    .checker = "heddle_diagnose()",
    .stub_remedy = "Remove it.",
    .no_gpu_remedy = "Device Manager shows whether it is disabled.",
    .nvml_remedy = "NVIDIA's driver puts it in System32: install that again.",
    .data_variables = "LOCALAPPDATA",
};

std::vector<std::string> driver_places() {
    return {fmt::format("{} in {}", installation.driver, core::to_utf8(core::wide_text(GetSystemDirectoryW)))};
}

std::string nvrtc_name(std::uint32_t version) {
    return fmt::format("nvrtc64_{}0_0.dll", version / 1000);
}

std::string builtins_name(std::uint32_t version) {
    return fmt::format("{}{}{}.dll", installation.builtins_prefix, version / 1000, version % 1000 / 10);
}

Paths nvrtc_under(const fs::path& root) {
    Paths files;
    // CUDA 13 moved a toolkit's DLLs from bin to bin\x64. Library is conda's.
    for (const char* folder : {"", R"(bin\x64)", "bin", R"(Library\bin\x64)", R"(Library\bin)",
                               R"(nvidia\cu13\bin\x86_64)", R"(nvidia\cuda_nvrtc\bin)"}) {
        add_those_in(root / folder, files);
    }
    return files;
}

Paths nvrtc_loaded_already() {
    Paths files;
    for (const wchar_t* name : dll_names) {
        if (HMODULE module = GetModuleHandleW(name)) {
            files.emplace_back(core::file_of(module));
        }
    }
    return files;
}

// Not LoadLibrary's own search, which would run a DLL from the working folder.
Paths nvrtc_from_loader() {
    Paths files;
    add_those_in(fs::path(core::file_of(nullptr)).parent_path(), files);
    for (const fs::path& folder : core::environment_paths("PATH")) {
        if (folder.has_root_directory()) {
            add_those_in(core::absolute_path(folder), files);
        }
    }
    return files;
}

// NVRTC reads a path in the system's code page. A short name is in that, where the volume keeps them.
std::string folder_for_nvrtc(const std::string& folder) {
    if (is_ascii(folder)) {
        return folder;
    }
    const fs::path path = folder;
    const std::wstring short_name =
        core::wide_text([&](wchar_t* buffer, DWORD size) { return GetShortPathNameW(path.c_str(), buffer, size); });
    return core::to_code_page(CP_ACP, short_name.empty() ? path.native() : short_name);
}

// NVRTC fails on any name that is not ASCII. It seeks an include that a macro names in the name's folder.
std::string name_for_nvrtc(const std::string& name) {
    if (is_ascii(name)) {
        return name;
    }
    const std::string folder = folder_for_nvrtc(fs::path(name).parent_path().string());
    return (fs::path(is_ascii(folder) ? folder : "") / "heddle-source.cu").string();
}

std::vector<const char*> root_variables() {
    return {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"};
}

fs::path default_toolkit() {
    return core::environment("CUDA_PATH");
}

Paths toolkits() {
    const fs::path programs = core::environment("ProgramFiles");
    return programs.empty() ? Paths() : core::entries_named(programs / "NVIDIA GPU Computing Toolkit" / "CUDA", "v");
}

}  // namespace heddle::cuda
