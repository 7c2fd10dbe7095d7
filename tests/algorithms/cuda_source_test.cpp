// The built-ins' CUDA kernels compile where there is no GPU to run them.
#include <gtest/gtest.h>

#include "algorithms/kmeans/bands/gpu/files.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/reductions/kernels.hpp"
#include "cuda/compiler.hpp"

namespace heddle::algorithms {
namespace {

TEST(CudaSource, CompilesWithNoWarningForEachWidthOfCell) {
    const auto compiler = cuda::compiler_for("sm_90", 0);
    for (const heddle_type type : {HEDDLE_TYPE_INT8, HEDDLE_TYPE_UINT16, HEDDLE_TYPE_FLOAT32, HEDDLE_TYPE_FLOAT64}) {
        for (const auto files : {reductions::cuda_files(), kmeans::cuda_files()}) {
            const core::CompiledCode code = compiler->compile(source_of(files, type));
            EXPECT_GE(code.kernels.size(), 2);
            EXPECT_EQ(code.log, "");
        }
    }
}

TEST(CudaSource, TheKernelsOnRowsCompileWithNoWarning) {
    using namespace kmeans::bands;
    const Defines fused{"BANDS=3", "CENTRES=4", "WEIGHTED=1", "TERM=double", "COPIES=8"};
    // The oldest that this NVRTC knows, and the oldest with tensor cores that the kernel can use.
    for (const auto& [architecture, source] :
         {std::pair{"sm_75", source_of(general_files(), HEDDLE_TYPE_FLOAT64)},
          {"sm_75", source_of(fused_files(), HEDDLE_TYPE_FLOAT32, fused)},
          {"sm_80", source_of(tensor_files(), HEDDLE_TYPE_FLOAT32, {"BANDS=18"})}}) {
        EXPECT_EQ(cuda::compiler_for(architecture, 0)->compile(source).log, "");
    }
}

}  // namespace
}  // namespace heddle::algorithms
