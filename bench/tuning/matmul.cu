// c = a b, of n x n matrices. A block of block_size_x by block_size_y threads, as Kernel Tuner names them, takes DEPTH
// columns of a and rows of b at a time through shared memory. Each thread keeps ROWS by COLUMNS sums.
extern "C" __global__ void __launch_bounds__(block_size_x* block_size_y)
    matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c, int n) {
    constexpr int height = block_size_y * ROWS;
    constexpr int width = block_size_x * COLUMNS;
    constexpr int threads = block_size_x * block_size_y;
    __shared__ float left[height][DEPTH];
    __shared__ float right[DEPTH][width];
    const int thread = threadIdx.y * block_size_x + threadIdx.x;
    a += blockIdx.y * height * n;
    b += blockIdx.x * width;
    c += (blockIdx.y * height + threadIdx.y) * n + blockIdx.x * width + threadIdx.x;

    float sums[ROWS][COLUMNS] = {};
    for (int start = 0; start < n; start += DEPTH) {
        for (int i = thread; i < height * DEPTH; i += threads) {
            left[i / DEPTH][i % DEPTH] = a[i / DEPTH * n + start + i % DEPTH];
        }
        for (int i = thread; i < DEPTH * width; i += threads) {
            right[i / width][i % width] = b[(start + i / width) * n + i % width];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < DEPTH; ++k) {
#pragma unroll
            for (int row = 0; row < ROWS; ++row) {
#pragma unroll
                for (int column = 0; column < COLUMNS; ++column) {
                    sums[row][column] +=
                        left[threadIdx.y + row * block_size_y][k] * right[k][threadIdx.x + column * block_size_x];
                }
            }
        }
        __syncthreads();
    }
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
#pragma unroll
        for (int column = 0; column < COLUMNS; ++column) {
            c[row * block_size_y * n + column * block_size_x] = sums[row][column];
        }
    }
}
