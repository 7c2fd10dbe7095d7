// How the plug-in tells `heddle trace` what ran. Each traced process appends entries to a file of its own, so all that
// it wrote survives however it ends. An entry is a Header, one of the structs below, and then its text, if it has any.
#pragma once

#include <array>
#include <cstdint>

namespace heddle::spool {

/// Names the folder of the files. Without it the plug-in does nothing.
constexpr const char* folder_variable = "HEDDLE_CUPTI_SPOOL";
constexpr std::uint32_t format = 1;

enum class Tag : std::uint32_t { start, problem, gpu, green_context, name, work, loss, end };

struct Header {
    Tag tag;
    std::uint32_t size;  ///< Of the struct and the text.
};

/// The text is the program's name.
struct Start {
    static constexpr Tag tag = Tag::start;
    std::uint32_t format;
    std::uint32_t pid;
};

/// The text says why this process is not traced.
struct Problem {
    static constexpr Tag tag = Tag::problem;
};

/// The text is its name. The limits are those of one SM.
struct Gpu {
    static constexpr Tag tag = Tag::gpu;
    std::uint32_t ordinal;
    std::uint32_t major;
    std::uint32_t minor;
    std::uint32_t units;
    std::uint32_t unit_threads;
    std::uint32_t unit_blocks;
    std::uint32_t unit_registers;
    std::uint32_t unit_shared_bytes;
    std::uint32_t reserved_shared_bytes;  ///< What the driver adds to each block.
};

struct GreenContext {
    static constexpr Tag tag = Tag::green_context;
    std::uint32_t context;
    std::uint32_t units;
};

/// The text is the next name. They are numbered from 0, and come before the work that has them.
struct Name {
    static constexpr Tag tag = Tag::name;
};

/// A launch, or a copy or fill.
struct Work {
    static constexpr Tag tag = Tag::work;
    std::uint64_t start_ns;
    std::uint64_t end_ns;
    std::uint64_t bytes;  ///< Of a launch: the shared memory of a block.
    std::uint32_t name;
    std::uint32_t gpu;
    std::uint32_t context;
    std::uint32_t stream;
    std::uint32_t is_launch;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block;
    std::array<std::uint32_t, 3> cluster;
    std::uint32_t registers;
    std::uint32_t graph;  ///< 0 outside a graph.
};

struct Loss {
    static constexpr Tag tag = Tag::loss;
    std::uint64_t dropped;
    std::uint64_t untimed;
};

/// The process ran its exit handlers, so nothing is missing.
struct End {
    static constexpr Tag tag = Tag::end;
};

}  // namespace heddle::spool
