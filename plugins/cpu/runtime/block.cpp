#include "runtime/block.hpp"

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "runtime/stacks.hpp"
#include "runtime/waits.hpp"

namespace heddle::cpu::plugin {
namespace {

// Boost's fibers unwind when dropped, and a kernel's frames cannot be unwound.
namespace context = boost::context::detail;
using For = Wait::For;
using Extent = std::array<std::uint32_t, 3>;

/// For the C library's printf and for spilled registers.
constexpr std::size_t stack_margin = std::size_t{96} << 10;
constexpr std::size_t recursion_bytes = std::size_t{64} << 10;

Extent position_in(const Extent& extent, std::uint64_t index) {
    return {static_cast<std::uint32_t>(index % extent[0]), static_cast<std::uint32_t>(index / extent[0] % extent[1]),
            static_cast<std::uint32_t>(index / extent[0] / extent[1])};
}

class Worker;
thread_local Worker* worker = nullptr;

class Worker {
public:
    void run(const Blocks& blocks) {
        worker = this;
        prepare(blocks);
        for (std::uint64_t block = blocks.first; block < blocks.first + blocks.count; ++block) {
            const Extent position = position_in(blocks.grid, block);
            for (ThreadView& view : views_) {
                std::ranges::copy(position, view.indices.begin() + 3);
            }
            run_block();
        }
    }

    const ThreadView& view() const { return views_[running_]; }

    /// Lets the other threads run until this one's wait is over, and gives its result.
    std::uint32_t wait(const Wait& wait) {
        waits_[fiber_] = wait;
        scheduler_ = context::jump_fcontext(scheduler_, nullptr).fctx;
        return waits_[fiber_].result;
    }

    /// Never returns: the scheduler throws, and the fiber is dropped.
    void stop(std::string_view cause) {
        failure_ =
            fmt::format("In block ({}), thread ({}): {}", fmt::join(std::span(view().indices).subspan(3, 3), ", "),
                        fmt::join(std::span(view().indices).first(3), ", "), cause);
        wait({For::ever});
    }

    bool is_short_of_stack(const void* frame) const {
        return frame < stacks_.bottom(fiber_) + stack_margin + blocks_->kernel->local_bytes;
    }

private:
    struct alignas(shared_alignment) SharedPiece {
        std::array<std::byte, shared_alignment> bytes;
    };

    void prepare(const Blocks& blocks) {
        blocks_ = &blocks;
        failure_.clear();
        shared_.resize(((blocks.kernel->dynamic_shared_start + blocks.shared_bytes) / shared_alignment) + 1);
        views_.resize(std::size_t{blocks.block[0]} * blocks.block[1] * blocks.block[2]);
        for (std::size_t thread = 0; thread < views_.size(); ++thread) {
            std::ranges::copy(position_in(blocks.block, thread), views_[thread].indices.begin());
            std::ranges::copy(blocks.block, views_[thread].indices.begin() + 6);
            std::ranges::copy(blocks.grid, views_[thread].indices.begin() + 9);
            views_[thread].shared = shared_.front().bytes.data();
        }
        // Threads that never wait take turns on one fiber.
        fibers_.resize(blocks.kernel->threads_cooperate != 0 ? views_.size() : 1);
        stacks_.reserve(fibers_.size(), stack_margin + recursion_bytes + (2 * blocks.kernel->local_bytes));
    }

    void run_block() {
        waits_.assign(fibers_.size(), {});
        for (std::size_t fiber = 0; fiber < fibers_.size(); ++fiber) {
            fibers_[fiber] = context::make_fcontext(stacks_.bottom(fiber + 1), stacks_.bytes_each(), start);
        }
        do {
            for (fiber_ = 0; fiber_ < fibers_.size(); ++fiber_) {
                if (waits_[fiber_].what == For::nothing) {
                    resume();
                }
            }
        } while (end_waits(waits_));
        if (const auto stuck = std::ranges::find_if(waits_, [](const Wait& wait) { return wait.what != For::ever; });
            stuck != waits_.end()) {
            core::fail(HEDDLE_ERROR_FAULT,
                       "In block ({}), threads wait for one another for ever. Check that each lane in the mask of a "
                       "shuffle, a vote or __syncwarp() makes that call with the same mask.",
                       fmt::join(std::span(view().indices).subspan(3, 3), ", "));
        }
    }

    void resume() {
        running_ = fibers_.size() == 1 ? running_ : fiber_;
        fibers_[fiber_] = context::jump_fcontext(fibers_[fiber_], nullptr).fctx;
        if (!failure_.empty()) {
            throw core::Error(HEDDLE_ERROR_FAULT, failure_);
        }
    }

    static void start(context::transfer_t from) {
        Worker& self = *worker;
        self.scheduler_ = from.fctx;
        for (std::size_t thread = self.fiber_; thread < self.views_.size(); thread += self.fibers_.size()) {
            self.running_ = thread;
            self.blocks_->kernel->run_thread(self.blocks_->parameters);
        }
        self.wait({For::ever});
    }

    const Blocks* blocks_ = nullptr;
    std::vector<SharedPiece> shared_;
    std::vector<ThreadView> views_;
    std::vector<context::fcontext_t> fibers_;
    std::vector<Wait> waits_;  ///< One for each fiber.
    Stacks stacks_;
    context::fcontext_t scheduler_ = nullptr;
    std::size_t fiber_ = 0;
    std::size_t running_ = 0;
    std::string failure_;
};

}  // namespace

void run_blocks(const Blocks& blocks) {
    thread_local Worker own;
    own.run(blocks);
}

const ThreadView* running_thread() {
    return &worker->view();
}

void yield() {
    worker->wait({For::nothing});
}

void check_stack() {
    if (worker->is_short_of_stack(__builtin_frame_address(0))) {
        worker->stop(fmt::format("its recursion needs more than {} KiB of stack.", recursion_bytes >> 10));
    }
}

int barrier(int predicate) {
    return static_cast<int>(worker->wait({.what = For::barrier, .value = predicate != 0 ? 1U : 0U}));
}

std::uint32_t shuffle(std::uint32_t mask, std::uint32_t value, std::uint32_t source_lane) {
    return worker->wait(
        {.what = For::shuffle, .mask = mask, .value = value, .source_lane = source_lane % warp_threads});
}

std::uint32_t ballot(std::uint32_t mask, int predicate) {
    return worker->wait({.what = For::ballot, .mask = mask, .value = predicate != 0 ? 1U : 0U});
}

std::uint32_t active_mask() {
    return worker->wait({.what = For::active_mask, .site = __builtin_return_address(0)});
}

void fail_assertion(const char* expression, const char* file, int line) {
    worker->stop(fmt::format("the assertion `{}` at {}:{} failed.", expression, file, line));
}

void trap() {
    worker->stop("it called __trap().");
}

}  // namespace heddle::cpu::plugin
