#include "algorithms/kmeans/bands/gpu/files.hpp"

#include <algorithm>
#include <array>

namespace heddle::algorithms::kmeans::bands {
namespace {

constexpr auto headers = std::to_array<EmbeddedFile>({
    {
        "algorithms/cells/bands.cuh",
#include "embedded/algorithms/cells/bands.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/rules/distance.cuh",
#include "embedded/algorithms/kmeans/bands/rules/distance.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/rules/draw.cuh",
#include "embedded/algorithms/kmeans/bands/rules/draw.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/rules/extremes.cuh",
#include "embedded/algorithms/kmeans/bands/rules/extremes.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/rules/sieve.cuh",
#include "embedded/algorithms/kmeans/bands/rules/sieve.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/rules/sums.cuh",
#include "embedded/algorithms/kmeans/bands/rules/sums.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/gpu/device.cuh",
#include "embedded/algorithms/kmeans/bands/gpu/device.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/gpu/drawing.cuh",
#include "embedded/algorithms/kmeans/bands/gpu/drawing.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/gpu/folding.cuh",
#include "embedded/algorithms/kmeans/bands/gpu/folding.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/gpu/mma.cuh",
#include "embedded/algorithms/kmeans/bands/gpu/mma.cuh.inc"
    },
    {
        "algorithms/kmeans/bands/gpu/shapes.cuh",
#include "embedded/algorithms/kmeans/bands/gpu/shapes.cuh.inc"
    },
});

constexpr auto with_headers(const EmbeddedFile& source) {
    std::array<EmbeddedFile, headers.size() + 1> files{source};
    std::ranges::copy(headers, files.begin() + 1);
    return files;
}

}  // namespace

std::span<const EmbeddedFile> general_files() {
    static constexpr auto files = with_headers({
        "heddle/kmeans_general.cu",
#include "embedded/algorithms/kmeans/bands/gpu/general.cu.inc"
    });
    return files;
}

std::span<const EmbeddedFile> fused_files() {
    static constexpr auto files = with_headers({
        "heddle/kmeans_fused.cu",
#include "embedded/algorithms/kmeans/bands/gpu/fused.cu.inc"
    });
    return files;
}

std::span<const EmbeddedFile> tensor_files() {
    static constexpr auto files = with_headers({
        "heddle/kmeans_tensor.cu",
#include "embedded/algorithms/kmeans/bands/gpu/tensor.cu.inc"
    });
    return files;
}

}  // namespace heddle::algorithms::kmeans::bands
