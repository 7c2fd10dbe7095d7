#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "core/device.hpp"

namespace heddle::core {

/// The device's copies of one launch's host arrays. Arrays that overlap on the host overlap on the device too.
class HostArrays {
public:
    struct Entry {
        std::span<std::byte> host;
        std::uint64_t alignment = 1;
        bool is_written = false;
        std::size_t argument = 0;
    };

    void add(const Entry& entry) { placed_.push_back({entry}); }
    bool empty() const { return placed_.empty(); }

    /// Call it after the last add(). Gives an array that an overlap leaves misaligned, or null.
    const Entry* lay_out();
    /// Sets each array's place in `addresses`, which has one for each argument. With `in_place`, those that are aligned
    /// as their copies would be are not copied.
    void copy_in(Queue& queue, std::span<std::uint64_t> addresses, bool in_place);
    /// After copy_in: an argument's copy, and where it starts in that.
    std::pair<std::shared_ptr<Memory>, std::uint64_t> copy_of(std::size_t argument) const;
    /// Downloads the written arrays: now, or by the next wait on `queue`.
    void copy_back(Queue& queue, bool by_wait) const;

private:
    struct Placed : Entry {
        std::size_t region = 0;
    };

    /// Host bytes that are copied as one.
    struct Region {
        std::span<std::byte> host;
        std::uint64_t padding = 0;  ///< Before the first byte, to align the array that needs it most.
        std::uint64_t alignment = 1;
        std::shared_ptr<Memory> memory;  ///< Null if it is used in place.
    };

    std::uint64_t offset_of(const Placed& array) const;

    std::vector<Placed> placed_;
    std::vector<Region> regions_;
};

}  // namespace heddle::core
