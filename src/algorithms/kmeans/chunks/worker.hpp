#pragma once

#include <memory>
#include <vector>

#include "algorithms/kmeans/bands/tactic.hpp"
#include "algorithms/kmeans/chunks/chunk.hpp"
#include "core/progress.hpp"

namespace heddle::algorithms::kmeans {

/// Runs passes on one queue, one after another.
class Worker {
public:
    virtual ~Worker() = default;

    /// `pass` lives until it is finished. `sees_all` says that this and later passes get the very same chunks.
    virtual void begin(const Pass& pass, bool sees_all) = 0;
    /// The work may still be queued when it returns.
    virtual void add(Chunk& chunk, core::Progress& progress) = 0;
    /// The summary's coverage is left to the caller.
    virtual Summary finish() = 0;
    /// Finishes a pass of Question::means with what means_in() would give.
    virtual std::vector<double> finish_as_means(const Pass& pass);
};

class RowsWorker : public Worker {
public:
    /// In a pass of Question::label. `type` is int32 or uint8.
    virtual void label(const Chunk& chunk, const Resident& labels, heddle_type type, core::Progress& progress) = 0;
};

/// A row for each cluster, which is NaN if that has no weight. The summary starts with a table on the pass's grid.
std::vector<double> means_in(const Pass& pass, Summary& summary);

std::unique_ptr<RowsWorker> rows_worker(core::Queue& queue, const bands::Tactic& tactic);
/// With the default tactic.
std::unique_ptr<Worker> worker_for(core::Queue& queue, const Pass& pass);

}  // namespace heddle::algorithms::kmeans
