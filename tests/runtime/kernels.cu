// The stand-in driver also compiles this file, as C++, and runs each thread to its end before the next.
struct Tagged {
    char tag;
    float4 vector;
};

// The stand-in has its own, which faults for a null pointer as a GPU does.
#ifndef STORE
#define STORE(pointer, value) (*(pointer) = (value))
#endif

__constant__ int weights[4];
__device__ int calls;

extern "C" {

__global__ void saxpy(float a, const float* x, float* y, int n) {
    const int i = int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < n) {
        y[i] += a * x[i];
    }
}

__global__ void echo(float f, int i, unsigned u, long long wide, bool flag, double* out) {
    out[0] = f;
    out[1] = i;
    out[2] = u;
    out[3] = double(wide % 1000);
    out[4] = flag;
}

__global__ void unpack(char before, Tagged tagged, float4 vector, float* out) {
    out[0] = before;
    out[1] = tagged.tag;
    out[2] = tagged.vector.x;
    out[3] = tagged.vector.w;
    out[4] = vector.w;
}

__global__ void write_then_read(int* first, const int* second, int* seen) {
    first[1] = 42;
    *seen = second == nullptr ? -1 : *(const volatile int*)second;
}

__global__ void last_lane(const float4* vectors, float* out) {
    const float4 vector = vectors[0];
    *out = vector.w;
}

__global__ void shape(unsigned* out) {
    out[0] = gridDim.x;
    out[1] = gridDim.y;
    out[2] = blockDim.x;
    out[3] = blockDim.y;
}

__global__ void __launch_bounds__(64) narrow(unsigned* threads) {
    *threads = blockDim.x;
}

__global__ void through_shared(int index, int* value) {
    extern __shared__ int tile[];
    volatile int* cell = tile + index;
    *cell = *value + 1;
    *value = *cell;
}

__global__ void weigh(int* out) {
    *out = weights[0] + weights[3];
    ++calls;
}

// Takes some tens of milliseconds.
__global__ void slow_copy(const int* from, int* to, int n) {
    for (const long long start = clock64(); clock64() - start < 50000000;) {
    }
    for (int i = 0; i < n; ++i) {
        to[i] = from[i];
    }
}

__global__ void set(int* cell, int value) {
    STORE(cell, value);
}

__global__ void greet(int number) {
    printf("hello %d\n", number);
}

__global__ void insist(int number) {
    assert(number > 0);
}
}
