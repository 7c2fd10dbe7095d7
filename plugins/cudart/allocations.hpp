#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <span>

#include "runtime.hpp"

namespace heddle::cudart {

/// The memory that kernels may use, by address. Each piece is a buffer, so that checked mode knows its bounds.
class Allocations {
public:
    enum class Kind { device, host, variable };

    std::span<std::byte> add(Buffer buffer, Kind kind);
    /// False unless a piece of that kind starts there.
    bool remove(const void* start, Kind kind);
    void clear();

    /// From `address` to the end of its piece.
    std::optional<std::size_t> bytes_from(const void* address);
    std::size_t bytes_in_use();

private:
    struct Piece {
        Buffer buffer;
        std::size_t bytes;
        Kind kind;
    };

    std::mutex mutex_;
    std::map<std::uintptr_t, Piece, std::greater<>> pieces_;
};

}  // namespace heddle::cudart
