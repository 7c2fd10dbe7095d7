// Cooperative groups: blocks, tiles of up to a warp, the active lanes of a warp, and a thread's place in its grid.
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
    static __device__ void sync() __attribute__((unavailable("a CPU does not run all blocks of a grid at once")));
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

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public __warp_group<thread_block_tile<Size>> {
    static_assert(Size >= 1 && Size <= 32 && (Size & (Size - 1)) == 0,
                  "on a CPU, a tile has 1, 2, 4, 8, 16 or 32 threads");

public:
    __HEDDLE_INLINE thread_block_tile(unsigned rank_in_parent, unsigned parent_size)
        : __warp_group<thread_block_tile>(__tile_lanes(Size), rank_in_parent / Size, (parent_size + Size - 1) / Size) {}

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

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size> {
public:
    using thread_block_tile<Size>::thread_block_tile;
};

class coalesced_group : public __warp_group<coalesced_group> {
public:
    __HEDDLE_INLINE explicit coalesced_group(unsigned lanes) : __warp_group(lanes, 0, 1) {}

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

// clang-format off
__HEDDLE_INLINE thread_block this_thread_block() { return {}; }
__HEDDLE_INLINE grid_group this_grid() { return {}; }
__HEDDLE_INLINE thread_block_tile<1> this_thread() { return {0, 1}; }
__HEDDLE_INLINE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <class Group> __HEDDLE_INLINE void sync(const Group& group) { group.sync(); }
template <class Group> __HEDDLE_INLINE auto thread_rank(const Group& group) { return group.thread_rank(); }
template <class Group> __HEDDLE_INLINE auto group_size(const Group& group) { return group.size(); }
// clang-format on

template <class Group>
constexpr bool __has_tiles = __is_base_of(thread_group, Group) && !__is_same(Group, coalesced_group);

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

}  // namespace cooperative_groups
