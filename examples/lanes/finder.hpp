#pragma once

#include <array>
#include <cstdint>
#include <heddle/heddle.hpp>
#include <vector>

#include "camera.cuh"

namespace lanes {

/// A byte of brightness for each pixel.
using Picture = std::vector<std::uint8_t>;
/// The left line and the right one.
using Lane = std::array<Line, 2>;

inline constexpr const char* camera_source =
#include "embedded/camera.cuh.inc"
    ;

/// One camera's lane finder. Its work runs wherever its queue does.
class Finder {
public:
    static std::string source() {
        return std::string(camera_source) +
#include "embedded/finder.cu.inc"
            ;
    }

    Finder(const heddle::Module& module, const heddle::Queue& queue)
        : find_edges_(module.kernel("find_edges")),
          warp_to_top_(module.kernel("warp_to_top")),
          fit_lines_(module.kernel("fit_lines")),
          frame_(queue, std::uint64_t{width} * height),
          edges_(queue, std::uint64_t{width} * height),
          top_(queue, std::uint64_t{top_width} * top_height),
          lines_(queue, 2) {}

    Lane find(const Picture& picture) const {
        frame_.upload(picture);
        find_edges_.launch(heddle::Grid::cover({width, height}, {128, 4}), frame_, edges_);
        warp_to_top_.launch(heddle::Grid::cover({top_width, top_height}, {128, 2}), edges_, top_);
        fit_lines_.launch(heddle::Grid(2, top_height), top_, lines_);
        Lane lane{};
        lines_.download(lane);
        return lane;
    }

private:
    heddle::Kernel find_edges_;
    heddle::Kernel warp_to_top_;
    heddle::Kernel fit_lines_;
    heddle::Buffer<std::uint8_t> frame_;
    heddle::Buffer<std::int16_t> edges_;
    heddle::Buffer<float> top_;
    heddle::Buffer<Line> lines_;
};

}  // namespace lanes
