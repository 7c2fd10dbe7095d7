#include "compiler/invocation.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <array>
#include <string_view>

namespace heddle::cpu::plugin {
namespace {

constexpr auto header_table = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "header_table.inc"
});

/// NVIDIA's headers for what is built in. Here they are empty.
constexpr std::array needless_headers{"builtin_types.h",
                                      "common_functions.h",
                                      "device_atomic_functions.h",
                                      "device_double_functions.h",
                                      "device_types.h",
                                      "driver_types.h",
                                      "host_defines.h",
                                      "math_functions.h",
                                      "sm_20_atomic_functions.h",
                                      "sm_20_intrinsics.h",
                                      "sm_30_intrinsics.h",
                                      "sm_32_atomic_functions.h",
                                      "sm_32_intrinsics.h",
                                      "sm_35_atomic_functions.h",
                                      "sm_35_intrinsics.h",
                                      "sm_60_atomic_functions.h",
                                      "sm_61_intrinsics.h",
                                      "vector_functions.h",
                                      "vector_types.h"};

// clang-format off
constexpr std::array common_arguments{
    // With no triple for the host, since NVRTC defines none of the host's macros.
    "-triple", "nvptx64-nvidia-cuda", "-target-cpu", "sm_75", "-target-feature", "+ptx80", "-fcuda-is-device",
    "-x", "cuda", "-std=c++17", "-nostdsysteminc", "-nobuiltininc", "-isystem", "/heddle/headers",
    "-O2", "-disable-llvm-passes", "-ffp-contract=on", "-debug-info-kind=line-tables-only", "-ferror-limit", "20",
    // Or a line table would leave out what a file's path shares with the working folder.
    "-fdebug-compilation-dir=/",
    // Kernels pun types, and shuffle a value that only one lane has set. A GPU lets them.
    "-relaxed-aliasing", "-no-enable-noundef-analysis",
    // Else `#pragma clang __debug crash` does what it says.
    "-disable-pragma-debug-crash",
};
// clang-format on

}  // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> device_headers() {
    auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    for (const auto& [name, text] : header_table) {
        files->addFile("/heddle/" + llvm::StringRef(name), 0, llvm::MemoryBuffer::getMemBuffer(text));
    }
    for (const llvm::StringRef name : needless_headers) {
        files->addFile("/heddle/headers/" + name, 0, llvm::MemoryBuffer::getMemBuffer(""));
    }
    return files;
}

bool configure(clang::CompilerInstance& clang, const std::vector<std::string>& arguments, llvm::raw_ostream& log) {
    std::vector<std::string> all(common_arguments.begin(), common_arguments.end());
    all.insert(all.end(), arguments.begin(), arguments.end());
    return configure_exactly(clang, all, log);
}

bool configure_exactly(clang::CompilerInstance& clang, const std::vector<std::string>& arguments,
                       llvm::raw_ostream& log) {
    std::vector<const char*> pointers;
    pointers.reserve(arguments.size());
    for (const std::string& argument : arguments) {
        pointers.push_back(argument.c_str());
    }
    clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
    if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), pointers, clang.getDiagnostics())) {
        return false;
    }
    // Again, now that the options of warnings are known.
    clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
    clang.setVerboseOutputStream(log);
    return true;
}

}  // namespace heddle::cpu::plugin
