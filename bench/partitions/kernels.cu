__global__ void nothing(int* unused) {}

// Arithmetic alone, for as long as `rounds` asks.
__global__ void busy(float* out, int rounds) {
    float x = threadIdx.x;
    for (int round = 0; round < rounds; ++round) {
        x = x * 0.5f + 1.f;
    }
    if (threadIdx.x == 0) {
        out[blockIdx.x] = x;
    }
}

#ifndef __HEDDLE_CPU__
// Each block stays for a while, so that the others must spread over every SM that they may use.
__global__ void probe(int* seen) {
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    seen[sm] = 1;
    for (long long start = clock64(); clock64() - start < 20000;) {
    }
}
#endif
