#include "runtime/block.hpp"

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>
#include <memory>
#include <string>
#include <vector>

#include "check/runtime/checker.hpp"
#include "core/error.hpp"
#include "runtime/failure.hpp"
#include "runtime/per_thread.hpp"
#include "runtime/stacks.hpp"
#include "runtime/waits.hpp"

namespace heddle::cpu::plugin {
namespace {

// Boost's fibers unwind when dropped, and a kernel's frames cannot be unwound.
namespace context = boost::context::detail;
using For = Wait::For;

/// For the C library's printf and for spilled registers.
constexpr std::size_t stack_margin = std::size_t{96} << 10;
constexpr std::size_t recursion_bytes = std::size_t{64} << 10;
/// Stacks that a block may have filled further than this are not kept for the next launch.
constexpr std::size_t most_kept_bytes = std::size_t{16} << 20;
/// Few threads that are not spinning look at so many atomics, so few need a fiber for that alone.
constexpr std::uint32_t polls_per_turn = 64;

constexpr const char* deadlock =
    "it and other threads wait for one another for ever. Check that each lane in the mask of a shuffle, a vote or "
    "__syncwarp() makes that call with the same mask.";

void step(Extent& position, const Extent& extent) {
    for (std::size_t axis = 0; axis < 3 && ++position[axis] == extent[axis]; ++axis) {
        position[axis] = 0;
    }
}

class Worker;
thread_local Worker* worker = nullptr;

/// A fiber takes the block's threads in turn until one has to wait. That one keeps it, and the next gets a new one.
class Worker {
public:
    void run(const Blocks& blocks) {
        worker = this;
        prepare(blocks);
        const std::span shared(block_view_.shared, blocks.kernel->dynamic_shared_start + blocks.shared_bytes);
        const auto checker = blocks.is_checked ? std::make_unique<check::Checker>(blocks, shared) : nullptr;
        Extent position = position_in(blocks.grid, blocks.first);
        for (std::uint64_t done = 0; done < blocks.count; ++done) {
            std::ranges::copy(position, block_view_.indices.begin() + 3);
            run_block(checker.get());
            step(position, blocks.grid);
        }
        if (threads_ * blocks.kernel->local_bytes > most_kept_bytes) {
            other_stacks_.release();
        }
    }

    const ThreadView& view() const { return running_->view; }
    std::uint32_t rank() const { return running_->thread; }
    std::span<const std::byte> stack() const { return running_->stack; }

    /// Lets the other threads run until this one's wait is over, and gives its result.
    std::uint32_t wait(const Wait& wait) {
        Wait& own = waits_[running_->thread];
        own = wait;
        scheduler_ = context::jump_fcontext(scheduler_, nullptr).fctx;
        return own.result;
    }

    void poll() {
        if (++polls_ == polls_per_turn) {
            wait({For::nothing});
        }
    }

    /// The scheduler throws, and the fiber is dropped. So the text is made here, where nothing outlives the jump.
    template <class Describe>
    [[noreturn]] void stop(const Describe& describe) {
        failure_ = located(describe());
        wait({For::ever});
        __builtin_unreachable();
    }

    bool is_short_of_stack(const void* frame) const {
        return frame < running_->stack.data() + stack_margin + blocks_->kernel->local_bytes;
    }

private:
    struct alignas(shared_alignment) SharedPiece {
        std::array<std::byte, shared_alignment> bytes;
    };

    struct Fiber {
        ThreadView view;
        std::uint32_t thread;
        std::span<std::byte> stack;
        context::fcontext_t context;
    };

    void prepare(const Blocks& blocks) {
        blocks_ = &blocks;
        threads_ = blocks.block[0] * blocks.block[1] * blocks.block[2];
        failure_.clear();
        shared_.resize(((blocks.kernel->dynamic_shared_start + blocks.shared_bytes) / shared_alignment) + 1);
        std::ranges::copy(blocks.block, block_view_.indices.begin() + 6);
        std::ranges::copy(blocks.grid, block_view_.indices.begin() + 9);
        block_view_.shared = shared_.front().bytes.data();
        fibers_.reserve(threads_);  // A thread holds on to its view.
        waits_.resize(threads_);
    }

