// Scans over the threads of a tile or a coalesced group.
#pragma once
#pragma clang system_header

#include <cooperative_groups/reduce.h>

namespace cooperative_groups {

template <class Group, class Value, class Operation = plus<Value>>
__HEDDLE_INLINE Value inclusive_scan(const __warp_group<Group>& lanes, Value value, Operation operation = {}) {
    const auto& group = static_cast<const Group&>(lanes);
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        const Value earlier = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) {
            value = operation(value, earlier);
        }
    }
    return value;
}

template <class Group, class Value, class Operation = plus<Value>>
__HEDDLE_INLINE Value exclusive_scan(const __warp_group<Group>& group, Value value, Operation operation = {}) {
    const Value earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? Value{} : earlier;
}

template <unsigned Size, class Value, class Operation = plus<Value>>
__HEDDLE_INLINE Value inclusive_scan(const __wide_tile<Size>& tile, Value value, Operation operation = {}) {
    const auto warp = tiled_partition<32>(tile);
    const Value within = inclusive_scan(warp, value, operation);
    const Value before = tile.__fold_warps(within, warp.meta_group_rank(), operation);
    return warp.meta_group_rank() == 0 ? within : operation(before, within);
}

template <unsigned Size, class Value, class Operation = plus<Value>>
__HEDDLE_INLINE Value exclusive_scan(const __wide_tile<Size>& tile, Value value, Operation operation = {}) {
    const auto warp = tiled_partition<32>(tile);
    const Value within = inclusive_scan(warp, value, operation);
    const Value before = tile.__fold_warps(within, warp.meta_group_rank(), operation);
    const Value earlier = warp.shfl_up(warp.meta_group_rank() == 0 ? within : operation(before, within), 1);
    return tile.thread_rank() == 0 ? Value{} : warp.thread_rank() == 0 ? before : earlier;
}

}  // namespace cooperative_groups
