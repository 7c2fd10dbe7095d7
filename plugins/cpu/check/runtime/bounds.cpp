#include "check/runtime/bounds.hpp"

#include <bit>

#include "check/runtime/fault.hpp"
#include "runtime/memory.hpp"

namespace heddle::cpu::plugin::check {
namespace {

using Kind = Object::Kind;

/// An address below this is taken for a member or an element of null.
constexpr std::uintptr_t null_reach = std::uintptr_t{1} << 16;

/// Wraps round for an address below `start`.
std::uint64_t offset_from(const std::byte* start, const std::byte* address) {
    return std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(start);
}

std::string name_of(Origin origin) {
    const Object& object = *origin.object;
    const auto named = [&](std::string_view storage, const char* unnamed) {
        return *object.name == '\0'
                   ? unnamed
                   : fmt::format("the {} {} {}", storage, object.element_size == 0 ? "variable" : "array", object.name);
    };
    switch (object.kind) {
        case Kind::parameter: return fmt::format("the parameter {}", object.name);
        case Kind::buffer: return fmt::format("the buffer at {}", fmt::ptr(origin.start));
        case Kind::heap: return "a block from malloc";
        case Kind::module_data: return "a module's data";
        case Kind::shared: return named("shared", "shared memory");
        case Kind::dynamic_shared: return fmt::format("the dynamic shared array {}", object.name);
        case Kind::local: return named("local", "local memory");
        case Kind::variable: return named("__device__", "a variable");
        default: return named("constant", "a constant");
    }
}

}  // namespace

Bounds::Bounds(const Blocks& blocks, std::span<const std::byte> shared)
    : blocks_(blocks),
      shared_(shared),
      all_shared_{Kind::shared, "", shared.size()},
      parameters_(blocks.sizes.size()) {}

Origin Bounds::parameter(std::uint32_t index, const std::byte* pointer, const char* name) {
    // Host code passes bare addresses, which have no size.
    if (blocks_.sizes.empty() ||
        (pointer != nullptr && blocks_.sizes[index].bytes == 0 && blocks_.sizes[index].element_bytes == 0)) {
        return allocation_at(pointer);
    }
    parameters_[index] = {Kind::parameter, name, blocks_.sizes[index].bytes, blocks_.sizes[index].element_bytes};
    return {pointer, &parameters_[index]};
}

void Bounds::remember(std::uintptr_t location, const std::byte* pointer, Origin origin) {
    stored_[location] = {pointer, origin};
}

Origin Bounds::recall(std::uintptr_t location, const std::byte* pointer) {
    const auto found = stored_.find(location);
    return found != stored_.end() && found->second.pointer == pointer ? found->second.origin : allocation_at(pointer);
}

void Bounds::copy(std::uintptr_t to, std::uintptr_t from, std::uint64_t size) {
    for (std::uint64_t offset = -from % sizeof(void*); !stored_.empty() && offset < size; offset += sizeof(void*)) {
        if (const auto found = stored_.find(from + offset); found != stored_.end()) {
            remember(to + offset, found->second.pointer, found->second.origin);
        } else {
            stored_.erase(to + offset);
        }
    }
}

Origin Bounds::allocation_at(const std::byte* address) {
    if (const auto near = buffers_.lower_bound(address);
        near != buffers_.end() && offset_from(near->first, address) <= near->second->size) {
        return {near->first, near->second};
    }
    const auto origin_of = [&](std::span<const std::byte> range, Kind kind) {
        const auto entry = allocations_.try_emplace({range.data(), range.size(), kind}, kind, "", range.size(), 0);
        return Origin{range.data(), &entry.first->second};
    };
    if (address == nullptr) {
        return {};
    }
    if (const auto buffer = blocks_.find_buffer(address); buffer.data() != nullptr) {
        const Origin origin = origin_of(buffer, Kind::buffer);
        buffers_[origin.start] = origin.object;
        return origin;
    }
    const auto block = kernel_heap.find(address);
    return block.data() == nullptr ? Origin{} : origin_of(block, Kind::heap);
}

Origin Bounds::anything_at(const Access& access) {
    if (offset_from(shared_.data(), access.address) < shared_.size()) {
        return {shared_.data(), &all_shared_};
    }
    if (const auto stack = running_stack(); offset_from(stack.data(), access.address) < stack.size()) {
        stack_.size = stack.size();
        return {stack.data(), &stack_};
    }
    if (const Origin origin = allocation_at(access.address); origin.object != nullptr) {
        return origin;
    }
    if (const auto data = module_data.find(access.address); data.data() != nullptr) {
        const auto entry = allocations_.try_emplace({data.data(), data.size(), Kind::module_data}, Kind::module_data,
                                                    "", data.size(), 0);
        return {data.data(), &entry.first->second};
    }
    if (const auto address = std::bit_cast<std::uintptr_t>(access.address); address < null_reach) {
        fault("{} {} {} at offset {} of a null pointer.", access.place, verb_of(access.how), bytes_text(access.size),
              address);
    }
    fault("{} {} {} at {}, outside every buffer. A pointer that a kernel is given in memory must be to a live buffer.",
          access.place, verb_of(access.how), bytes_text(access.size), fmt::ptr(access.address));
}

Origin Bounds::check(Origin origin, const Access& access, std::uint64_t alignment) {
    if (access.size == 0) {
        return origin;
    }
    if (origin.object == nullptr) {
        origin = anything_at(access);
    }
    const Kind kind = origin.object->kind;
    const std::uint64_t size = kind == Kind::dynamic_shared ? blocks_.shared_bytes : origin.object->size;
    const std::uint64_t offset = offset_from(origin.start, access.address);
    const auto refuse = [&](std::string_view reason) {
        fault("{} {} {}, {}.", access.place, verb_of(access.how), describe(origin, access), reason);
    };
    if (origin.start == nullptr) {
        refuse("which is null");
    }
    if (offset > size || access.size > size - offset) {
        refuse(fmt::format("outside its {}{}", bytes_text(size),
                           kind == Kind::dynamic_shared ? ". The launch sets that size" : ""));
    }
    // A GPU's compiler aligns these two as their accesses need.
    const bool is_movable = kind == Kind::local || kind == Kind::constant;
    if (((is_movable ? offset : offset_from(nullptr, access.address)) & (alignment - 1)) != 0) {
        refuse(fmt::format("which is misaligned: the address must be a multiple of {}", alignment));
    }
    if (kind == Kind::constant && (access.how & writes) != 0) {
        refuse("which a kernel may only read");
    }
    if (kind == Kind::heap && kernel_heap.find(origin.start).data() != origin.start) {
        refuse("which was freed");
    }
    return origin;
}

std::string Bounds::describe(Origin origin, const Access& access) {
    const auto offset = static_cast<std::int64_t>(offset_from(origin.start, access.address));
    const auto element_size = static_cast<std::int64_t>(origin.object->element_size);
    const bool is_element = element_size > 1 && offset % element_size == 0;
    return fmt::format("{} at offset {}{} of {}", bytes_text(access.size), offset,
                       is_element ? fmt::format(" (element {})", offset / element_size) : "", name_of(origin));
}

}  // namespace heddle::cpu::plugin::check