    /// `checker` may be null.
    void run_block(check::Checker* checker) {
        if (checker != nullptr) {
            checker->begin_block();
        }
        fibers_.clear();
        next_thread_ = 0;
        next_position_ = {};
        while (next_thread_ < threads_) {
            const std::span<std::byte> stack = new_stack();
            resume(fibers_.emplace_back(block_view_, 0, stack,
                                        context::make_fcontext(stack.data() + stack.size(), stack.size(), start)));
        }
        const auto is_live = [&](const Fiber& fiber) { return waits_[fiber.thread].what != For::ever; };
        while (std::ranges::any_of(fibers_, is_live)) {
            if (!end_waits(waits_)) {
                running_ = &*std::ranges::find_if(fibers_, is_live);
                throw core::Error(
                    HEDDLE_ERROR_FAULT,
                    located(checker == nullptr ? deadlock : checker->divergence.explain_deadlock(rank())));
            }
            for (Fiber& fiber : fibers_) {
                if (waits_[fiber.thread].what == For::nothing) {
                    resume(fiber);
                }
            }
        }
    }

    std::span<std::byte> new_stack() {
        const std::size_t bytes = stack_margin + recursion_bytes + (2 * blocks_->kernel->local_bytes);
        if (fibers_.empty()) {
            first_stack_.reserve(1, bytes);
            return first_stack_[0];
        }
        other_stacks_.reserve(threads_ - 1, bytes);
        return other_stacks_[fibers_.size() - 1];
    }

    void resume(Fiber& fiber) {
        running_ = &fiber;
        polls_ = 0;
        fiber.context = context::jump_fcontext(fiber.context, nullptr).fctx;
        if (!failure_.empty()) {
            throw core::Error(HEDDLE_ERROR_FAULT, failure_);
        }
    }

    static void start(context::transfer_t from) {
        Worker& self = *worker;
        Fiber& fiber = *self.running_;
        self.scheduler_ = from.fctx;
        while (self.next_thread_ < self.threads_) {
            fiber.thread = self.next_thread_++;
            std::ranges::copy(self.next_position_, fiber.view.indices.begin());
            step(self.next_position_, self.blocks_->block);
            self.polls_ = 0;
            self.blocks_->kernel->run_thread(self.blocks_->parameters);
            self.waits_[fiber.thread].what = For::ever;
        }
        context::jump_fcontext(self.scheduler_, nullptr);
    }

    std::string located(std::string_view cause) const {
        const std::span indices(view().indices);
        return plugin::located(indices.subspan(3, 3), indices.first(3), cause);
    }

    const Blocks* blocks_ = nullptr;
    std::uint32_t threads_ = 0;
    std::vector<SharedPiece> shared_;
    ThreadView block_view_{};  ///< All but threadIdx.
    std::uint32_t next_thread_ = 0;
    Extent next_position_{};
    std::vector<Fiber> fibers_;
    std::vector<Wait> waits_;  ///< One for each thread.
    Stacks first_stack_;
    Stacks other_stacks_;
    context::fcontext_t scheduler_ = nullptr;
    Fiber* running_ = nullptr;
    std::uint32_t polls_ = 0;
    std::string failure_;
};

}  // namespace

Extent position_in(const Extent& extent, std::uint64_t index) {
    return {static_cast<std::uint32_t>(index % extent[0]), static_cast<std::uint32_t>(index / extent[0] % extent[1]),
            static_cast<std::uint32_t>(index / extent[0] / extent[1])};
}

void run_blocks(const Blocks& blocks) {
    this_threads<Worker>().run(blocks);
}

const ThreadView* running_thread() {
    return &worker->view();
}

std::uint32_t running_rank() {
    return worker->rank();
}

std::span<const std::byte> running_stack() {
    return worker->stack();
}

void stop(std::string_view cause) {
    worker->stop([&] { return cause; });
}

void yield() {
    worker->wait({For::nothing});
}

void poll() {
    worker->poll();
}

void check_stack() {
    if (worker->is_short_of_stack(__builtin_frame_address(0))) {
        worker->stop(
            [] { return fmt::format("its recursion needs more than {} KiB of stack.", recursion_bytes >> 10); });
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
    worker->stop([&] { return cause_of_stop(expression, file, line); });
}

void trap() {
    fail_assertion(nullptr, nullptr, 0);
}

}  // namespace heddle::cpu::plugin
