// What the library and the plug-in that compiles for the CPU agree on. Both come from one build.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include <heddle/heddle.h>

#include "core/frontend.hpp"

namespace heddle::core {

// A Unit and a Translation cross as records.
void record_fields(auto& record, Unit& value) {
    record(value.name, value.text, value.headers, value.include_folders, value.flags, value.kernels);
}

void record_fields(auto& record, Translation::Kernel& value) {
    record(value.symbol, value.variables);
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

/// The image holds one for each kernel, under its symbol followed by `kernel_suffix`.
struct KernelRecord {
    void (*run_thread)(void** parameters);
    std::uint64_t static_shared_bytes;   ///< Of the variables that this kernel can reach.
    std::uint64_t dynamic_shared_start;  ///< Past those of the whole module.
    std::uint64_t local_bytes;           ///< Of each thread, recursion aside.
    std::uint64_t threads_cooperate;     ///< 0 if each thread can run to its end alone.
    std::uint64_t max_block_threads;
};

constexpr const char* kernel_suffix = ".kernel";
/// Of a std::uint64_t that holds a variable's size.
constexpr const char* size_suffix = ".size";

struct Blocks {
    const KernelRecord* kernel;
    void** parameters;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block;
    std::uint64_t shared_bytes;
    std::uint64_t first;
    std::uint64_t count;
};

/// The plug-in exports one function, which returns this. None of these throws.
struct Functions {
    const char* version;
    /// Names the processor and its features, for which the code is made.
    const char* (*processor)();
    heddle_status (*translate)(const char* unit, std::size_t size, Reply translation);
    heddle_status (*load)(const char* image, std::size_t size, void** code, Reply message);
    void (*unload)(void* code);
    /// Null if there is no such symbol.
    void* (*address_of)(void* code, const char* symbol);
    /// On the calling thread. A kernel's failure is HEDDLE_ERROR_FAULT.
    heddle_status (*run)(const Blocks* blocks, Reply message);
};

constexpr const char* entry_name = "heddle_cpu_plugin";

}  // namespace heddle::cpu::plugin
