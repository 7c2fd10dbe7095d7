#include "check/runtime/checker.hpp"

#include <algorithm>
#include <exception>

#include "check/runtime/fault.hpp"
#include "runtime/memory.hpp"

namespace heddle::cpu::plugin::check {
namespace {

thread_local Checker* checker = nullptr;

/// Makes what `function` throws stop the launch, since a kernel's frames cannot be unwound.
template <auto function>
struct Guarded;

template <class Result, class... Parameters, Result (*function)(Parameters...)>
struct Guarded<function> {
    static Result call(Parameters... arguments) {
        try {
            return function(arguments...);
        } catch (const std::exception& error) {
            checker->failure = error.what();
        }
        stop(checker->failure);
    }
};

Origin parameter(std::uint32_t index, const std::byte* pointer, const char* name) {
    return checker->bounds.parameter(index, pointer, name);
}

void remember(Origin origin, std::uintptr_t location, const std::byte* pointer) {
    checker->bounds.remember(location, pointer, origin);
}

Origin recall(std::uintptr_t location, const std::byte* pointer) {
    return checker->bounds.recall(location, pointer);
}

void copy(std::uintptr_t to, std::uintptr_t from, std::uint64_t size) {
    checker->bounds.copy(to, from, size);
}

void before_access(Origin origin, const std::byte* address, std::uint64_t size, std::uint64_t alignment,
                   std::uint32_t how, const char* place) {
    const std::uint32_t thread = running_rank();
    const bool is_write = (how & writes) != 0;
    origin = checker->bounds.check(origin, {address, size, how, place}, alignment);
    checker->latest[thread][is_write ? 1 : 0] = origin;
    if (is_write && size != 0 && origin.object->kind != Object::Kind::local) {
        checker->divergence.act(thread, place);
    }
}

void after_access(const std::byte* address, std::uint64_t size, std::uint32_t how, const char* place) {
    if (!checker->has_shared_memory) {
        return;
    }
    const std::uint32_t thread = running_rank();
    const Access access{address, size, how, place};
    if ((how & (synchronises | reads | is_blind)) == (synchronises | reads)) {
        checker->order.acquire(thread, address);
    }
    if (const auto rival = checker->races.record(thread, access)) {
        fault(
            "a race in shared memory. {} {} {}, which {} {} at {}. Put __syncthreads() between the two, or use "
            "atomics.",
            place, verb_of(how), Bounds::describe(checker->latest[thread][(how & writes) != 0 ? 1 : 0], access),
            thread_name(checker->blocks.block, rival->thread), verb_of(rival->how), rival->place);
    }
    if ((how & (synchronises | writes)) == (synchronises | writes)) {
        checker->order.release(thread, address);
    }
}

void before_free(const std::byte* memory, const char* place) {
    if (memory != nullptr && kernel_heap.find(memory).data() != memory) {
        fault("{} frees memory that is not from malloc, or was freed before.", place);
    }
}

void fault_if(std::uint32_t condition, const char* cause, const char* place) {
    if (condition != 0) {
        fault("{} {}.", place, cause);
    }
}

void enter_barrier(std::uint32_t barrier, const char* place) {
    checker->divergence.enter_barrier(running_rank(), barrier, place);
}

void leave_barrier() {
    if (checker->divergence.leave_barrier(running_rank())) {
        checker->order.barrier();
    }
}

void before_print(const char* place) {
    checker->divergence.act(running_rank(), place);
}

void rejoin(std::uint32_t barrier, std::uint32_t mark) {
    checker->divergence.rejoin(running_rank(), barrier, mark);
}

void enter_warp_wait(const char* place) {
    checker->divergence.enter_warp_wait(running_rank(), place);
}

void leave_warp_wait(std::uint32_t mask) {
    if (checker->has_shared_memory) {
        checker->order.leave_warp_wait(running_rank(), mask);
    }
}

template <auto function>
std::pair<std::string_view, void*> hook(std::string_view name) {
    return {name, reinterpret_cast<void*>(&Guarded<function>::call)};
}

}  // namespace

Checker::Checker(const Blocks& launched, std::span<const std::byte> shared)
    : blocks(launched),
      has_shared_memory(!shared.empty()),
      bounds(blocks, shared),
      order(blocks.block[0] * blocks.block[1] * blocks.block[2]),
      races(shared, order),
      divergence(blocks.block),
      latest(std::size_t{blocks.block[0]} * blocks.block[1] * blocks.block[2]) {
    checker = this;
}

void Checker::begin_block() {
    bounds.begin_block();
    order.barrier();
    divergence.reset();
}

void* hook_named(std::string_view name) {
    const std::array hooks{
        hook<parameter>(parameter_hook),
        hook<remember>(remember_hook),
        hook<recall>(recall_hook),
        hook<copy>(copy_hook),
        hook<before_access>(access_hook),
        hook<after_access>(accessed_hook),
        hook<before_free>(free_hook),
        hook<fault_if>(fault_hook),
        hook<enter_barrier>(enter_barrier_hook),
        hook<leave_barrier>(leave_barrier_hook),
        hook<before_print>(print_hook),
        hook<rejoin>(rejoin_hook),
        hook<enter_warp_wait>(enter_warp_wait_hook),
        hook<leave_warp_wait>(leave_warp_wait_hook),
    };
    const auto* found = std::ranges::find_if(hooks, [&](const auto& entry) { return entry.first == name; });
    return found == hooks.end() ? nullptr : found->second;
}

}  // namespace heddle::cpu::plugin::check
