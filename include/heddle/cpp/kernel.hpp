#pragma once

#include <heddle/heddle.h>

#include <array>
#include <concepts>
#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/queue.hpp>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace heddle {

/// A size in one, two or three dimensions: `n` or `{width, height}`.
struct Extent {
    template <std::integral X, std::integral Y = int, std::integral Z = int>
    constexpr Extent(X along_x, Y along_y = 1, Z along_z = 1)  // NOLINT(*-explicit-*)
        : x(static_cast<std::uint64_t>(along_x)),
          y(static_cast<std::uint64_t>(along_y)),
          z(static_cast<std::uint64_t>(along_z)) {}

    std::uint64_t x;
    std::uint64_t y;
    std::uint64_t z;
};

/// The shape of a launch, and where it runs.
class Grid {
public:
    Grid(Extent blocks, Extent block)
        : options_{sizeof options_, nullptr, {blocks.x, blocks.y, blocks.z}, {block.x, block.y, block.z}, 0, 0} {}

    /// Enough blocks for `threads`. A block is 256 threads unless it is given.
    static Grid cover(Extent threads, Extent block = {0, 0, 0}) {
        Grid grid(threads, block);
        grid.options_.flags = HEDDLE_LAUNCH_COVER;
        return grid;
    }

    /// With dynamic shared memory.
    [[nodiscard]] Grid shared(std::uint64_t bytes) const {
        Grid grid = *this;
        grid.options_.shared_bytes = bytes;
        return grid;
    }

    /// `queue` must live until the launch.
    [[nodiscard]] Grid on(const Queue& queue) const {
        Grid grid = *this;
        grid.options_.queue = queue.handle();
        return grid;
    }

    const heddle_launch_options& c_options() const { return options_; }

private:
    heddle_launch_options options_;
};

/// Its strings live as long as it does.
class Kernel : public detail::Handle<heddle_kernel, heddle_kernel_release> {
public:
    using Handle::Handle;

    std::string_view name() const { return info().name; }
    std::string_view signature() const { return info().signature; }
    /// How the CPU runs it, "vector" or "scalar", and why. Empty for a GPU.
    std::string_view path() const { return info().path; }
    std::string_view path_reason() const { return info().path_reason; }

    std::vector<heddle_parameter_info> parameters() const {
        std::vector<heddle_parameter_info> all(info().parameter_count);
        for (std::uint64_t index = 0; index < all.size(); ++index) {
            all[index] = detail::result_of<heddle_parameter_info>(heddle_kernel_get_parameter, handle(), index);
        }
        return all;
    }

    /// Takes numbers, host ranges, buffers, structs and nullptr. With a host range it returns when the results are
    /// back; with buffers alone, once queued.
    template <class... Args>
    void launch(const Grid& grid, Args&&... args) const {
        launch_values(grid, std::array<heddle_value, sizeof...(Args)>{to_value(std::forward<Args>(args))...});
    }

    /// Returns once queued. Host ranges must stay alive and untouched until the queue's wait().
    template <class... Args>
    void launch_async(const Grid& grid, Args&&... args) const {
        launch_values(grid, std::array<heddle_value, sizeof...(Args)>{to_value(std::forward<Args>(args))...},
                      HEDDLE_LAUNCH_ASYNC);
    }

    /// For arguments that are known only at run time: see to_value. `flags` may be HEDDLE_LAUNCH_ASYNC or
    /// HEDDLE_LAUNCH_PREPARE.
    void launch_values(const Grid& grid, std::span<const heddle_value> values, std::uint32_t flags = 0) const {
        heddle_launch_options options = grid.c_options();
        options.flags |= flags;
        check(heddle_launch(handle(), &options, values.data(), values.size()));
    }

private:
    heddle_kernel_info info() const { return detail::result_of<heddle_kernel_info>(heddle_kernel_get_info, handle()); }
};

}  // namespace heddle
