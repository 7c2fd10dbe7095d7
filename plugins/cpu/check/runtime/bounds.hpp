// Whether an access lies within the object that its pointer was derived from.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "check/interface.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin::check {

struct Access {
    const std::byte* address;
    std::uint64_t size;
    std::uint32_t how;
    const char* place;
};

class Bounds {
public:
    /// `shared` is all of the worker's shared memory.
    Bounds(const Blocks& blocks, std::span<const std::byte> shared);

    void begin_block() { stored_.clear(); }

    Origin parameter(std::uint32_t index, const std::byte* pointer, const char* name);
    void remember(std::uintptr_t location, const std::byte* pointer, Origin origin);
    /// Of a pointer that was loaded from `location`. If the block did not store it, its address decides.
    Origin recall(std::uintptr_t location, const std::byte* pointer);
    void copy(std::uintptr_t to, std::uintptr_t from, std::uint64_t size);

    /// Faults, or gives the object that holds the bytes.
    Origin check(Origin origin, const Access& access, std::uint64_t alignment);

    /// Such as "4 bytes at offset 40 (element 10) of the shared array tile".
    static std::string describe(Origin origin, const Access& access);

private:
    struct Stored {
        const std::byte* pointer;
        Origin origin;
    };

    Origin allocation_at(const std::byte* address);
    Origin anything_at(const Access& access);

    const Blocks& blocks_;
    std::span<const std::byte> shared_;
    Object all_shared_;
    Object stack_{Object::Kind::local, ""};
    std::vector<Object> parameters_;
    std::unordered_map<std::uintptr_t, Stored> stored_;
    /// By start, size and kind, since the heap may give an address out again.
    std::map<std::tuple<const std::byte*, std::uint64_t, Object::Kind>, Object> allocations_;
    /// Spares most look-ups the process's lock. Buffers that a launch uses outlive it.
    std::map<const std::byte*, const Object*, std::greater<>> buffers_;
};

}  // namespace heddle::cpu::plugin::check
