#pragma once

#include <bit>
#include <cstdlib>

#include "core/device.hpp"
#include "core/error.hpp"

namespace heddle::cpu {

class HostMemory final : public core::Memory {
public:
    explicit HostMemory(std::uint64_t bytes) : size_(bytes) {
        constexpr std::size_t alignment = 256;  // As on a GPU, where kernels rely on it.
        void* start = nullptr;
        if (posix_memalign(&start, alignment, bytes) != 0) {
            core::fail(HEDDLE_ERROR_OUT_OF_MEMORY,
                       "Cannot allocate {} bytes on the CPU: the system refused. Release buffers, or work in parts.",
                       bytes);
        }
        start_.reset(static_cast<std::byte*>(start));
    }

    std::uint64_t address() const override { return std::bit_cast<std::uint64_t>(start_.get()); }
    std::uint64_t size() const override { return size_; }
    std::byte* host() const override { return start_.get(); }

private:
    std::unique_ptr<std::byte, void (*)(void*)> start_{nullptr, std::free};
    std::uint64_t size_;
};

}  // namespace heddle::cpu
