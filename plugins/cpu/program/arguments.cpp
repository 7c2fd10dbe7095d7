#include "program/arguments.hpp"

#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Driver/ToolChain.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/TargetParser/Host.h>

#include "core/error.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin {
namespace {

std::vector<std::string> driver_arguments(const core::Unit& unit, Side side) {
    // Heddle's headers come first, since a CUDA toolkit may be among the caller's folders.
    std::vector<std::string> arguments{
        "clang++",  "-std=gnu++17",    "-O2", "-I/heddle/headers/host", "-I/heddle/headers",
        "-include", "host/prelude.cuh"};
    // nvcc and GCC take what these refuse.
    arguments.insert(arguments.end(), {"-Wno-c++11-narrowing", "-Wno-reserved-user-defined-literal", "-Wno-register",
                                       "-Wno-vla-cxx-extension"});
    if (side == Side::device) {
        arguments.emplace_back("-ffp-contract=on");
    }
    llvm::copy_if(unit.flags, std::back_inserter(arguments),
                  [](const std::string& flag) { return flag != check_flag && flag != scalar_path_flag; });
    for (const std::string& folder : unit.include_folders) {
        arguments.push_back("-I" + folder);
    }
    arguments.insert(arguments.end(), {"--no-default-config", "-Qunused-arguments", "-fno-color-diagnostics", "-fPIC",
                                       "-nocudainc", "-nocudalib", "--cuda-path=/heddle/no-toolkit",
                                       "--cuda-gpu-arch=sm_75", "-nobuiltininc", "-fsyntax-only"});
    // The version chooses the calls into the CUDA runtime that a launch becomes.
    arguments.insert(arguments.end(), {"-Xclang", "-target-sdk-version=12.0", "-Xclang", "-disable-llvm-passes",
                                       "-Xclang", "-disable-pragma-debug-crash"});
    if (side == Side::host) {
        // The device's side has given the warnings.
        arguments.insert(arguments.end(), {"--cuda-host-only", "-w", "-fno-strict-return", "-Xclang",
                                           "-fcuda-include-gpubinary", "-Xclang", image_file});
    } else {
        // Kernels are compiled as they are with no host code, whatever the host's flags: see compiler/invocation.cpp.
        arguments.insert(arguments.end(), {"--cuda-device-only", "--cuda-feature=+ptx80", "-O2", "-fno-wrapv",
                                           "-fno-strict-aliasing", "-Xclang", "-debug-info-kind=line-tables-only",
                                           "-fdebug-compilation-dir=/", "-Xclang", "-no-enable-noundef-analysis"});
        if (!llvm::is_contained(unit.flags, check_flag)) {
            arguments.emplace_back("-fno-strict-return");
        }
    }
    arguments.insert(arguments.end(), {"-x", "cuda", "--", unit.name});
    return arguments;
}

/// Headers such as <stddef.h> come with a compiler. GCC's stand in for Clang's, which need not be installed.
std::string headers_of_gcc(const clang::driver::ToolChain& tools) {
    for (const std::string& folder : tools.getFilePaths()) {
        if (tools.getVFS().exists(folder + "/include/stddef.h")) {
            return folder + "/include";
        }
    }
    core::fail(HEDDLE_ERROR_NO_COMPILER,
               "Host code needs the system's C and C++ headers, but no installation of GCC was found. Install g++.");
}

}  // namespace

std::vector<std::string> front_end_arguments(const core::Unit& unit, Side side,
                                             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files) {
    std::string log;
    llvm::raw_string_ostream stream(log);
    const auto options = llvm::makeIntrusiveRefCnt<clang::DiagnosticOptions>();
    clang::DiagnosticsEngine diagnostics(llvm::makeIntrusiveRefCnt<clang::DiagnosticIDs>(), options,
                                         new clang::TextDiagnosticPrinter(stream, options.get()));
    clang::driver::Driver driver("/usr/bin/clang++", llvm::sys::getProcessTriple(), diagnostics, "clang", files);
    const std::vector<std::string> given = driver_arguments(unit, side);
    const auto pointers =
        llvm::to_vector(llvm::map_range(given, [](const std::string& argument) { return argument.c_str(); }));
    const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(pointers));
    if (compilation == nullptr || diagnostics.hasErrorOccurred() || compilation->getJobs().size() != 1) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The CPU's compiler refused the flags for {}: {}", unit.name,
                   log.empty() ? "they must compile this one file." : llvm::StringRef(log).trim().str());
    }
    const auto& job = compilation->getJobs().begin()->getArguments();
    std::vector<std::string> arguments(job.begin() + 1, job.end());
    std::erase(arguments, "-disable-free");
    // Between the C++ library's folders and the C library's, as GCC has them.
    arguments.insert(llvm::find(arguments, "-internal-externc-isystem"),
                     {"-internal-isystem", headers_of_gcc(compilation->getDefaultToolChain())});
    return arguments;
}

}  // namespace heddle::cpu::plugin
