// What the library and the plug-in that compiles for the CPU agree on. Both come from one build.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <heddle/heddle.h>

#include "core/device.hpp"
#include "core/frontend.hpp"

namespace heddle::core {

// A Unit and a Translation cross as records.
void record_fields(auto& record, Unit& value) {
    record(value.name, value.text, value.headers, value.include_folders, value.flags, value.kernels);
}

void record_fields(auto& record, Translation::Kernel& value) {
    record(value.symbol, value.variables, value.path, value.path_reason);
}

void record_fields(auto& record, Translation::Variable& value) {
    record(value.symbol, value.in_constant_memory);
}

void record_fields(auto& record, Translation& value) {
    record(value.succeeded, value.log, value.remedy, value.image, value.kernels, value.variables,
           value.requested_symbols);
}

}  // namespace heddle::core

namespace heddle::cpu::plugin {

/// Where a function puts its result or, if its status is not HEDDLE_OK, its message.
struct Reply {
    void (*write)(void* target, const char* bytes, std::size_t size);
    void* target;
};

/// Among a Unit's flags, asks for checked mode.
constexpr const char* check_flag = "--cpu-check";
/// Keeps every kernel from the vectoriser.
constexpr const char* scalar_path_flag = "--cpu-path=scalar";

using Extent = std::array<std::uint32_t, 3>;

/// What a Translation's image holds. A kernel becomes machine code at its first launch, as a variant.
struct Image {
    struct Kernel {
        std::string symbol;
        std::uint64_t static_shared_bytes = 0;   ///< Of the variables that this kernel can reach.
        std::uint64_t dynamic_shared_start = 0;  ///< Past those of the whole module.
        std::uint32_t max_block_threads = 0;
        bool threads_cooperate = false;
        bool is_vectorised = false;  ///< If so, it has a variant for each shape of block.
        bool is_checked = false;
    };

    std::string bitcode;
    std::string variables;  ///< An object file that all variants share. Empty if there are no variables.
    std::vector<Kernel> kernels;
};

struct VariantRequest {
    std::string bitcode;
    Image::Kernel kernel;
    Extent block{};  ///< Zeros ask for the scalar path, which runs any block.
};

void record_fields(auto& record, Image::Kernel& value) {
    record(value.symbol, value.static_shared_bytes, value.dynamic_shared_start, value.max_block_threads,
           value.threads_cooperate, value.is_vectorised, value.is_checked);
}

void record_fields(auto& record, Image& value) {
    record(value.bitcode, value.variables, value.kernels);
}

void record_fields(auto& record, VariantRequest& value) {
    record(value.bitcode, value.kernel, value.block[0], value.block[1], value.block[2]);
}

/// A source that has host code, compiled.
struct Program {
    std::string object;  ///< Empty if the compile failed.
    std::string log;
    std::string remedy;
    std::vector<std::string> files;  ///< Those that it read.
};

/// A Program's object file holds `program_heading`, a line with the version, and then this with its length.
struct ProgramImage {
    std::string name;
    bool is_checked = false;
    core::Translation kernels;
    std::vector<std::vector<std::uint64_t>> parameter_sizes;  ///< For each of the kernels.
};

constexpr const char* program_heading = "Heddle's kernels\n";

void record_fields(auto& record, Program& value) {
    record(value.object, value.log, value.remedy, value.files);
}

void record_fields(auto& record, ProgramImage& value) {
    record(value.name, value.is_checked, value.kernels, value.parameter_sizes);
}

struct BlockView;

/// A variant's object file holds one, as `variant_symbol`.
struct KernelRecord {
    void (*run_thread)(void** parameters);                  ///< Null on the vector path.
    void (*run_block)(void** parameters, BlockView* view);  ///< Null on the scalar path.
    std::uint64_t dynamic_shared_start;
    std::uint64_t local_bytes;        ///< Of each thread, recursion aside. On the vector path, of the whole block.
    std::uint64_t threads_cooperate;  ///< 0 if each thread can run to its end alone.
};

constexpr const char* variant_symbol = "heddle.variant";
/// Of a std::uint64_t that holds a variable's size.
constexpr const char* size_suffix = ".size";

struct Blocks {
    const KernelRecord* kernel;
    void** parameters;
    Extent grid;
    Extent block;
    std::uint64_t shared_bytes;
    std::uint64_t first;
    std::uint64_t count;
    bool is_checked;
    /// For checked mode: see Queue::launch and LiveRanges::find.
    std::span<const core::ArraySize> sizes;
    std::span<const std::byte> (*find_buffer)(const std::byte* address);
};

/// The plug-in exports one function, which returns this. None of these throws.
struct Functions {
    const char* version;
    /// Names the processor and its features, for which the code is made.
    heddle_status (*processor)(Reply name);
    heddle_status (*translate)(const char* unit, std::size_t size, Reply translation);
    heddle_status (*compile_program)(const char* unit, std::size_t size, Reply program);
    heddle_status (*make_variant)(const char* request, std::size_t size, Reply object);
    /// `variables` is the loaded object of the module's variables, or null. It must outlive `code`.
    heddle_status (*load)(const char* object, std::size_t size, void* variables, void** code, Reply message);
    void (*unload)(void* code);
    /// Null if there is no such symbol.
    void* (*address_of)(void* code, const char* symbol);
    /// On the calling thread. A kernel's failure is HEDDLE_ERROR_FAULT.
    heddle_status (*run)(const Blocks* blocks, Reply message);
};

constexpr const char* entry_name = "heddle_cpu_plugin";

}  // namespace heddle::cpu::plugin
