// A level pinhole camera above a flat road, for the kernels and the host alike. On the road, x is metres to the right
// and z is metres ahead.
#ifndef LANES_CAMERA_CUH
#define LANES_CAMERA_CUH

namespace lanes {

inline constexpr int width = 1280;
inline constexpr int height = 720;
inline constexpr float horizon = 300;  // A row.
inline constexpr float focal = 1000;   // In pixels.
inline constexpr float mount = 1.5F;   // Above the road.

// The top view, whose first row is the nearest.
inline constexpr int top_width = 512;
inline constexpr int top_height = 256;
inline constexpr float nearest = 3.75F;
inline constexpr float farthest = 30;
inline constexpr float top_span = 12;

/// A painted line, along x = offset + heading z + bend z^2.
struct Line {
    float offset;
    float heading;
    float bend;
};

}  // namespace lanes

#endif
