#pragma once

#include <memory>

#include "algorithms/kmeans/chunks/worker.hpp"

namespace heddle::algorithms::kmeans::bands {

std::unique_ptr<RowsWorker> worker_on_cpu(core::Queue& queue, const Tactic& tactic);

}  // namespace heddle::algorithms::kmeans::bands
