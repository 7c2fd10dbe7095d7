// Brings a caller's cells to a device, in the form that the passes read.
#pragma once

#include <deque>

#include "algorithms/cells/resident.hpp"
#include "algorithms/kmeans/chunks/pass.hpp"

namespace heddle::algorithms::kmeans {

/// Keeps the kernels' indices of cells within 32 bits, and their scratch memory modest.
constexpr std::uint64_t most_cells_in_chunk = std::uint64_t{1} << 26;

struct Chunk {
    std::uint64_t first = 0;  ///< In the whole data.
    std::uint32_t count = 0;
    Resident values;
    Resident weights;  ///< Of rows.
    Resident mask;     ///< Of cells.

    /// Each cell's distance from the nearest of the first `known_centres` of a lineage.
    Resident nearest;
    std::uint64_t lineage = 0;
    std::uint32_t known_centres = 0;
    /// What lets an iteration skip cells.
    Resident bounds;

    bands::RowsView rows(const Form& form) const {
        return {values.address(), static_cast<const double*>(weights.address()), count, form.bands};
    }

    /// Makes room for `nearest`, and says what the caller must do to it for this pass.
    bands::CatchingUp catch_up_with(const Pass& pass, core::Queue& queue);
    /// For the picks that are cells of this chunk.
    void fill_in_rows(std::vector<Pick>& picks, const Form& form, core::Queue& queue) const;
};

/// The most that a chunk holds for each cell.
std::uint64_t bytes_per_cell(const Form& form);

class Loader {
public:
    /// Chunks refer to the stack's own arrays where they can, if `may_borrow`. All three must outlive the loader.
    Loader(core::Queue& queue, const Form& form, const Stack& stack, bool may_borrow);

    /// Whether the chunks would need no copy of the values.
    static bool can_borrow(const core::Queue& queue, const Form& form, const Stack& stack);

    /// `first` counts in the stack, and is a multiple of 16. The chunk is ready for the queue's later work.
    Chunk load(std::uint64_t first, std::uint32_t count) const;

private:
    void upload_if_on_host(core::Array& array);
    Resident take(const core::Array& array, std::uint64_t first, std::uint64_t count) const;
    Resident pack(const std::vector<BandView>& views, heddle_type type, std::uint32_t count) const;

    core::Queue& queue_;
    const Form& form_;
    Stack stack_;
    bool may_borrow_;
    std::deque<core::Buffer> uploads_;
};

}  // namespace heddle::algorithms::kmeans
