// Reductions over the threads of a tile or a coalesced group.
#pragma once
#pragma clang system_header

#include <cooperative_groups.h>

namespace cooperative_groups {

#define __HEDDLE_OPERATION(name, result)                           \
    template <class Value>                                         \
    struct name {                                                  \
        __HEDDLE_INLINE Value operator()(Value a, Value b) const { \
            return result;                                         \
        }                                                          \
    };
__HEDDLE_OPERATION(plus, a + b)
__HEDDLE_OPERATION(less, b < a ? b : a)
__HEDDLE_OPERATION(greater, a < b ? b : a)
__HEDDLE_OPERATION(bit_and, (a & b))
__HEDDLE_OPERATION(bit_or, a | b)
__HEDDLE_OPERATION(bit_xor, a ^ b)

template <unsigned Size, class Value, class Operation>
__HEDDLE_INLINE Value reduce(const __narrow_tile<Size>& tile, Value value, Operation operation) {
#pragma unroll
    for (unsigned distance = Size / 2; distance != 0; distance /= 2) {
        value = operation(value, tile.shfl_xor(value, distance));
    }
    return value;
}

template <unsigned Size, class Value, class Operation>
__HEDDLE_INLINE Value reduce(const __wide_tile<Size>& tile, Value value, Operation operation) {
    return tile.__fold_warps(reduce(tiled_partition<32>(tile), value, operation), Size / 32, operation);
}

template <class Value, class Operation>
__HEDDLE_INLINE Value reduce(const coalesced_group& group, Value value, Operation operation) {
    Value result = group.shfl(value, 0);
    for (unsigned rank = 1; rank < group.size(); ++rank) {
        result = operation(result, group.shfl(value, rank));
    }
    return result;
}

}  // namespace cooperative_groups
