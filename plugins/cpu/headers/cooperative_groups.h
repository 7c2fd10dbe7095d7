// Cooperative groups: blocks and their tiles, some lanes of a warp, and a thread's place in its grid.
#pragma once
#pragma clang system_header

namespace cooperative_groups {

// A block, or some lanes of a warp. The other groups add what they know at compile time.
class thread_group {
public:
    // No lanes stands for the whole block.
    __HEDDLE_INLINE explicit thread_group(unsigned lanes) : lanes_(lanes) {}

    __HEDDLE_INLINE void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }
    __HEDDLE_INLINE unsigned thread_rank() const {
        return lanes_ == 0 ? __heddle::thread_rank() : __popc(lanes_ & ((1u << __heddle::lane()) - 1));
    }
    __HEDDLE_INLINE unsigned size() const {
        return lanes_ == 0 ? blockDim.x * blockDim.y * blockDim.z : __popc(lanes_);
    }
    __HEDDLE_INLINE unsigned num_threads() const { return size(); }
    __HEDDLE_INLINE unsigned __lanes() const { return lanes_; }

protected:
    unsigned lanes_;
};

class thread_block : public thread_group {
public:
    __HEDDLE_INLINE thread_block() : thread_group(0) {}

    static __HEDDLE_INLINE void sync() { __syncthreads(); }
    static __HEDDLE_INLINE unsigned thread_rank() { return __heddle::thread_rank(); }
    static __HEDDLE_INLINE unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __HEDDLE_INLINE unsigned num_threads() { return size(); }
    static __HEDDLE_INLINE dim3 group_index() { return blockIdx; }
    static __HEDDLE_INLINE dim3 thread_index() { return threadIdx; }
    static __HEDDLE_INLINE dim3 group_dim() { return blockDim; }
    static __HEDDLE_INLINE dim3 dim_threads() { return blockDim; }
};

class grid_group {
public:
    static __HEDDLE_INLINE unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __HEDDLE_INLINE unsigned long long num_blocks() {
        return (unsigned long long)gridDim.x * gridDim.y * gridDim.z;
    }
    static __HEDDLE_INLINE unsigned long long thread_rank() {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
    static __HEDDLE_INLINE unsigned long long size() { return num_blocks() * thread_block::size(); }
    static __HEDDLE_INLINE unsigned long long num_threads() { return size(); }
    static __HEDDLE_INLINE dim3 block_index() { return blockIdx; }
    static __HEDDLE_INLINE dim3 group_dim() { return gridDim; }
    static __HEDDLE_INLINE dim3 dim_blocks() { return gridDim; }
    static __HEDDLE_INLINE bool is_valid() { return false; }
    static __HEDDLE_REFUSED("a barrier across the grid") void sync();
};

// What groups within a warp share. `Group` turns a rank into a lane, and a set of lanes into a set of ranks.
template <class Group>
class __warp_group : public thread_group {
public:
    __HEDDLE_INLINE __warp_group(unsigned lanes, unsigned meta_rank, unsigned meta_size)
        : thread_group(lanes), meta_rank_(meta_rank), meta_size_(meta_size) {}

    __HEDDLE_INLINE unsigned meta_group_rank() const { return meta_rank_; }
    __HEDDLE_INLINE unsigned meta_group_size() const { return meta_size_; }
    __HEDDLE_INLINE void sync() const { __syncwarp(lanes_); }
    __HEDDLE_INLINE int any(int predicate) const { return __any_sync(lanes_, predicate); }
    __HEDDLE_INLINE int all(int predicate) const { return __all_sync(lanes_, predicate); }
    __HEDDLE_INLINE unsigned ballot(int predicate) const { return self().__ranks(__ballot_sync(lanes_, predicate)); }

    template <class Value>
    __HEDDLE_INLINE Value shfl(Value value, unsigned rank) const {
        return __heddle::shuffle(lanes_, value, self().__lane(rank % self().size()));
    }
    template <class Value>
    __HEDDLE_INLINE Value shfl_up(Value value, unsigned delta) const {
        const unsigned rank = self().thread_rank();
        return shfl(value, delta <= rank ? rank - delta : rank);
    }
    template <class Value>
    __HEDDLE_INLINE Value shfl_down(Value value, unsigned delta) const {
        const unsigned rank = self().thread_rank();
        return shfl(value, delta < self().size() - rank ? rank + delta : rank);
    }
    template <class Value>
    __HEDDLE_INLINE unsigned match_any(Value value) const {
        return self().__ranks(__match_any_sync(lanes_, value));
    }
    template <class Value>
    __HEDDLE_INLINE unsigned match_all(Value value, int& all_equal) const {
        return self().__ranks(__match_all_sync(lanes_, value, &all_equal));
    }

private:
    __HEDDLE_INLINE const Group& self() const { return static_cast<const Group&>(*this); }

