// The passes that choose cells as centres, on the CPU. Each call is one thread's work on some cells of a chunk.
#pragma once

#include <cstdint>
#include <span>

#include "algorithms/kmeans/bands/cpu/sieve.hpp"
#include "algorithms/kmeans/chunks/chunk.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Updates the distances of a batch of neighbouring cells, and then answers the pass's question for them in `part`.
/// The picks get no rows. `sieve` is needed only if `catching_up` says so.
void draw_on_cpu(const Pass& pass, const Chunk& chunk, const CatchingUp& catching_up, const CpuSieve* sieve,
                 cpu::SimdLevel level, Batch& batch, Summary& part);

}  // namespace heddle::algorithms::kmeans::bands
