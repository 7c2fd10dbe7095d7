// Pins the algorithm of a cuBLASLt product: records a choice, replays it, and chooses again with no workspace.
#include <cublasLt.h>
#include <cuda_runtime_api.h>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <heddle/heddle.hpp>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

// A long, thin product, for which some algorithms split the sum and need room for its parts.
constexpr std::size_t side = 256;
constexpr std::size_t depth = 32768;
constexpr std::uint64_t workspace_bytes = 64 << 20;

void must(int status) {
    if (status != 0) {
        throw std::runtime_error("A CUDA call failed with status " + std::to_string(status) + ".");
    }
}

template <class Value>
std::string setting(const cublasLtMatmulAlgo_t& algorithm, cublasLtMatmulAlgoConfigAttributes_t attribute) {
    Value value = 0;
    std::size_t written = 0;
    must(cublasLtMatmulAlgoConfigGetAttribute(&algorithm, attribute, &value, sizeof value, &written));
    return std::to_string(value);
}

/// By its settings, and not by its place in cuBLASLt's list, which another release may order otherwise.
heddle::Candidate candidate_for(const cublasLtMatmulHeuristicResult_t& offer) {
    const cublasLtMatmulAlgo_t& algorithm = offer.algo;
    return {.implementation = "cuBLASLt " + setting<std::int32_t>(algorithm, CUBLASLT_ALGO_CONFIG_ID),
            .tactic = "tile=" + setting<std::uint32_t>(algorithm, CUBLASLT_ALGO_CONFIG_TILE_ID) +
                      " stages=" + setting<std::uint32_t>(algorithm, CUBLASLT_ALGO_CONFIG_STAGES_ID) +
                      " split=" + setting<std::int32_t>(algorithm, CUBLASLT_ALGO_CONFIG_SPLITK_NUM) +
                      " reduction=" + setting<std::uint32_t>(algorithm, CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME) +
                      " swizzle=" + setting<std::uint32_t>(algorithm, CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING) +
                      " option=" + setting<std::uint32_t>(algorithm, CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION) +
                      " shape=" + setting<std::uint16_t>(algorithm, CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID) +
                      " cluster=" + setting<std::uint16_t>(algorithm, CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID),
            .workspace_bytes = offer.workspaceSize};
}

void* address_of(const heddle::UntypedBuffer& buffer) {
    return std::bit_cast<void*>(buffer.info().address);
}

/// A matrix times its own transpose. cuBLASLt's descriptions last as long as the program.
class Product {
public:
    Product(const heddle::Queue& queue, const std::vector<float>& values)
        : input(queue, values), output(queue, side * side), workspace_(queue, workspace_bytes) {
        must(cublasLtCreate(&library_));
        must(cublasLtMatmulDescCreate(&operation_, CUBLAS_COMPUTE_32F, CUDA_R_32F));
        const cublasOperation_t transposed = CUBLAS_OP_T;
        must(cublasLtMatmulDescSetAttribute(operation_, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed));
        must(cublasLtMatrixLayoutCreate(&tall_, CUDA_R_32F, depth, side, depth));
        must(cublasLtMatrixLayoutCreate(&square_, CUDA_R_32F, side, side, side));
        queue.wait();
    }

    /// Adds those that fit `limit` and are not there yet.
    void find_algorithms(std::uint64_t limit) {
        cublasLtMatmulPreference_t preference = nullptr;
        must(cublasLtMatmulPreferenceCreate(&preference));
        must(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &limit,
                                                  sizeof limit));
        std::vector<cublasLtMatmulHeuristicResult_t> offers(16);
        int count = 0;
        must(cublasLtMatmulAlgoGetHeuristic(library_, operation_, tall_, tall_, square_, square_, preference,
                                            static_cast<int>(offers.size()), offers.data(), &count));
        must(cublasLtMatmulPreferenceDestroy(preference));
        offers.resize(count);
        for (const cublasLtMatmulHeuristicResult_t& offer : offers) {
            if (std::ranges::count(candidates, candidate_for(offer)) == 0) {
                candidates.push_back(candidate_for(offer));
                algorithms_.push_back(offer.algo);
            }
        }
    }

    void run(std::size_t candidate) const {
        const float one = 1;
        const float zero = 0;
        must(cublasLtMatmul(library_, operation_, &one, address_of(input), tall_, address_of(input), tall_, &zero,
                            address_of(output), square_, address_of(output), square_, &algorithms_[candidate],
                            address_of(workspace_), workspace_bytes, nullptr));
        must(cudaStreamSynchronize(nullptr));
    }

    heddle::Buffer<float> input;
    heddle::Buffer<float> output;
    std::vector<heddle::Candidate> candidates;

private:
    heddle::Buffer<std::uint8_t> workspace_;
    cublasLtHandle_t library_ = nullptr;
    cublasLtMatmulDesc_t operation_ = nullptr;
    cublasLtMatrixLayout_t tall_ = nullptr;
    cublasLtMatrixLayout_t square_ = nullptr;
    std::vector<cublasLtMatmulAlgo_t> algorithms_;
};

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        static_cast<void>(std::fputs("Usage: heddle-cublaslt PLAN.json\n", stderr));
        return 2;
    }
    const heddle::Queue queue = heddle::Device::gpu();
    std::vector<float> values(depth * side);
    std::ranges::generate(values, [random = std::mt19937()]() mutable { return static_cast<float>(random() % 9) - 4; });
    Product product(queue, values);
    product.find_algorithms(workspace_bytes);
    product.find_algorithms(0);

    const auto multiply = [&](const char* title, const heddle::Selector& selector) {
        const heddle::Choice choice = heddle::choose(
            {.name = "gram matrix", .size_class = heddle::size_class(depth), .inputs = "float32", .outputs = "float32"},
            product.candidates, {.run = [&](std::size_t index) { product.run(index); }, .outputs = {product.output}},
            selector, queue);
        product.run(choice.index);
        std::printf("%s: %s [%s], with %llu bytes of workspace, after %zu trials of %zu. The sum is %.0f.\n", title,
                    choice.candidate.implementation.c_str(), choice.candidate.tactic.c_str(),
                    static_cast<unsigned long long>(choice.candidate.workspace_bytes), choice.trials.size(),
                    choice.candidate_count, heddle::sum(product.output));
    };
    multiply("Record", heddle::Selector::plan_writer(argv[1]));
    multiply("Replay", heddle::Selector::plan_reader(argv[1]));
    multiply("Least workspace", heddle::Selector::least_workspace());
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
