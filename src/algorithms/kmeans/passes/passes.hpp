// All that one-band k-means asks of a device. What it decides from the answers is the same code for every device.
#pragma once

#include <memory>
#include <vector>

#include "algorithms/cells/cuda_kernels.hpp"
#include "algorithms/cells/resident.hpp"
#include "algorithms/kmeans/passes/window_table.hpp"
#include "algorithms/kmeans/tactic.hpp"
#include "core/progress.hpp"

namespace heddle::algorithms::kmeans {

class Passes {
public:
    virtual ~Passes() = default;

    /// sampled_key() for each index.
    virtual std::vector<std::uint64_t> sample(const ResidentCells& cells) = 0;

    /// One for each of the table's bins.
    virtual std::vector<Tally> tally(const ResidentCells& cells, const WindowTable& table) = 0;

    /// Fills `into` with the valid cells that lie in the windows, in any order. If they are more or fewer, this or the
    /// next tally fails. Only a tactic that makes copies needs it.
    virtual void gather(const ResidentCells& /*cells*/, const WindowTable& /*table*/, const ResidentCells& /*into*/) {
        core::fail(HEDDLE_ERROR_INTERNAL, "Cells that come in chunks cannot be copied out.");
    }
};

/// Where labels go. A cell that is not valid gets all ones.
struct Labels {
    Resident values;
    heddle_type type;  ///< int32 or uint8.
};

/// Over cells that lie whole on a device.
class DevicePasses : public Passes {
public:
    /// Tells what label() will likely be asked. If the next pass gathers from all the cells, a device may label them
    /// meanwhile, and read only the gathered ones again.
    virtual void foresee(const Labelling& /*likely*/, const Labels& /*labels*/) {}

    virtual void label(const ResidentCells& cells, const Labelling& labelling, const Labels& labels) = 0;
};

/// Fails for cells that two passes did not find alike.
inline void check_unchanged(bool is_unchanged) {
    if (!is_unchanged) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans read the cells twice and found them changed. Write to neither the values nor the mask until "
                   "it returns.");
    }
}

std::unique_ptr<DevicePasses> passes_on_cpu(const core::Queue& queue, const Tactic& tactic, core::Progress& progress);
/// The most that a pass over `cells` cells takes for the threads' tables of up to `bins` bins.
std::uint64_t table_bytes_on_cpu(const core::Queue& queue, const Tactic& tactic, std::uint64_t cells,
                                 std::uint64_t bins);

std::span<const EmbeddedFile> cuda_files();
void compile_passes(core::Queue& queue, heddle_type cell_type);
std::unique_ptr<DevicePasses> passes_on_gpu(core::Queue& queue, const Tactic& tactic, heddle_type cell_type,
                                            core::Progress& progress);

inline std::unique_ptr<DevicePasses> passes_on(core::Queue& queue, const Tactic& tactic, heddle_type cell_type,
                                               core::Progress& progress) {
    return is_cpu(queue) ? passes_on_cpu(queue, tactic, progress) : passes_on_gpu(queue, tactic, cell_type, progress);
}

}  // namespace heddle::algorithms::kmeans
