// What each device supplies to the reductions.
#pragma once

#include "algorithms/cells/cuda_kernels.hpp"
#include "algorithms/cells/resident.hpp"
#include "algorithms/reductions/order.cuh"
#include "algorithms/reductions/tactics.hpp"

namespace heddle::algorithms::reductions {

struct DotOperands {
    Resident x;
    Resident y;
    heddle_type type;
    std::uint64_t count;
};

double dot_on_cpu(const core::Queue& queue, const Tactic& tactic, const DotOperands& operands);
Summary summarise_on_cpu(const core::Queue& queue, const Tactic& tactic, const ResidentCells& cells);

std::span<const EmbeddedFile> cuda_files();
double dot_on_gpu(core::Queue& queue, const Tactic& tactic, const DotOperands& operands);
Summary summarise_on_gpu(core::Queue& queue, const Tactic& tactic, const ResidentCells& cells);

}  // namespace heddle::algorithms::reductions
