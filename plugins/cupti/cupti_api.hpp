// What the plug-in uses of CUPTI, and of the driver. tests/watching checks all of it against NVIDIA's headers.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

struct CUctx_st;

namespace heddle::cupti {

/// As cuptiGetVersion gives it: 18 to 28 is CUDA 12, and 13 numbers its releases 13xxyy. A new release may move fields,
/// so run the test of these declarations on its headers before admitting it.
constexpr bool is_known_version(std::uint32_t version) {
    return (version >= 18 && version <= 28) || (version >= 130000 && version < 130600);
}
constexpr const char* known_releases = "CUDA 12.0 to 13.5";

/// CUDA 12.5. Before it, a context's record ends sooner or has padding there.
constexpr std::uint32_t first_version_with_green_units = 23;

using Result = int;
constexpr Result success = 0;
constexpr Result no_more_records = 12;
constexpr std::uint32_t flush_forced = 1;

enum class Kind : std::uint32_t { copy = 1, fill = 2, context = 9, kernel = 10, peer_copy = 22 };

// Each record is the beginning of CUPTI's, which later releases have only added to.

struct Record {
    Kind kind;
};

/// Nanoseconds. Both are 0 for work that had not ended when it was flushed.
struct Interval {
    std::uint64_t start;
    std::uint64_t end;
};

struct Place {
    std::uint32_t device;
    std::uint32_t context;
    std::uint32_t stream;
};

struct KernelRecord {
    Kind kind;
    std::array<std::byte, 2> unread_1;
    std::uint16_t registers;
    std::array<std::byte, 8> unread_2;
    Interval interval;
    std::array<std::byte, 8> unread_3;
    Place place;
    std::array<std::uint32_t, 3> grid;
    std::array<std::uint32_t, 3> block;
    std::uint32_t static_shared_bytes;
    std::uint32_t dynamic_shared_bytes;
    std::array<std::byte, 20> unread_4;
    const char* name;
    std::array<std::byte, 44> unread_5;
    std::uint32_t graph;
    std::array<std::byte, 16> unread_6;
    std::array<std::uint32_t, 3> cluster;
};

/// A copy, a copy between devices, or a fill.
struct TransferRecord {
    Kind kind;
    std::uint8_t direction;  ///< Not of a fill.
    std::uint64_t bytes;
    Interval interval;
    Place place;
};

struct ContextRecord {
    Kind kind;
    std::uint32_t context;
    std::array<std::byte, 12> unread;
    std::uint8_t is_green;
    std::uint16_t units;
};

enum Direction : std::uint8_t {
    host_to_device = 1,
    device_to_host = 2,
    host_to_array = 3,
    array_to_host = 4,
    array_to_array = 5,
    array_to_device = 6,
    device_to_array = 7,
    device_to_device = 8,
    host_to_host = 9,
    peer_to_peer = 10,
};

using BufferRequest = void (*)(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records);
using BufferReturn = void (*)(CUctx_st*, std::uint32_t, std::uint8_t* buffer, std::size_t size, std::size_t used);

// clang-format off
#define HEDDLE_CUPTI_FUNCTIONS(X)                                                \
    X(cuptiGetVersion, (std::uint32_t*))                                         \
    X(cuptiGetResultString, (Result, const char**))                              \
    X(cuptiActivityRegisterCallbacks, (BufferRequest, BufferReturn))             \
    X(cuptiActivityEnable, (Kind))                                               \
    X(cuptiActivityFlushAll, (std::uint32_t))                                    \
    X(cuptiActivityGetNextRecord, (std::uint8_t*, std::size_t, Record**))        \
    X(cuptiActivityGetNumDroppedRecords, (CUctx_st*, std::uint32_t, std::size_t*))

#define HEDDLE_CUPTI_DRIVER_FUNCTIONS(X)     \
    X(cuDriverGetVersion, (int*))            \
    X(cuDeviceGetCount, (int*))              \
    X(cuDeviceGet, (int*, int))              \
    X(cuDeviceGetName, (char*, int, int))    \
    X(cuDeviceGetAttribute, (int*, int, int))

/// Each is a field of spool::Gpu.
#define HEDDLE_CUPTI_GPU_ATTRIBUTES(X)                                  \
    X(major, COMPUTE_CAPABILITY_MAJOR, 75)                              \
    X(minor, COMPUTE_CAPABILITY_MINOR, 76)                              \
    X(units, MULTIPROCESSOR_COUNT, 16)                                  \
    X(unit_threads, MAX_THREADS_PER_MULTIPROCESSOR, 39)                 \
    X(unit_blocks, MAX_BLOCKS_PER_MULTIPROCESSOR, 106)                  \
    X(unit_registers, MAX_REGISTERS_PER_MULTIPROCESSOR, 82)             \
    X(unit_shared_bytes, MAX_SHARED_MEMORY_PER_MULTIPROCESSOR, 81)      \
    X(reserved_shared_bytes, RESERVED_SHARED_MEMORY_PER_BLOCK, 111)
// clang-format on

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HEDDLE_DECLARE(name, parameters) Result(*name) parameters = nullptr;
struct Functions {
    HEDDLE_CUPTI_FUNCTIONS(HEDDLE_DECLARE)
};
struct DriverFunctions {
    HEDDLE_CUPTI_DRIVER_FUNCTIONS(HEDDLE_DECLARE)
};
#undef HEDDLE_DECLARE

}  // namespace heddle::cupti
