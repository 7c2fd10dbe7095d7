// Draws a frame's brightness. It follows camera.cuh.
using namespace lanes;

__device__ float noise(unsigned seed) {
    seed = (seed ^ (seed >> 16)) * 2654435761u;
    seed = (seed ^ (seed >> 13)) * 2246822519u;
    return (seed >> 8) / 16777216.f - 0.5f;
}

// How much of a pixel, `size` metres wide at x, the line's paint covers.
__device__ float painted(Line line, float x, float z, float size) {
    const float distance = fabsf(x - (line.offset + line.heading * z + line.bend * z * z));
    return __saturatef((0.075f - distance) / size + 0.5f);
}

// The left line is solid and the right one dashed. Verges and slanted shadows give edges that are not lines.
__global__ void draw_road(unsigned char* frame, Line left, Line right, float travelled, unsigned seed) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    float brightness = 215 - row * 0.1f;
    if (row > horizon) {
        const float z = focal * mount / (row - horizon);
        const float size = z / focal;
        const float x = (column - width / 2) * size;
        const float across = x - (left.offset + left.heading * z + left.bend * z * z);
        const float along = z + travelled;
        const float dash = fmodf(along, 6) < 3 ? painted(right, x, z, size) : 0;
        brightness = across < -1.2f || across > 8.5f ? 120 : 80 + 130 * (painted(left, x, z, size) + dash);
        brightness *= fmodf(along + 0.7f * x + 1000, 17) < 2.5f ? 0.55f : 1;
    }
    frame[row * width + column] = brightness + 24 * noise(seed * width * height + row * width + column);
}
