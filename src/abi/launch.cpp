// The entry point that runs a kernel.
#include "core/launch.hpp"

#include <array>
#include <memory_resource>
#include <vector>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/values.hpp"

using namespace heddle;
using namespace heddle::abi;

namespace {

core::LaunchRequest read_request(const heddle_launch_options* options) {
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

}  // namespace

heddle_status heddle_launch(heddle_kernel* kernel, const heddle_launch_options* options, const heddle_value* arguments,
                            uint64_t argument_count) {
    return guarded([&] {
        const core::Kernel& known = *required(kernel, "heddle_launch: kernel").kernel;
        core::check_argument_count(known.signature, argument_count);
        if (argument_count != 0) {
            required(arguments, "heddle_launch: arguments");
        }
        alignas(core::Value) std::array<std::byte, 32 * sizeof(core::Value)> storage;
        std::pmr::monotonic_buffer_resource arena(storage.data(), storage.size());
        std::pmr::vector<core::Value> values(&arena);
        values.reserve(argument_count);
        try {
            for (const heddle_value& argument : std::span(arguments, argument_count)) {
                read_value(argument, values.emplace_back());
            }
        } catch (const core::Error& error) {
            core::refuse_argument(known.signature, values.size() - 1, error.what());
        }
        core::launch(known, read_request(options), values);
    });
}