    unsigned meta_rank_;
    unsigned meta_size_;
};

// The lanes of the caller's run of `size`, a power of two.
__HEDDLE_INLINE unsigned __tile_lanes(unsigned size) {
    return ~0u >> (32 - size) << (__heddle::lane() & -size);
}

template <unsigned Size>
class __narrow_tile : public __warp_group<__narrow_tile<Size>> {
public:
    __HEDDLE_INLINE __narrow_tile(unsigned rank_in_parent, unsigned parent_size)
        : __warp_group<__narrow_tile>(__tile_lanes(Size), rank_in_parent / Size, (parent_size + Size - 1) / Size) {}

    static __HEDDLE_CONSTEXPR unsigned size() { return Size; }
    static __HEDDLE_CONSTEXPR unsigned num_threads() { return Size; }
    static __HEDDLE_INLINE unsigned thread_rank() { return __heddle::lane() % Size; }
    template <class Value>
    __HEDDLE_INLINE Value shfl_xor(Value value, unsigned bits) const {
        return __heddle::shuffle(this->lanes_, value, __heddle::lane_xor(bits, Size));
    }

    static __HEDDLE_INLINE unsigned __lane(unsigned rank) { return __heddle::lane_at(rank, Size); }
    static __HEDDLE_INLINE unsigned __ranks(unsigned lanes) { return (lanes & __tile_lanes(Size)) >> __lane(0); }
};

// Several warps. The run time has no barrier for part of a block, so all of a block's tiles must wait together.
template <unsigned Size>
class __wide_tile {
public:
    __HEDDLE_INLINE __wide_tile(unsigned rank_in_parent, unsigned parent_size)
        : meta_rank_(rank_in_parent / Size), meta_size_(parent_size / Size) {}

    static __HEDDLE_CONSTEXPR unsigned size() { return Size; }
    static __HEDDLE_CONSTEXPR unsigned num_threads() { return Size; }
    static __HEDDLE_INLINE unsigned thread_rank() { return __heddle::thread_rank() % Size; }
    __HEDDLE_INLINE unsigned meta_group_rank() const { return meta_rank_; }
    __HEDDLE_INLINE unsigned meta_group_size() const { return meta_size_; }

    static __HEDDLE_INLINE void sync() {
        if (__syncthreads_count(1) != thread_block::size()) {
            __heddle_assert_fail("on the CPU, a block's tiles of over 32 threads all wait together", __FILE__,
                                 __LINE__);
        }
    }

    // The last thread of each warp gives a value. Combines those of the tile's first `warps`.
    template <class Value, class Operation>
    static __HEDDLE_INLINE Value __fold_warps(Value value, unsigned warps, Operation operation) {
        const Value* values = publish(value, 31);
        Value result = values[0];
        for (unsigned warp = 1; warp < warps; ++warp) {
            result = operation(result, values[warp]);
        }
        return result;
    }
    template <class Value>
    static __HEDDLE_INLINE Value shfl(Value value, unsigned rank) {
        return publish(value, rank % 32)[rank % Size / 32];
    }
    static __HEDDLE_INLINE int any(int predicate) {
        return __fold_warps(__any_sync(~0u, predicate), Size / 32, [](int a, int b) { return a | b; });
    }
    static __HEDDLE_INLINE int all(int predicate) { return !any(!predicate); }

private:
    // Gives the values of one lane of each of the tile's warps.
    template <class Value>
    static __HEDDLE_INLINE const Value* publish(Value value, unsigned lane) {
        __shared__ __align__(16) char bytes[32 * sizeof(Value)];
        Value* values = reinterpret_cast<Value*>(bytes) + __heddle::thread_rank() / Size * (Size / 32);
        sync();
        if (__heddle::lane() == lane) {
            values[thread_rank() / 32] = value;
        }
        sync();
        return values;
    }

