#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "cuda/context.hpp"
#include "cuda/memory.hpp"

namespace heddle::cuda {

/// Keeps released memory of one residence for reuse: the driver's allocations are slow, and its frees stall the GPU.
class Pool {
public:
    /// It keeps at most `idle_limit` bytes that nobody holds.
    Pool(Context& context, core::Residence residence, std::uint64_t idle_limit)
        : context_(context), residence_(residence), idle_limit_(idle_limit) {}

    /// Needs a Scope.
    std::shared_ptr<Memory> allocate(std::uint64_t bytes, Stream& stream);
    /// Needs a Scope. It waits for the work that may still use those blocks.
    void free_idle();

private:
    class Allocation;

    struct Block {
        Address address = 0;
        std::vector<Mark> unfinished;  ///< Work that may still use it.
    };
    using Blocks = std::multimap<std::uint64_t, Block>;

    /// A block travels in the node that holds it while it is idle, so that a release allocates nothing.
    using Node = Blocks::node_type;

    /// These two give an empty node where there is no block.
    Node reuse(std::uint64_t capacity, const Stream& stream);
    Node ask_driver(std::uint64_t capacity);
    [[noreturn]] void refuse(std::uint64_t bytes);
    void keep(Node& node);
    /// Empties the node once the driver has been asked to take the block.
    void free(Node& node);

    Context& context_;
    core::Residence residence_;
    std::uint64_t idle_limit_;

    std::mutex mutex_;
    Blocks idle_;  ///< By capacity.
    std::uint64_t idle_bytes_ = 0;
};

}  // namespace heddle::cuda
