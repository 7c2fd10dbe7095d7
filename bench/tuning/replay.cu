#ifndef WAYS
#define WAYS 1
#endif

__global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        y[i] += a * x[i];
    }
}

// Each value of WAYS adds in another order, so the last bits of the output tell the candidates apart.
__global__ void column_sums(const float* x, float* sums, int columns, int rows) {
    int column = blockIdx.x * blockDim.x + threadIdx.x;
    if (column >= columns) {
        return;
    }
    float parts[WAYS] = {};
    for (int row = 0; row < rows; row += WAYS) {
        for (int way = 0; way < WAYS; ++way) {
            parts[way] += x[(row + way) * columns + column];
        }
    }
    float sum = 0;
    for (int way = 0; way < WAYS; ++way) {
        sum += parts[way];
    }
    sums[column] = sum;
}
