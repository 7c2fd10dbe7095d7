// kernels.cu, line for line, in OpenCL C.

// OpenCL has no atomic addition of floats.
void add_atomically(volatile global float* total, float value) {
    int seen;
    do {
        seen = as_int(*total);
    } while (atomic_cmpxchg((volatile global int*)total, seen, as_int(as_float(seen) + value)) != seen);
}

kernel void saxpy(float a, global const float* x, global float* y, int n) {
    int i = get_global_id(0);
    if (i < n) {
        y[i] = a * x[i] + y[i];
    }
}

kernel void stencil(global const float* in, global float* out, int width, int height) {
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x > 0 && x < width - 1 && y > 0 && y < height - 1) {
        int i = y * width + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
    }
}

kernel void gaussians(global const float* x, global float* out, int n) {
    int i = get_global_id(0);
    if (i < n) {
        float sum = 0;
        for (int mean = 0; mean < 4; ++mean) {
            float d = x[i] - mean;
            sum += exp(-0.5f * d * d);
        }
        out[i] = sum;
    }
}

kernel void nearest_centre(global const float* x, global const float* y, global const float* centres, int k,
                           global int* labels, int n) {
    local float near[2 * 64];
    for (int c = get_local_id(0); c < 2 * k; c += get_local_size(0)) {
        near[c] = centres[c];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    int i = get_global_id(0);
    if (i < n) {
        float px = x[i], py = y[i], least = 3.4e38f;
        int label = 0;
        for (int c = 0; c < k; ++c) {
            float dx = px - near[2 * c], dy = py - near[2 * c + 1];
            float distance = dx * dx + dy * dy;
            if (distance < least) {
                least = distance;
                label = c;
            }
        }
        labels[i] = label;
    }
}

#define TILE 32

kernel void matrix_product(global const float* a, global const float* b, global float* c, int n) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int tx = get_local_id(0), ty = get_local_id(1);
    int row = get_group_id(1) * TILE + ty, column = get_group_id(0) * TILE + tx;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tile_a[ty][tx] = a[row * n + start + tx];
        tile_b[ty][tx] = b[(start + ty) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) {
            sum += tile_a[ty][k] * tile_b[k][tx];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}

#ifdef WITH_SHUFFLES
#define SUB_GROUPS_OF_32 __attribute__((intel_reqd_sub_group_size(32)))
float warp_sum(float value, local float* lanes) {
    for (int offset = 16; offset > 0; offset /= 2) {
        value += sub_group_shuffle(value, (get_sub_group_local_id() + offset) % 32);
    }
    return value;
}
#else
#define SUB_GROUPS_OF_32
float warp_sum(float value, local float* lanes) {
    int t = get_local_id(0);
    lanes[t] = value;
    for (int offset = 16; offset > 0; offset /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (t % 32 < offset) {
            lanes[t] += lanes[t + offset];
        }
    }
    return lanes[t];
}
#endif

// One warp cannot pass barriers alone, so one thread adds the warps' sums.
SUB_GROUPS_OF_32 kernel void shuffle_sum(global const float* x, global float* total, int n) {
    local float of_warp[32], lanes[256];
    int i = get_global_id(0);
    int lane = get_local_id(0) % 32, warp = get_local_id(0) / 32;
    float sum = warp_sum(i < n ? x[i] : 0, lanes);
    if (lane == 0) {
        of_warp[warp] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0) {
        for (int other = 1; other < get_local_size(0) / 32; ++other) {
            sum += of_warp[other];
        }
        add_atomically(total, sum);
    }
}

kernel void histogram(global const uchar* bytes, global uint* counts, int n) {
    local uint of_block[256];
    of_block[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        atomic_add(&of_block[bytes[i]], 1);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&counts[get_local_id(0)], of_block[get_local_id(0)]);
}

kernel void block_scan(global const int* in, global int* out, int n) {
    local int sums[256];
    int t = get_local_id(0), i = get_global_id(0);
    sums[t] = i < n ? in[i] : 0;
    for (int stride = 1; stride < get_local_size(0); stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int before = t >= stride ? sums[t - stride] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[t] += before;
    }
    if (i < n) {
        out[i] = sums[t];
    }
}

kernel void dot_product(global const float* x, global const float* y, global float* total, int n) {
    local float sums[512];
    float sum = 0;
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
        sum += x[i] * y[i];
    }
    sums[get_local_id(0)] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (get_local_id(0) < stride) {
            sums[get_local_id(0)] += sums[get_local_id(0) + stride];
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (get_local_id(0) == 0) {
        add_atomically(total, sums[0]);
    }
}

kernel void empty() {}
