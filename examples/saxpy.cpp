#include <cstdio>
#include <heddle/heddle.hpp>
#include <vector>

int main() {
    const heddle::Device device = heddle::Device::best();  // A GPU if there is one, else the CPU.
    const heddle::Module module = device.compile(R"(
        __global__ void saxpy(float a, const float* x, float* y, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] += a * x[i];
        })");
    const std::vector<float> x{1, 2, 3};
    std::vector<float> y{10, 20, 30};
    module.kernel("saxpy").launch(heddle::Grid::cover(y.size()), 2, x, y, y.size());
    std::printf("%g %g %g\n", y[0], y[1], y[2]);  // 12 24 36

    const std::vector<float> yields{1, 3, -9999, 20, 22};
    const heddle::KMeansResult zones = heddle::kmeans(yields, {.k = 2, .nodata = -9999});
    std::printf("%g %g\n", zones.centres[0], zones.centres[1]);  // 2 21
}
