// The built-ins' CUDA kernels compile where there is no GPU to run them.
#include <gtest/gtest.h>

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

}  // namespace
}  // namespace heddle::algorithms
