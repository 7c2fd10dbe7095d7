#pragma once

#include <bit>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/os/memory.hpp"
#include "cpu/live_ranges.hpp"

namespace heddle::cpu {

/// Where checked mode looks up a pointer that a kernel finds in a struct or a table.
inline LiveRanges<struct Buffers> live_buffers;

class HostMemory final : public core::Memory {
public:
    explicit HostMemory(std::uint64_t bytes) : size_(bytes) {
        constexpr std::size_t alignment = 256;  // As on a GPU, where kernels rely on it.
        // The spare byte keeps the end of one buffer from being the start of another.
        void* start = core::allocate_aligned(alignment, bytes + 1);
        if (start == nullptr) {
            core::fail(HEDDLE_ERROR_OUT_OF_MEMORY,
                       "Cannot allocate {} bytes on the CPU: the system refused. Release buffers, or work in parts.",
                       bytes);
        }
        start_.reset(static_cast<std::byte*>(start));
        live_buffers.add({start_.get(), bytes});
    }
    ~HostMemory() override { live_buffers.remove(start_.get()); }
    HostMemory(const HostMemory&) = delete;
    HostMemory& operator=(const HostMemory&) = delete;

    std::uint64_t address() const override { return std::bit_cast<std::uint64_t>(start_.get()); }
    std::uint64_t size() const override { return size_; }
    std::byte* host() const override { return start_.get(); }

private:
    std::unique_ptr<std::byte, void (*)(void*)> start_{nullptr, core::free_aligned};
    std::uint64_t size_;
};

}  // namespace heddle::cpu
