#pragma once

#include <memory>
#include <span>

#include "algorithms/kmeans/chunks/worker.hpp"

namespace heddle::algorithms::kmeans::bands {

std::unique_ptr<RowsWorker> worker_on_gpu(core::Queue& queue, const Tactic& tactic);

/// Queues what read_rows() does on the host, for bands that lie on the GPU. `type` is that of the rows.
void pack_on_gpu(core::Queue& queue, std::span<const BandView> views, heddle_type type, std::uint32_t count,
                 const Resident& rows);

}  // namespace heddle::algorithms::kmeans::bands
