// Runs a bfloat16 cuBLAS product inside partitions, at both steps. Its time follows their SMs.
#include <cublasLt.h>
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

/// Squares a matrix on a queue's stream. cuBLASLt's descriptions last as long as the program.
class Squaring {
public:
    explicit Squaring(const heddle::Queue& queue)
        : input(queue, cells), output(queue, cells), stream_(static_cast<CUstream>(queue.cuda_handles().stream)) {
        must(cublasLtCreate(&library_));
        must(cublasLtMatmulDescCreate(&operation_, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        const auto sms = static_cast<std::int32_t>(queue.units());
        must(cublasLtMatmulDescSetAttribute(operation_, CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET, &sms, sizeof sms));
        must(cublasLtMatrixLayoutCreate(&halves_, CUDA_R_16BF, side, side, side));
        must(cublasLtMatrixLayoutCreate(&floats_, CUDA_R_32F, side, side, side));
    }

    /// cuBLAS's own choice may need larger clusters than a partition at the finest step can run. That launch fails at
    /// once and does no harm, and the same algorithm then runs with no clusters.
    cublasLtMatmulAlgo_t choose() const {
        cublasLtMatmulPreference_t preference = nullptr;
        must(cublasLtMatmulPreferenceCreate(&preference));
        cublasLtMatmulHeuristicResult_t offer{};
        int count = 0;
        must(cublasLtMatmulAlgoGetHeuristic(library_, operation_, halves_, halves_, floats_, floats_, preference, 1,
                                            &offer, &count));
        must(cublasLtMatmulPreferenceDestroy(preference));
        if (run(offer.algo) != CUBLAS_STATUS_SUCCESS) {
            const std::uint16_t none = CUBLASLT_CLUSTER_SHAPE_1x1x1;
            must(cublasLtMatmulAlgoConfigSetAttribute(&offer.algo, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, &none,
                                                      sizeof none));
            must(run(offer.algo));
        }
        return offer.algo;
    }

    cublasStatus_t run(const cublasLtMatmulAlgo_t& algorithm) const {
        const float one = 1;
        const float zero = 0;
        const auto* from = std::bit_cast<const void*>(input.info().address);
        auto* to = std::bit_cast<void*>(output.info().address);
        return cublasLtMatmul(library_, operation_, &one, from, halves_, from, halves_, &zero, to, floats_, to, floats_,
                              &algorithm, nullptr, 0, stream_);
    }

    heddle::Buffer<heddle::BFloat16> input;
    heddle::Buffer<float> output;

private:
    CUstream stream_;
    cublasLtHandle_t library_ = nullptr;
    cublasLtMatmulDesc_t operation_ = nullptr;
    cublasLtMatrixLayout_t halves_ = nullptr;
    cublasLtMatrixLayout_t floats_ = nullptr;
};

/// Squares a matrix of ones, and gives the milliseconds.
double square_in(const heddle::Queue& queue) {
    must(cuCtxPushCurrent(static_cast<CUcontext>(queue.cuda_handles().context)));
    const Squaring squaring(queue);
    const cublasLtMatmulAlgo_t algorithm = squaring.choose();
    squaring.input.fill(1);
    const heddle::Event start = queue.record();
    must(squaring.run(algorithm));
    const double milliseconds = queue.record().milliseconds_since(start);
    must(cuCtxPopCurrent(nullptr));

    if (heddle::min(squaring.output) != side || heddle::max(squaring.output) != side) {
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
