#include "core/launch_shape.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace heddle::core {
namespace {

using Extent = std::array<std::uint64_t, 3>;

template <class... Args>
[[noreturn]] void refuse(const Kernel& kernel, fmt::format_string<Args...> reason, Args&&... args) {
    fail(HEDDLE_ERROR_ARGUMENT, "Cannot launch {} on {}: {}", kernel.signature.name, kernel.device->info().id,
         fmt::format(reason, std::forward<Args>(args)...));
}

std::array<std::uint32_t, 3> within(const Kernel& kernel, const char* what, const Extent& extent,
                                    const std::array<std::uint32_t, 3>& limit) {
    std::array<std::uint32_t, 3> checked{};
    for (std::size_t axis = 0; axis < extent.size(); ++axis) {
        if (extent[axis] == 0 || extent[axis] > limit[axis]) {
            refuse(kernel, "a {} may be from 1 x 1 x 1 to {}, but this one is {}.", what, fmt::join(limit, " x "),
                   fmt::join(extent, " x "));
        }
        checked[axis] = static_cast<std::uint32_t>(extent[axis]);
    }
    return checked;
}

/// 256 threads, or as many as a kernel with launch bounds allows.
Extent default_block(const Extent& threads, std::uint64_t most) {
    const std::uint64_t count = std::min<std::uint64_t>(256, most);
    const std::uint64_t width = threads[1] == 1 ? count : std::min<std::uint64_t>(16, count);
    return {width, count / width, 1};
}

}  // namespace

LaunchShape check_shape(const Kernel& kernel, const ShapeRequest& request) {
    const DeviceInfo& device = kernel.device->info();
    const FunctionLimits& limits = kernel.function->limits();
    LaunchShape shape;

    const bool takes_default = request.cover && request.block == Extent{};
    const Extent block = takes_default ? default_block(request.grid, limits.max_block_threads) : request.block;
    shape.block = within(kernel, "block", block, device.max_block);
    if (const std::uint64_t threads = block[0] * block[1] * block[2]; threads > limits.max_block_threads) {
        refuse(kernel, "a block may have {} threads{}, but this one has {}. Use more, smaller blocks.",
               limits.max_block_threads,
               limits.max_block_threads < device.max_block_threads ? " with this kernel's registers and launch bounds"
                                                                   : "",
               threads);
    }

    if (request.shared_bytes > device.max_shared_bytes - limits.static_shared_bytes) {
        refuse(kernel,
               "a block may have {} bytes of shared memory, but this one asks for {} beside the kernel's own {}.",
               device.max_shared_bytes, request.shared_bytes, limits.static_shared_bytes);
    }
    shape.shared_bytes = static_cast<std::uint32_t>(request.shared_bytes);

    Extent grid = request.grid;
    if (request.cover) {
        if (std::ranges::count(grid, 0) != 0) {
            refuse(kernel,
                   "it must cover at least 1 x 1 x 1 threads, but is to cover {}. Set unused dimensions to 1, and skip "
                   "a launch that has no work.",
                   fmt::join(grid, " x "));
        }
        for (std::size_t axis = 0; axis < grid.size(); ++axis) {
            grid[axis] = ((grid[axis] - 1) / block[axis]) + 1;
        }
    }
    shape.grid = within(kernel, "grid of blocks", grid, device.max_grid);
    return shape;
}

}  // namespace heddle::core
