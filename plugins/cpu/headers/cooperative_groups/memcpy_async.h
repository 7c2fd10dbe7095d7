// Copies that a group shares out. Here each thread's part is done at once, so to wait is to synchronise.
#pragma once
#pragma clang system_header

#include <cooperative_groups.h>

namespace cooperative_groups {

template <class Group, class T>
__HEDDLE_INLINE void memcpy_async(const Group& group, T* to, size_t to_count, const T* from, size_t from_count) {
    for (size_t i = group.thread_rank(); i < min(to_count, from_count); i += group.size()) {
        to[i] = from[i];
    }
}

template <class Group>
__HEDDLE_INLINE void memcpy_async(const Group& group, void* to, const void* from, size_t bytes) {
    memcpy_async(group, static_cast<char*>(to), bytes, static_cast<const char*>(from), bytes);
}

template <class Group>
__HEDDLE_INLINE void wait(const Group& group) {
    group.sync();
}

template <unsigned stages, class Group>
__HEDDLE_INLINE void wait_prior(const Group& group) {
    group.sync();
}

}  // namespace cooperative_groups