    unsigned meta_rank_;
    unsigned meta_size_;
};

template <unsigned Size>
__device__ __heddle::If<(Size <= 32), __narrow_tile<Size>> __tile_for();
template <unsigned Size>
__device__ __heddle::If<(Size > 32), __wide_tile<Size>> __tile_for();

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public decltype(__tile_for<Size>()) {
    static_assert(Size >= 1 && Size <= 1024 && (Size & (Size - 1)) == 0, "a tile's size is a power of two");
    using Base = decltype(__tile_for<Size>());

public:
    using Base::Base;
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
public:
    using thread_block_tile<Size>::thread_block_tile;
};

class coalesced_group : public __warp_group<coalesced_group> {
public:
    using __warp_group::__warp_group;

    __HEDDLE_INLINE unsigned __lane(unsigned rank) const {
        unsigned rest = lanes_;
        for (; rank != 0; --rank) {
            rest &= rest - 1;
        }
        return __ffs(rest) - 1;
    }
    __HEDDLE_INLINE unsigned __ranks(unsigned lanes) const {
        unsigned result = 0;
        for (unsigned rest = lanes_, bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
            result |= lanes & rest & -rest ? bit : 0;
        }
        return result;
    }
};

// Older GPUs need this memory for wide tiles.
template <unsigned most_threads = 1024>
struct block_tile_memory {};

// clang-format off
template <unsigned n> __HEDDLE_INLINE thread_block this_thread_block(block_tile_memory<n>&) { return {}; }
__HEDDLE_INLINE thread_block this_thread_block() { return {}; }
__HEDDLE_INLINE grid_group this_grid() { return {}; }
__HEDDLE_INLINE thread_block_tile<1> this_thread() { return {0, 1}; }
__HEDDLE_INLINE coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

__HEDDLE_REFUSED("a barrier across the grid") void sync(const grid_group&);
__HEDDLE_REFUSE(this_cluster, "a cluster of blocks")

template <class Group> __HEDDLE_INLINE void sync(const Group& group) { group.sync(); }
template <class Group> __HEDDLE_INLINE auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> __HEDDLE_INLINE auto group_size(const Group& group) { return group.size(); }
// clang-format on

template <class Group>
constexpr bool __has_tiles = !__is_same(Group, grid_group) && !__is_same(Group, coalesced_group);

template <unsigned Size, class Parent, __heddle::If<__has_tiles<Parent>> = 0>
__HEDDLE_INLINE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return {parent.thread_rank(), parent.size()};
}

template <class Parent, __heddle::If<__has_tiles<Parent>> = 0>
__HEDDLE_INLINE thread_group tiled_partition(const Parent&, unsigned size) {
    if (size > 32 || __popc(size) != 1) {
        __heddle_assert_fail("a tile has 1, 2, 4, 8, 16 or 32 threads", __FILE__, __LINE__);
    }
    return thread_group(__tile_lanes(size));
}

// Divides lanes of a warp by their labels. The parts are in the order of their lowest lanes.
template <class Parent, class Label>
__HEDDLE_INLINE coalesced_group labeled_partition(const __warp_group<Parent>& parent, Label label) {
    const unsigned lanes = __match_any_sync(parent.__lanes(), label);
    const unsigned lowest = lanes & -lanes;
    const unsigned leaders = __ballot_sync(parent.__lanes(), lowest == 1u << __heddle::lane());
    return {lanes, unsigned(__popc(leaders & (lowest - 1))), unsigned(__popc(leaders))};
}

template <class Parent>
__HEDDLE_INLINE coalesced_group binary_partition(const __warp_group<Parent>& parent, bool side) {
    const unsigned chosen = __ballot_sync(parent.__lanes(), side);
    const unsigned lanes = side ? chosen : parent.__lanes() & ~chosen;
    const bool is_divided = lanes != parent.__lanes();
    return {lanes, is_divided && side, 1u + is_divided};
}

template <class Parent>
__HEDDLE_INLINE coalesced_group labeled_partition(const __warp_group<Parent>& parent, bool label) {
    return binary_partition(parent, label);
}

__HEDDLE_INLINE coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
    return labeled_partition(parent, parent.thread_rank() / size);
}

template <class Group, class Function, class... Arguments>
__HEDDLE_INLINE void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
    if (group.thread_rank() == 0) {
        function(std::forward<Arguments>(arguments)...);
    }
}

template <class Group, class Function, class... Arguments>
__HEDDLE_INLINE auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments) {
    using Result = decltype(function(std::forward<Arguments>(arguments)...));
    return group.shfl(group.thread_rank() == 0 ? function(std::forward<Arguments>(arguments)...) : Result(), 0);
}

}  // namespace cooperative_groups
