#include "zoning/source.hpp"

#include <algorithm>
#include <set>

#include "formats/npy.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

/// Leaves room under a cap of 1 GB for GDAL and for the library's copies.
constexpr std::uint64_t default_memory = std::uint64_t{256} << 20;
constexpr std::uint64_t cells_in_piece = std::uint64_t{1} << 22;

/// Of shape (n, d).
HostArray read_rows_of_bands(const std::string& name) {
    HostArray array = read_npy(name);
    if (array.shape.empty() || array.shape.size() > 2 || (array.shape.size() == 2 && array.shape[1] == 0)) {
        fail("Expected shape (n) or (n, d) in \"{}\", but it is {}. Reshape it to a row for each cell.", name,
             shape_text(array.shape));
    }
    array.shape.resize(2, 1);
    return array;
}

void check_inputs_agree(const KMeansArguments& arguments) {
    const std::vector<std::string>& inputs = arguments.inputs;
    for (const std::string& input : inputs) {
        if (inputs.size() > 1 && parse_as<std::uint32_t>(input) && !std::filesystem::exists(input)) {
            refuse("There is no input named {0}. For that many zones, write -k {0}.", input);
        }
        if (is_npy(input) != is_npy(inputs.front())) {
            refuse(R"(A .npy file has no grid, so "{}" and "{}" cannot be stacked.)", inputs.front(), input);
        }
    }
    if (!arguments.columns.empty() && inputs.size() > 1) {
        refuse("--columns takes one table, but {} inputs were given. Join them first.", inputs.size());
    }
    if (!arguments.columns.empty() && is_npy(inputs.front())) {
        refuse("The columns of a .npy file have no names. Pick them by number, as in --bands 1,3.");
    }
    if (arguments.layer && is_delimited_text(inputs.front())) {
        refuse("\"{}\" is plain text, which has no layers. Leave out --layer.", inputs.front());
    }
}

}  // namespace

bool is_npy(const Path& path) {
    return extension_of(path) == ".npy" || extension_of(path) == ".npz";
}

Source::Source(const KMeansArguments& arguments)
    : memory_(arguments.memory_for_cells().value_or(default_memory)),
      files_(arguments.inputs.begin(), arguments.inputs.end()) {
    check_inputs_agree(arguments);
    if (!arguments.columns.empty()) {
        open_table(arguments);
    } else if (is_npy(arguments.inputs.front())) {
        open_arrays(arguments);
    } else {
        open_rasters(arguments);
    }
}

void Source::open_rasters(const KMeansArguments& arguments) {
    const RasterStack& rasters = rasters_.emplace(arguments);
    shape_ = {rasters.grid().info().height, rasters.grid().info().width};
    std::ranges::transform(rasters.bands(), std::back_inserter(band_names_), &OfferedBand::name);
    std::ranges::copy(rasters.files(), std::back_inserter(files_));
}

void Source::open_arrays(const KMeansArguments& arguments) {
    const std::vector<std::string>& names = arguments.inputs;
    std::vector<HostArray> arrays;
    std::vector<OfferedBand> offered;
    for (std::size_t input = 0; input < names.size(); ++input) {
        const Shape shape = arrays.emplace_back(read_rows_of_bands(names[input])).shape;
        if (shape[0] != arrays.front().shape[0]) {
            fail(R"("{}" has {}, but "{}" has {}. Arrays are stacked side by side, so they need the same rows.)",
                 names[input], counted(shape[0], "row"), names.front(), arrays.front().shape[0]);
        }
        if (shape[1] > HEDDLE_KMEANS_MAX_BANDS && arguments.bands.empty()) {
            refuse("\"{}\" has shape {}, but a row may have {} bands at most. Save it with a row for each cell.",
                   names[input], shape_text(shape), HEDDLE_KMEANS_MAX_BANDS);
        }
        for (std::uint64_t index = 0; index < shape[1]; ++index) {
            offered.push_back({input, index, band_name(arguments, input, index, shape[1], "")});
        }
    }
    shape_ = Shape{arrays.front().shape[0]};
    Cells& cells = whole_.emplace();
    for (const OfferedBand& band : chosen_bands(std::move(offered), arguments)) {
        band_names_.push_back(band.name);
        // All of an array's columns are one layer, which needs no copy.
        const HostArray& array = arrays[band.input];
        const bool takes_all = arguments.bands.empty() || array.shape[1] == 1;
        if (!takes_all || band.index == 0) {
            cells.layers.push_back({.values = in_library_type(takes_all ? array : array.column(band.index),
                                                              names[band.input], arguments.nodata),
                                    .bands = takes_all ? static_cast<std::uint32_t>(array.shape[1]) : 1,
                                    .nodata = arguments.nodata});
        }
    }
    if (const auto& name = arguments.weights) {
        const HostArray weights = read_rows_of_bands(*name);
        if (weights.shape != Shape{cell_count(), 1}) {
            fail("Expected {} in \"{}\", one for each row, but it has {}.", counted(cell_count(), "weight"), *name,
                 shape_text(weights.shape));
        }
        cells.weights = weights_from({.values = in_library_type(weights, *name, std::nullopt)}, *name);
        files_.emplace_back(*name);
    }
}

