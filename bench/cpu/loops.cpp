// The jobs of kernels.cu, as one would write them for a CPU. The benchmark compiles this file where it runs.
#include <algorithm>
#include <cmath>
#include <limits>

// Indices are ints, as in the kernels.
// NOLINTBEGIN(bugprone-implicit-widening-of-multiplication-result)
extern "C" {

void saxpy(int threads, float a, const float* x, float* y, int n) {
#pragma omp parallel for simd num_threads(threads)
    for (int i = 0; i < n; ++i) {
        y[i] = a * x[i] + y[i];
    }
}

void stencil(int threads, const float* in, float* out, int width, int height) {
#pragma omp parallel for num_threads(threads)
    for (int y = 1; y < height - 1; ++y) {
        const float* row = in + y * width;
        float* result = out + y * width;
#pragma omp simd
        for (int x = 1; x < width - 1; ++x) {
            result[x] = 0.2F * (row[x] + row[x - 1] + row[x + 1] + row[x - width] + row[x + width]);
        }
    }
}

void gaussians(int threads, const float* x, float* out, int n) {
#pragma omp parallel for simd num_threads(threads)
    for (int i = 0; i < n; ++i) {
        float sum = 0;
        for (int mean = 0; mean < 4; ++mean) {
            const float d = x[i] - static_cast<float>(mean);
            sum += std::exp(-0.5F * d * d);
        }
        out[i] = sum;
    }
}

// The vectors run across a few points, which meet each centre in turn. n is a multiple of 32.
void nearest_centre(int threads, const float* x, const float* y, const float* centres, int k, int* labels, int n) {
    constexpr int points = 32;
#pragma omp parallel for num_threads(threads)
    for (int first = 0; first < n; first += points) {
        float least[points];
        int label[points] = {};
        std::fill_n(least, points, std::numeric_limits<float>::max());
        for (int c = 0; c < k; ++c) {
#pragma omp simd
            for (int i = 0; i < points; ++i) {
                const float dx = x[first + i] - centres[2 * c];
                const float dy = y[first + i] - centres[2 * c + 1];
                const float distance = dx * dx + dy * dy;
                label[i] = distance < least[i] ? c : label[i];
                least[i] = distance < least[i] ? distance : least[i];
            }
        }
        std::copy_n(label, points, labels + first);
    }
}

void matrix_product(int threads, const float* a, const float* b, float* c, int n) {
#pragma omp parallel for num_threads(threads)
    for (int i = 0; i < n; ++i) {
        float* row = c + i * n;
        std::fill_n(row, n, 0.0F);
        for (int k = 0; k < n; ++k) {
            const float factor = a[i * n + k];
#pragma omp simd
            for (int j = 0; j < n; ++j) {
                row[j] += factor * b[k * n + j];
            }
        }
    }
}

void shuffle_sum(int threads, const float* x, float* total, int n) {
    float sum = 0;
#pragma omp parallel for simd num_threads(threads) reduction(+ : sum)
    for (int i = 0; i < n; ++i) {
        sum += x[i];
    }
    *total += sum;
}

void histogram(int threads, const unsigned char* bytes, unsigned* counts, int n) {
#pragma omp parallel for num_threads(threads) reduction(+ : counts[ : 256])
    for (int i = 0; i < n; ++i) {
        ++counts[bytes[i]];
    }
}

// n is a multiple of 256.
void block_scan(int threads, const int* in, int* out, int n) {
#pragma omp parallel for num_threads(threads)
    for (int first = 0; first < n; first += 256) {
        int sum = 0;
#pragma omp simd reduction(inscan, + : sum)
        for (int i = first; i < first + 256; ++i) {
            sum += in[i];
#pragma omp scan inclusive(sum)
            out[i] = sum;
        }
    }
}

void dot_product(int threads, const float* x, const float* y, float* total, int n) {
    float sum = 0;
#pragma omp parallel for simd num_threads(threads) reduction(+ : sum)
    for (int i = 0; i < n; ++i) {
        sum += x[i] * y[i];
    }
    *total += sum;
}
}
// NOLINTEND(bugprone-implicit-widening-of-multiplication-result)
