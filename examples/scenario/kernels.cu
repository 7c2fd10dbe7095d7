// The Sobel gradient of a grey frame.
__global__ void edges(const unsigned char* frame, float* gradient, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) {
        return;
    }
    const unsigned char* above = frame + (y - 1) * width + x;
    const unsigned char* level = above + width;
    const unsigned char* below = level + width;
    const float across = above[1] + 2 * level[1] + below[1] - above[-1] - 2 * level[-1] - below[-1];
    const float down = below[-1] + 2 * below[0] + below[1] - above[-1] - 2 * above[0] - above[1];
    gradient[y * width + x] = sqrtf(across * across + down * down);
}

#ifndef ROUNDS
#define ROUNDS 16
#endif

// Stands for work that takes all the units that it is given.
__global__ void churn(float* cells, int count) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) {
        float value = cells[index];
        for (int round = 0; round < ROUNDS; ++round) {
            value = 0.5f * value + 1;
        }
        cells[index] = value;
    }
}
