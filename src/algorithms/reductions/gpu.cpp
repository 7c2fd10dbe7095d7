#include <algorithm>
#include <array>

#include "algorithms/cells/cuda_kernels.hpp"
#include "algorithms/reductions/kernels.hpp"

namespace heddle::algorithms::reductions {
namespace {

constexpr auto files = std::to_array<EmbeddedFile>({
    {
        "heddle/reductions.cu",
#include "embedded/algorithms/reductions/kernels.cu.inc"
    },
    {
        "algorithms/reductions/order.cuh",
#include "embedded/algorithms/reductions/order.cuh.inc"
    },
});

/// Calls launch(shape, tiles for each block, parts) and adds up the blocks' parts. The last kernel writes straight to
/// the host, so that a call needs no copy.
template <class Part, class Launch>
Part reduce_blocks(core::Queue& queue, const CudaKernels& kernels, const Tactic& tactic, std::uint64_t count,
                   const Launch& launch) {
    const std::uint64_t blocks = tactic.parts_of(count);
    if (blocks == 0) {
        queue.wait();  // An earlier fault still shows.
        return {};
    }
    const auto tiles = static_cast<std::uint32_t>(tactic.tiles);
    const std::uint32_t warps = std::min(tiles, most_block_warps);
    const std::uint64_t left = tactic.has_second_kernel ? divide_up(blocks, finish_threads) : blocks;
    const auto on_host = queue.allocate(left * sizeof(Part), core::Residence::host);
    const auto parts =
        tactic.has_second_kernel ? queue.allocate(blocks * sizeof(Part), core::Residence::device) : on_host;
    launch(line_of_blocks(blocks, warps * 32), tiles, parts->address());
    if (tactic.has_second_kernel) {
        kernels.launch(std::is_same_v<Part, double> ? "finish_dot" : "finish_summary",
                       line_of_blocks(left, finish_threads), {}, parts->address(), blocks, on_host->address());
    }
    queue.wait();
    return add_in_pairs(reinterpret_cast<Part*>(on_host->host()), left);
}

}  // namespace

std::span<const EmbeddedFile> cuda_files() {
    return files;
}

double dot_on_gpu(core::Queue& queue, const Tactic& tactic, const DotOperands& operands) {
    const CudaKernels kernels(queue, files, operands.type);
    const auto launch = [&](const core::LaunchShape& shape, std::uint32_t tiles, std::uint64_t parts) {
        kernels.launch("dot", shape, {operands.x.memory(), operands.y.memory()}, operands.x.address(),
                       operands.y.address(), operands.count, tiles, parts);
    };
    return reduce_blocks<double>(queue, kernels, tactic, operands.count, launch);
}

Summary summarise_on_gpu(core::Queue& queue, const Tactic& tactic, const ResidentCells& cells) {
    const CudaKernels kernels(queue, files, cells.element.type);
    const auto launch = [&](const core::LaunchShape& shape, std::uint32_t tiles, std::uint64_t parts) {
        kernels.launch("summarise", shape, {cells.values.memory(), cells.mask.memory()}, cells.view(), tiles, parts);
    };
    return reduce_blocks<Summary>(queue, kernels, tactic, cells.count, launch);
}

}  // namespace heddle::algorithms::reductions
