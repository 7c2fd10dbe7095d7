// What every random kernel may call.
using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

struct Item {
    u8 tag;
    i16 small;
    u32 word;
    u64 wide;
    float real;
};

// Every bit of every value that is noted, and their order, reaches the digest.
template <class T>
__device__ void note(u32& digest, T value) {
    digest = digest * 31 + u32(value) + (sizeof(T) == 8 ? u32(u64(value) >> 32) * 7 : 0);
}

// Keeps out NaNs, whose bits differ between devices, and what no integer can hold.
template <class T>
__device__ T tame(T real) {
    return real > T(-1e6) && real < T(1e6) ? real : T(1.5);
}

// The CPU defines every division. A GPU survives them all too, but promises no result.
template <class T>
__device__ T divisor(T value) {
#ifdef AGAINST_GPU
    return value == 0 || value == T(-1) ? 3 : value;
#else
    return value;
#endif
}

__device__ u32 first_above(const u32* values, u32 count, u32 bound) {
    for (u32 index = 0; index < count; ++index) {
        if (values[index] > bound) {
            return index;
        }
    }
    return 99;
}

__device__ __noinline__ u32 common_factor(u32 first, u32 second) {
    while (second != 0) {
        const u32 rest = first % second;
        first = second;
        second = rest;
    }
    return first;
}

__device__ void put_in_order(u32& low, u32& high) {
    if (low > high) {
        const u32 was_low = low;
        low = high;
        high = was_low;
    }
}

__device__ Item changed(Item item, u32 by) {
    if (by % 3 == 0) {
        item.tag ^= by;
        return item;
    }
    return {item.tag, i16(by), item.word + by, item.wide * 3 + item.small, item.real};
}

__device__ void put(uint4& cell, const Item&, uint4 quad) {
    cell = quad;
}
__device__ void put(uchar4& cell, const Item& item, uint4 quad) {
    cell = make_uchar4(item.tag, quad.x, quad.y, quad.z);
}
__device__ void put(float2& cell, const Item& item, uint4 quad) {
    cell = make_float2(item.real, quad.w);
}
// Field by field, since a copy of the whole leaves its padding open.
__device__ void put(Item& cell, const Item& item, uint4) {
    cell.tag = item.tag;
    cell.small = item.small;
    cell.wide = item.wide;
}

// The lane that each shuffle reads, as CUDA's guide gives it. To read one that takes no part is undefined.
__device__ u32 source_of_shfl_sync(u32 lane, u32 index, u32 width) {
    return lane / width * width + index % width;
}
__device__ u32 source_of_shfl_up_sync(u32 lane, u32 delta, u32 width) {
    return lane % width >= delta ? lane - delta : lane;
}
__device__ u32 source_of_shfl_down_sync(u32 lane, u32 delta, u32 width) {
    return lane % width + delta < width ? lane + delta : lane;
}
__device__ u32 source_of_shfl_xor_sync(u32 lane, u32 bits, u32 width) {
    return (lane ^ bits) / width <= lane / width ? lane ^ bits : lane;
}
