// Finds the two lines of the lane ahead: edges, a warp to the top view, and a fit. It follows camera.cuh.
using namespace lanes;

constexpr float cell = top_span / top_width;

__device__ float z_of(int top_row) {
    return nearest + (farthest - nearest) * top_row / (top_height - 1);
}

__device__ float x_of(float top_column) {
    return (top_column - top_width / 2) * cell;
}

// Sobel's filter across the rows, scaled so that a step in brightness sums to 8 times its height.
__global__ void find_edges(const unsigned char* frame, short* edges) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    int edge = 0;
    if (column > 0 && column < width - 1 && row > 0 && row < height - 1) {
        const unsigned char* at = frame + row * width + column;
        edge = at[1 - width] - at[-1 - width] + 2 * (at[1] - at[-1]) + at[1 + width] - at[width - 1];
    }
    edges[row * width + column] = edge;
}

// A cell near the camera is several pixels wide. It sums them, so that no edge falls between two samples.
__global__ void warp_to_top(const short* edges, float* top) {
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const float scale = focal / z_of(row);
    const short* pixels = edges + __float2int_rn(horizon + mount * scale) * width;
    const float from = fmaxf(width / 2 + x_of(column - 0.5f) * scale + 0.5f, 0);
    const float to = fminf(width / 2 + x_of(column + 0.5f) * scale + 0.5f, width);
    float sum = 0;
    for (int pixel = from; pixel < to; ++pixel) {
        sum += pixels[pixel] * (fminf(to, pixel + 1) - fmaxf(from, pixel));
    }
    top[row * top_width + column] = sum / 8;
}

// Paint is a rise and then a fall, 15 cm apart. A shadow or a verge has only one of them.
__device__ float paint_at(const float* row, int column) {
    if (column < 4 || column >= top_width - 4) {
        return 0;
    }
    const float rise = row[column - 4] + row[column - 3] + row[column - 2];
    const float fall = row[column + 2] + row[column + 3] + row[column + 4];
    return fmaxf(fminf(rise, -fall) - 25, 0);
}

__device__ float warp_sum(float value) {
    for (int lanes = 16; lanes > 0; lanes /= 2) {
        value += __shfl_xor_sync(~0u, value, lanes);
    }
    return value;
}

// Weighted least squares for x = a + b t + c t^2. `sums` has those of w t^0..4, and then of w x t^0..2. A small
// penalty on b and c keeps the line straight where one dash is all that is seen.
__device__ float3 solve(const float* sums) {
    const float mean1 = sums[1] / sums[0], mean2 = sums[2] / sums[0], mean_x = sums[5] / sums[0];
    const float penalty = 1e-6f;
    const float s11 = mean2 - mean1 * mean1 + penalty;
    const float s12 = sums[3] / sums[0] - mean1 * mean2;
    const float s22 = sums[4] / sums[0] - mean2 * mean2 + penalty;
    const float x1 = sums[6] / sums[0] - mean_x * mean1, x2 = sums[7] / sums[0] - mean_x * mean2;
    const float determinant = s11 * s22 - s12 * s12;
    const float b = (x1 * s22 - x2 * s12) / determinant, c = (x2 * s11 - x1 * s12) / determinant;
    return make_float3(mean_x - b * mean1 - c * mean2, b, c);
}

// A block for each line, and a thread for each row of the top view. It starts half a lane to that side, and follows
// the paint outwards in three rounds. A line that is not found is NaN.
__global__ void fit_lines(const float* top, Line* lines) {
    constexpr int warps = top_height / 32;
    __shared__ float of_warps[warps][8];
    const float* row = top + threadIdx.x * top_width;
    const float z = z_of(threadIdx.x), t = z / farthest;
    float3 fit = make_float3(blockIdx.x == 0 ? -1.8f : 1.8f, 0, 0);
    for (int round = 1; round <= 3; ++round) {
        const bool looks = 5 * t < 1.5f * round + 0.6f && !isnan(fit.x);
        const int expected = looks ? (fit.x + fit.y * t + fit.z * t * t) / cell + top_width / 2 : 0;
        const int reach = round == 1 ? 48 : 16;
        float paint = 0, moment = 0;
        for (int column = expected - reach; looks && column <= expected + reach; ++column) {
            const float here = paint_at(row, column);
            paint += here;
            moment += here * x_of(column);
        }
        // An error in metres matters less, in pixels, the further away it is.
        const float w = paint / z, wx = moment / z;
        const float terms[8] = {w, w * t, w * t * t, w * t * t * t, w * t * t * t * t, wx, wx * t, wx * t * t};
        float sums[8] = {};
        for (int term = 0; term < 8; ++term) {
            const float sum = warp_sum(terms[term]);
            if (threadIdx.x % 32 == 0) {
                of_warps[threadIdx.x / 32][term] = sum;
            }
        }
        __syncthreads();
        for (int warp = 0; warp < warps; ++warp) {
            for (int term = 0; term < 8; ++term) {
                sums[term] += of_warps[warp][term];
            }
        }
        __syncthreads();
        fit = solve(sums);
    }
    if (threadIdx.x == 0) {
        lines[blockIdx.x] = {fit.x, fit.y / farthest, fit.z / (farthest * farthest)};
    }
}
