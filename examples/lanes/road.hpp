// Generated frames, whose true lanes are known.
#pragma once

#include <string>
#include <vector>

#include "finder.hpp"

namespace lanes {

struct Shot {
    Picture picture;
    Lane truth;
};

/// A drive along a winding road.
std::vector<Shot> film(const heddle::Device& device, int count);

/// The furthest that either line is from its truth, in pixels along a row. Infinite if one was not found.
double error_of(const Lane& found, const Lane& truth);

/// The picture with the lane drawn on it, as a BMP file.
void save(const std::string& path, const Picture& picture, const Lane& lane);

}  // namespace lanes