void Source::open_table(const KMeansArguments& arguments) {
    const std::string& name = arguments.inputs.front();
    Row wanted = arguments.columns;
    if (arguments.weights) {
        wanted.push_back(*arguments.weights);
    }
    const Table& table = table_.emplace(Table::read(name, arguments.layer.value_or(""), wanted));
    shape_ = Shape{table.row_numbers.size()};
    files_ = table.file.files;
    Cells& cells = whole_.emplace();
    std::set<std::size_t> seen;
    for (std::size_t band = 0; band < arguments.columns.size(); ++band) {
        const std::size_t column = table.file.header.columns[band];
        if (!seen.insert(column).second) {
            refuse("--columns has {} twice. Name each column once.", wanted[band]);
        }
        cells.layers.push_back({.values = table.columns[band], .nodata = arguments.nodata});
    }
    band_names_ = arguments.columns;
    if (arguments.weights) {
        cells.weights = weights_from({.values = table.columns.back(), .nodata = arguments.nodata}, name);
    }
}

Cells Source::like() {
    return whole_ ? whole_->part({}) : rasters_->read(0, 0);
}

const Cells* Source::whole() {
    if (!whole_ && fits_in_memory(rasters_->cell_bytes() + 1)) {  // With a byte for each label.
        whole_ = rasters_->read(0, shape_[0]);
    }
    return whole_ ? &*whole_ : nullptr;
}

void Source::cut(Span span, const std::function<void(Span)>& take) const {
    const std::uint64_t step = std::max<std::uint64_t>(cells_in_piece / width(), 1) * width();
    for (std::uint64_t done = 0; done < span.count; done += step) {
        stop_if_interrupted();
        take({span.first + done, std::min(step, span.count - done)});
    }
}

std::uint64_t Source::rows_in_strip() const {
    const std::uint64_t most = std::max<std::uint64_t>(memory_ / rasters_->cell_bytes() / width(), 1);
    const std::uint64_t block = rasters_->block_height();
    if (block > most) {  // Each block is then decoded several times, so as few as can be.
        const std::uint64_t parts = (block + most - 1) / most;
        return (block + parts - 1) / parts;
    }
    return std::max<std::uint64_t>(std::min(most, cells_in_piece / width()) / block, 1) * block;
}

void Source::for_each_piece(const std::function<void(Span, const Cells&)>& take) {
    if (const Cells* cells = whole()) {
        cut({0, cell_count()}, [&](Span span) { take(span, cells->part(span)); });
        return;
    }
    const std::uint64_t step = rows_in_strip();
    for (std::uint64_t top = 0; top < shape_[0]; top += step) {
        const std::uint64_t rows = std::min(step, shape_[0] - top);
        const Cells strip = rasters_->read(top, rows);
        cut({0, rows * width()}, [&](Span span) { take({top * width() + span.first, span.count}, strip.part(span)); });
    }
}

}  // namespace heddle::cli
