#pragma once

#include <heddle/heddle.h>

#include <array>
#include <bit>
#include <memory_resource>
#include <new>
#include <vector>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "core/error.hpp"
#include "core/launch.hpp"
#include "core/value.hpp"

namespace heddle::abi {

/// Fills a new Value in place: copying one that was just written takes longer than all of a launch's checks.
inline void read_value(const heddle_value& value, core::Value& read) {
    read.kind = value.kind;
    switch (value.kind) {
        case HEDDLE_VALUE_INTEGER: read.bits = static_cast<std::uint64_t>(value.as.integer); break;
        case HEDDLE_VALUE_UNSIGNED: read.bits = value.as.unsigned_integer; break;
        case HEDDLE_VALUE_REAL: read.bits = std::bit_cast<std::uint64_t>(value.as.real); break;
        case HEDDLE_VALUE_ARRAY:
        case HEDDLE_VALUE_STRUCT: ::new (&read.array) core::Array(read_array(value.as.array, "The array")); break;
        case HEDDLE_VALUE_NULL: break;
        case HEDDLE_VALUE_OTHER:
            read.description = value.as.description == nullptr ? "an object" : value.as.description;
            break;
        default:
            core::fail(HEDDLE_ERROR_ARGUMENT, "A value needs one of HEDDLE_VALUE_* as its kind, but has {}.",
                       value.kind);
    }
}

/// A launch's arguments, with no allocation for the usual few.
class Arguments {
public:
    /// `signature` gives the kernel's, and is called only for a refusal.
    template <class GetSignature>
    Arguments(const heddle_value* given, std::uint64_t count, const GetSignature& signature) {
        if (count > usual_count) {
            core::check_argument_count(signature(), count);
        }
        const std::span values = required_span(given, count, "A launch's arguments");
        values_.reserve(count);
        try {
            for (const heddle_value& value : values) {
                read_value(value, values_.emplace_back());
            }
        } catch (const core::Error& error) {
            core::check_argument_count(signature(), count);
            core::refuse_argument(signature(), values_.size() - 1, error.what());
        }
    }

    std::span<const core::Value> values() const { return values_; }

private:
    static constexpr std::size_t usual_count = 32;

    alignas(core::Value) std::array<std::byte, usual_count * sizeof(core::Value)> storage_;
    std::pmr::monotonic_buffer_resource arena_{storage_.data(), storage_.size()};
    std::pmr::vector<core::Value> values_{&arena_};
};

inline core::LaunchRequest read_request(const heddle_launch_options* options) {
    const auto given = read_sized(options, "heddle_launch_options");
    if ((given.flags & ~std::uint32_t{HEDDLE_LAUNCH_COVER | HEDDLE_LAUNCH_ASYNC | HEDDLE_LAUNCH_PREPARE}) != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A launch's flags must be HEDDLE_LAUNCH_* values, but are {:#x}.",
                   given.flags);
    }
    return {.queue = given.queue == nullptr ? nullptr : given.queue->queue.get(),
            .shape = {.grid = std::to_array(given.grid),
                      .block = std::to_array(given.block),
                      .shared_bytes = given.shared_bytes,
                      .cover = (given.flags & HEDDLE_LAUNCH_COVER) != 0},
            .async = (given.flags & HEDDLE_LAUNCH_ASYNC) != 0,
            .only_prepare = (given.flags & HEDDLE_LAUNCH_PREPARE) != 0};
}

}  // namespace heddle::abi
