#include "runtime/gangs.hpp"

#include <algorithm>
#include <memory>
#include <new>

#include "core/error.hpp"
#include "runtime/block.hpp"
#include "runtime/failure.hpp"
#include "runtime/per_thread.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

/// Memory that a worker keeps from one launch to the next.
class Scratch {
public:
    std::byte* at_least(std::size_t bytes) {
        if (bytes > size_) {
            size_ = 0;
            start_.reset(new (alignment) std::byte[bytes]);
            size_ = bytes;
        }
        return start_.get();
    }

private:
    static constexpr std::align_val_t alignment{shared_alignment};
    struct Free {
        void operator()(std::byte* start) const { operator delete[](start, alignment); }
    };

    std::unique_ptr<std::byte, Free> start_;
    std::size_t size_ = 0;
};

std::string cause_in(const BlockView& view) {
    if (!view.is_out_of_step) {
        return cause_of_stop(view.expression, view.file, view.line);
    }
    return fmt::format(
        "its warp made a shuffle, a vote or __syncwarp() without some lanes of the mask, and those came to one later. "
        "The vector path cannot match such calls. Name only the lanes that make the same call, or compile with the "
        "flag {}.",
        scalar_path_flag);
}

}  // namespace

void run_vectorised_blocks(const Blocks& blocks) {
    const KernelRecord& kernel = *blocks.kernel;
    const std::size_t shared_bytes =
        (((kernel.dynamic_shared_start + blocks.shared_bytes) / shared_alignment) + 1) * shared_alignment;
    std::byte* memory = this_threads<Scratch>().at_least(shared_bytes + kernel.local_bytes);
    BlockView view{position_in(blocks.grid, blocks.first), blocks.grid, memory, memory + shared_bytes};
    // A longer run would drop the rows above from the cache before the next row reads them.
    const std::uint64_t longest_run = kernel.threads_cooperate != 0 ? 1 : (std::uint64_t{1} << 12) / blocks.block[0];
    for (std::uint64_t left = blocks.count; left > 0;) {
        const std::uint64_t run = std::min({left, longest_run, std::uint64_t{view.grid[0] - view.block[0]}});
        view.last_block_x = view.block[0] + static_cast<std::uint32_t>(run - 1);
        kernel.run_block(blocks.parameters, &view);
        if (view.stopped_thread != BlockView::nobody) {
            throw core::Error(HEDDLE_ERROR_FAULT,
                              located(view.block, position_in(blocks.block, view.stopped_thread), cause_in(view)));
        }
        left -= run;
        view.block[0] = view.last_block_x;
        for (std::size_t axis = 0; axis < view.block.size() && ++view.block[axis] == view.grid[axis]; ++axis) {
            view.block[axis] = 0;
        }
    }
    for (const Deferred& atomic : view.deferred) {
        atomic.apply(&atomic);
    }
}

}  // namespace heddle::cpu::plugin
