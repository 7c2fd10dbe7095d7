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

/// Calls launch(shape, parts) and adds up the blocks' parts. The blocks write them straight to the host, so that a call
/// is one launch and one wait.
template <class Part, class Launch>
Part reduce_blocks(core::Queue& queue, std::uint64_t count, const Launch& launch) {
    const std::uint64_t blocks = divide_up(count, std::uint64_t{block_tiles} * tile_cells);
    if (blocks == 0) {
        queue.wait();  // An earlier fault still shows.
        return {};
    }
    const auto parts = queue.allocate(blocks * sizeof(Part), core::Residence::host);
    launch(line_of_blocks(blocks, block_tiles * 32), parts->address());
    queue.wait();
    return add_in_pairs(reinterpret_cast<Part*>(parts->host()), blocks);
}

}  // namespace

std::span<const EmbeddedFile> cuda_files() {
    return files;
}

double dot_on_gpu(core::Queue& queue, const DotOperands& operands) {
    const CudaKernels kernels(queue, files, operands.type);
    return reduce_blocks<double>(queue, operands.count, [&](const core::LaunchShape& shape, std::uint64_t parts) {
        kernels.launch("dot", shape, {operands.x.memory(), operands.y.memory()}, operands.x.address(),
                       operands.y.address(), operands.count, parts);
    });
}

Summary summarise_on_gpu(core::Queue& queue, const ResidentCells& cells) {
    const CudaKernels kernels(queue, files, cells.element.type);
    return reduce_blocks<Summary>(queue, cells.count, [&](const core::LaunchShape& shape, std::uint64_t parts) {
        kernels.launch("summarise", shape, {cells.values.memory(), cells.mask.memory()}, cells.view(), parts);
    });
}

}  // namespace heddle::algorithms::reductions
