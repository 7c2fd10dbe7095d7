// The part of NVRTC's interface that Heddle calls, declared here so that the build needs no toolkit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace heddle::cuda {

/// "13.0" for 13000.
std::string version_text(std::uint32_t version);

/// It stays loaded until the process ends.
struct NvrtcLibrary {
    struct ProgramData;
    using Program = ProgramData*;
    using Result = int;
    static constexpr Result out_of_memory = 1;
    static constexpr Result invalid_option = 5;
    static constexpr Result compilation_failed = 6;

    /// Opens its builtins too. Fails with a clause that can follow the file's name.
    explicit NvrtcLibrary(const std::filesystem::path& file);

    std::uint32_t version = 0;       ///< 1000 * major + 10 * minor
    std::vector<int> architectures;  ///< 90 for sm_90, ascending.

    const char* (*error_string)(Result) = nullptr;
    Result (*create_program)(Program*, const char* text, const char* name, int header_count,
                             const char* const* header_texts, const char* const* header_names) = nullptr;
    Result (*destroy_program)(Program*) = nullptr;
    Result (*add_name_expression)(Program, const char*) = nullptr;
    Result (*compile_program)(Program, int option_count, const char* const* options) = nullptr;
    Result (*lowered_name)(Program, const char* expression, const char** symbol) = nullptr;

    struct Output {
        Result (*size)(Program, std::size_t*) = nullptr;
        Result (*bytes)(Program, char*) = nullptr;
    };
    Output log;
    Output ptx;
    Output cubin;
};

/// The files of NVRTC's builtins that lie beside `file`.
std::vector<std::filesystem::path> builtins_beside(const std::filesystem::path& file);

}  // namespace heddle::cuda
