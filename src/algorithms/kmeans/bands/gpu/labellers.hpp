// The drivers of the kernels that label cells. Each object serves one pass.
#pragma once

#include <bit>
#include <memory>

#include "algorithms/cells/cuda_kernels.hpp"
#include "algorithms/kmeans/bands/frame.hpp"
#include "algorithms/kmeans/bands/tactic.hpp"
#include "algorithms/kmeans/chunks/chunk.hpp"

namespace heddle::algorithms::kmeans::bands {

template <class T>
T* pointer_to(const core::Memory& memory, std::uint64_t index = 0) {
    return std::bit_cast<T*>(memory.address() + (index * sizeof(T)));
}

/// What the kernels need of a pass, in one upload.
struct UploadedPass {
    UploadedPass(core::Queue& queue, const Pass& pass);

    Frame frame;
    std::shared_ptr<core::Memory> memory;
    CentresView centres{};
    CentresView candidates{};
    const double* origin = nullptr;
    const double* gains = nullptr;
    const std::int32_t* exponents = nullptr;
    const std::int32_t* exponents_of_squares = nullptr;
    const float* norms = nullptr;  ///< Of the centres, if there are few enough for the fused kernel.
};

class GpuLabeller {
public:
    virtual ~GpuLabeller() = default;

    virtual void label(const Chunk& chunk, const Resident& labels) = 0;
    /// Labels and adds in one step, if it can.
    virtual bool add(const Chunk& /*chunk*/, const TableView& /*table*/) { return false; }
};

/// The references must outlive it.
std::unique_ptr<GpuLabeller> labeller_for(core::Queue& queue, const Tactic& tactic, const Pass& pass,
                                          const UploadedPass& uploaded);

}  // namespace heddle::algorithms::kmeans::bands
