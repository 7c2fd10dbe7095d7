// Scans over the threads of a tile or a coalesced group.
#pragma once
#pragma clang system_header

#include <cooperative_groups/reduce.h>

namespace cooperative_groups {

template <class Group, class Value, class Operation = plus<Value>>
__HEDDLE_INLINE Value inclusive_scan(const Group& group, Value value, Operation operation = {}) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const Value earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) {
            value = operation(value, earlier);
        }
    }
    return value;
}

template <class Group, class Value, class Operation = plus<Value>>
__HEDDLE_INLINE Value exclusive_scan(const Group& group, Value value, Operation operation = {}) {
    const Value earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? Value{} : earlier;
}

}  // namespace cooperative_groups
