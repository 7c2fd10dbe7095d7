#pragma once

#include <span>

#include "algorithms/cells/cuda_kernels.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Each is a source and then its headers.
std::span<const EmbeddedFile> general_files();
std::span<const EmbeddedFile> fused_files();
std::span<const EmbeddedFile> tensor_files();

}  // namespace heddle::algorithms::kmeans::bands
