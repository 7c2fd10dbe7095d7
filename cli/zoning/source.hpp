#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tables/table.hpp"
#include "zoning/raster_stack.hpp"

namespace heddle::cli {

/// Also for .npz, which the reader of .npy explains.
bool is_npy(const Path& path);

/// The cells to zone: those of rasters, of .npy files or of a table.
class Source {
public:
    explicit Source(const KMeansArguments& arguments);

    /// Null unless the inputs are of that kind.
    const Raster* grid() const { return rasters_ ? &rasters_->grid() : nullptr; }
    const Table* table() const { return table_ ? &*table_ : nullptr; }

    /// (height, width) for rasters, and else (n).
    const Shape& shape() const { return shape_; }
    std::uint64_t width() const { return shape_.size() == 2 ? shape_[1] : 1; }
    std::uint64_t cell_count() const { return shape_[0] * width(); }
    const Row& band_names() const { return band_names_; }
    /// All that it reads.
    const std::vector<Path>& files() const { return files_; }

    /// Whether so many bytes for each cell are little enough to hold at once.
    bool fits_in_memory(std::uint64_t cell_bytes) const { return cell_count() <= memory_ / cell_bytes; }
    /// The layers, with no cells.
    Cells like();
    /// Null for rasters that do not fit in memory. The first call reads them.
    const Cells* whole();

    /// All the cells in order, a few million at a time.
    void for_each_piece(const std::function<void(Span, const Cells&)>& take);

private:
    void open_rasters(const KMeansArguments& arguments);
    void open_arrays(const KMeansArguments& arguments);
    void open_table(const KMeansArguments& arguments);
    void cut(Span span, const std::function<void(Span)>& take) const;
    std::uint64_t rows_in_strip() const;

    std::uint64_t memory_;
    Shape shape_;
    Row band_names_;
    std::vector<Path> files_;
    std::optional<RasterStack> rasters_;
    std::optional<Table> table_;
    std::optional<Cells> whole_;
};

}  // namespace heddle::cli
