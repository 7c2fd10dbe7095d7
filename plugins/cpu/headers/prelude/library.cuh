// The parts of the C and C++ libraries that a kernel has with no #include.
#pragma once

#include "runtime.cuh"

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef long clock_t;

#ifndef __HEDDLE_HOST_CODE__
#define NULL __null
#define offsetof(type, member) __builtin_offsetof(type, member)

#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __heddle_assert_fail(#__VA_ARGS__, __FILE__, __LINE__))
#endif
#endif

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* __heddle_c_malloc(size_t size);
__device__ void __heddle_c_free(void* memory);
}

namespace std {
enum class align_val_t : size_t;
}  // namespace std

// clang-format off
static __HEDDLE_INLINE void* malloc(size_t size) { return __heddle_c_malloc(size); }
static __HEDDLE_INLINE void free(void* memory) { __heddle_c_free(memory); }
static __HEDDLE_INLINE void* memcpy(void* to, const void* from, size_t n) { return __builtin_memcpy(to, from, n); }
static __HEDDLE_INLINE void* memset(void* to, int byte, size_t n) { return __builtin_memset(to, byte, n); }
static __HEDDLE_INLINE clock_t clock() { return __builtin_readcyclecounter(); }
__HEDDLE_INLINE long long clock64() { return __builtin_readcyclecounter(); }
[[noreturn]] __HEDDLE_INLINE void __trap() { __heddle_trap(); }
[[noreturn]] __HEDDLE_INLINE void __brkpt() { __heddle_trap(); }

__HEDDLE_INLINE void* operator new(size_t size) { return malloc(size); }
__HEDDLE_INLINE void* operator new[](size_t size) { return malloc(size); }
__HEDDLE_INLINE void* operator new(size_t, void* place) noexcept { return place; }
__HEDDLE_INLINE void* operator new[](size_t, void* place) noexcept { return place; }
__HEDDLE_INLINE void operator delete(void* memory) noexcept { free(memory); }
__HEDDLE_INLINE void operator delete[](void* memory) noexcept { free(memory); }
__HEDDLE_INLINE void operator delete(void* memory, size_t) noexcept { free(memory); }
__HEDDLE_INLINE void operator delete[](void* memory, size_t) noexcept { free(memory); }

// An object that needs more alignment than malloc's has the allocation's start just before it.
#define __HEDDLE_OVERALIGNED(...) \
    __HEDDLE_INLINE void* operator new __VA_ARGS__(size_t size, std::align_val_t step) { \
        char* start = (char*)malloc(size + size_t(step)); \
        char* object = start + (size_t(step) - size_t(start) % size_t(step)); \
        ((void**)object)[-1] = start; \
        return object; \
    } \
    __HEDDLE_INLINE void operator delete __VA_ARGS__(void* object, std::align_val_t) noexcept { \
        free(object == nullptr ? nullptr : ((void**)object)[-1]); \
    } \
    __HEDDLE_INLINE void operator delete __VA_ARGS__(void* object, size_t, std::align_val_t step) noexcept { \
        operator delete(object, step); \
    }
__HEDDLE_OVERALIGNED() __HEDDLE_OVERALIGNED([])
// clang-format on

// Host code has the real C++ library.
#ifndef __HEDDLE_HOST_CODE__
    namespace std {
    template <class T>
    __HEDDLE_CONSTEXPR __remove_reference_t(T)&& move(T && value) noexcept {
        return static_cast<__remove_reference_t(T)&&>(value);
    }
    template <class T>
    __HEDDLE_CONSTEXPR T&& forward(__remove_reference_t(T)& value) noexcept {
        return static_cast<T&&>(value);
    }
    template <class T>
    __HEDDLE_CONSTEXPR T&& forward(__remove_reference_t(T)&& value) noexcept {
        return static_cast<T&&>(value);
    }

    // The compiler fills in the two members.
    template <class T>
    class initializer_list {
    public:
        using value_type = T;
        __HEDDLE_CONSTEXPR const T* begin() const noexcept { return first_; }
        __HEDDLE_CONSTEXPR const T* end() const noexcept { return first_ + size_; }
        __HEDDLE_CONSTEXPR size_t size() const noexcept { return size_; }

    private:
        const T* first_ = nullptr;
        size_t size_ = 0;
    };

}  // namespace std
#endif
