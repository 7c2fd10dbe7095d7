#pragma once

#include <memory>

#include "cuda/context.hpp"

namespace heddle::cuda {

/// Memory that other CUDA code owns. Refuses a range that is not within one allocation on the context's GPU.
std::shared_ptr<core::Memory> foreign_memory(Context& context, Address address, std::uint64_t bytes);

}  // namespace heddle::cuda
