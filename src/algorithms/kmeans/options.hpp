#pragma once

#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans {

/// Refuses options that are wrong or that contradict each other, and settles the defaults that depend on the cells.
Options check_options(const Source& source, Options options);

[[noreturn]] void fail_for_no_data(std::uint64_t cell_count);

}  // namespace heddle::algorithms::kmeans
