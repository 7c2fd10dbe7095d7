// A thread's asynchronous copies to shared memory, which here are done at once.
#pragma once
#pragma clang system_header

__HEDDLE_INLINE void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
    memcpy(to, from, bytes - zeros);
    memset(static_cast<char*>(to) + bytes - zeros, 0, zeros);
}
__HEDDLE_INLINE void __pipeline_commit() {}
__HEDDLE_INLINE void __pipeline_wait_prior(size_t) {}
