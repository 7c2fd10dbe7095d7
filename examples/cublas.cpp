// Runs a bfloat16 cuBLAS product inside partitions, at both steps. Its time follows their SMs.
#include <cublas_v2.h>
#include <cuda.h>

#include <bit>
#include <cstdio>
#include <heddle/heddle.hpp>
#include <stdexcept>
#include <string>

namespace {

constexpr int side = 4096;
constexpr std::uint64_t cells = std::uint64_t{side} * side;

void must(int status) {
    if (status != 0) {
        throw std::runtime_error("A CUDA call failed with status " + std::to_string(status) + ".");
    }
}

/// Squares a matrix of ones, and gives the milliseconds.
double square_in(const heddle::Queue& queue) {
    const heddle::Buffer<heddle::BFloat16> ones(queue, cells);
    const heddle::Buffer<float> square(queue, cells);
    ones.fill(1);

    // cuBLAS sizes its kernels and their clusters for the context that is current.
    const heddle_cuda_handles handles = queue.cuda_handles();
    must(cuCtxPushCurrent(static_cast<CUcontext>(handles.context)));
    cublasHandle_t cublas = nullptr;
    must(cublasCreate(&cublas));
    must(cublasSetStream(cublas, static_cast<CUstream>(handles.stream)));
    must(cublasSetSmCountTarget(cublas, static_cast<int>(queue.units())));
    const auto multiply = [&] {
        const float one = 1;
        const float zero = 0;
        const auto* input = std::bit_cast<const void*>(ones.info().address);
        must(cublasGemmEx(cublas, CUBLAS_OP_T, CUBLAS_OP_N, side, side, side, &one, input, CUDA_R_16BF, side, input,
                          CUDA_R_16BF, side, &zero, std::bit_cast<void*>(square.info().address), CUDA_R_32F, side,
                          CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
        return queue.record();
    };
    const heddle::Event warm = multiply();
    const double milliseconds = multiply().milliseconds_since(warm);
    must(cublasDestroy(cublas));
    must(cuCtxPopCurrent(nullptr));

    if (heddle::min(square) != side || heddle::max(square) != side) {
        throw std::runtime_error("The product is wrong.");
    }
    return milliseconds;
}

}  // namespace

int main() try {
    const heddle::Device gpu = heddle::Device::gpu();
    std::printf("whole GPU    %3u SMs %7.3f ms\n", gpu.info().units, square_in(gpu));
    for (const heddle::Step step : {heddle::Step::usual, heddle::Step::finest}) {
        for (const heddle::Partition& partition : gpu.split_by_share({0.125, 0.25, 0.5}, step)) {
            std::printf("%-12s %3u SMs %7.3f ms\n", step == heddle::Step::usual ? "usual step" : "finest step",
                        partition.units(), square_in(partition.create_queue()));
        }
    }
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
