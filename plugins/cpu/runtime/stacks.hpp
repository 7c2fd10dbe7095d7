#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <new>
#include <span>

namespace heddle::cpu::plugin {

/// Address space for fibers' stacks, which takes memory only where it is touched.
class Stacks {
public:
    Stacks() = default;
    Stacks(const Stacks&) = delete;
    Stacks& operator=(const Stacks&) = delete;
    ~Stacks() { release(); }

    void reserve(std::size_t count, std::size_t bytes_each) {
        // An odd number of cache lines apart, or the tops would all share one set of the cache.
        constexpr std::size_t line = 64;
        stride_ = (((bytes_each / line) + 1) | 1) * line;
        if (count * stride_ <= size_) {
            return;
        }
        release();
        void* start = mmap(nullptr, count * stride_, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
        if (start == MAP_FAILED) {
            throw std::bad_alloc();
        }
        start_ = static_cast<std::byte*>(start);
        size_ = count * stride_;
        madvise(start, size_, MADV_NOHUGEPAGE);
    }

    std::span<std::byte> operator[](std::size_t index) const { return {start_ + (index * stride_), stride_}; }

    void release() {
        if (size_ != 0) {
            munmap(start_, size_);
        }
        size_ = 0;
    }

private:
    std::byte* start_ = nullptr;
    std::size_t size_ = 0;
    std::size_t stride_ = 0;
};

}  // namespace heddle::cpu::plugin
