#include "zoning/raster_stack.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "support/console.hpp"
#include "support/failure.hpp"
#include "zoning/grids.hpp"

namespace heddle::cli {
namespace {

std::vector<OfferedBand> offered_by(const std::vector<Raster>& rasters, const KMeansArguments& arguments) {
    std::vector<OfferedBand> offered;
    for (std::size_t input = 0; input < arguments.inputs.size(); ++input) {
        const std::span<const heddle_band_info> bands = rasters[input].bands();
        for (std::uint64_t index = 0; index < bands.size(); ++index) {
            offered.push_back({input, index, band_name(arguments, input, index, bands.size(), bands[index].name),
                               bands[index].is_alpha == 0 || bands.size() == 1});
        }
    }
    return offered;
}

void make_room(HostArray& array, std::uint64_t cells) {
    if (array.type != HEDDLE_TYPE_NONE && array.count() < cells) {
        array = HostArray::zeros(array.type, {cells});
    }
}

}  // namespace

RasterStack::RasterStack(const KMeansArguments& arguments)
    : rasters_(arguments.inputs.begin(), arguments.inputs.end()) {
    if (arguments.weights) {
        rasters_.emplace_back(*arguments.weights);
    }
    check_one_grid(rasters_, arguments.nodata);
    bands_ = chosen_bands(offered_by(rasters_, arguments), arguments);
    std::set<double> replaced;
    for (const OfferedBand& band : bands_) {
        add_plane(band.input, band.index, arguments.nodata);
        const heddle_band_info& info = rasters_[band.input].bands()[band.index];
        if (arguments.nodata && info.has_nodata != 0 && std::isfinite(info.nodata) && info.nodata != arguments.nodata &&
            replaced.insert(info.nodata).second) {
            say(fmt::format("--nodata {} replaces the file's own no-data value, {}.", *arguments.nodata, info.nodata));
        }
    }
    if (arguments.weights) {
        const std::span<const heddle_band_info> bands = rasters_.back().bands();
        if (std::ranges::count(bands.subspan(1), 0, &heddle_band_info::is_alpha) != 0) {
            refuse("--weights needs a raster of one band, but \"{}\" has {}.", *arguments.weights, bands.size());
        }
        add_plane(rasters_.size() - 1, 0, std::nullopt);
    }
}

void RasterStack::add_plane(std::size_t raster, std::uint64_t band, std::optional<double> nodata) {
    const heddle_band_info& info = rasters_[raster].bands()[band];
    if (info.type == HEDDLE_TYPE_NONE) {
        fail(
            "Band {0} of \"{1}\" holds complex numbers, which have no order. For their magnitudes, give the input as "
            "'DERIVED_SUBDATASET:AMPLITUDE:{1}'.",
            band + 1, rasters_[raster].name());
    }
    // A cell counts only if it does in every band, so one mask serves a whole raster.
    const bool needs_mask = info.has_mask != 0 && std::ranges::none_of(planes_, [&](const Plane& plane) {
                                return plane.raster == raster && plane.layer.mask.type != HEDDLE_TYPE_NONE;
                            });
    planes_.push_back({raster,
                       band,
                       {.values = HostArray::zeros(info.type, {0}),
                        .mask = needs_mask ? HostArray::zeros(HEDDLE_TYPE_UINT8, {0}) : HostArray{},
                        .nodata = nodata || info.has_nodata == 0 ? nodata : info.nodata,
                        .scale = info.scale,
                        .offset = info.offset}});
}

std::vector<Path> RasterStack::files() const {
    std::vector<Path> files;
    for (const Raster& raster : rasters_) {
        std::ranges::copy(paths_in(raster.info().files), std::back_inserter(files));
    }
    return files;
}

std::uint64_t RasterStack::cell_bytes() const {
    std::uint64_t bytes = planes_.size() > bands_.size() ? 2 * sizeof(double) : 0;
    for (const Plane& plane : planes_) {
        const HostArray& values = plane.layer.values;
        const bool is_widened = values.type == HEDDLE_TYPE_INT64 || values.type == HEDDLE_TYPE_UINT64;
        bytes += values.element_size * (is_widened ? 2 : 1) + plane.layer.mask.element_size;
    }
    return bytes;
}

std::uint64_t RasterStack::block_height() const {
    std::uint64_t most = 1;
    for (const Raster& raster : rasters_) {
        most = std::max(most, raster.info().block_height);
    }
    return most;
}

void RasterStack::read_raster(std::size_t raster, std::uint64_t top, std::uint64_t rows) const {
    std::vector<heddle_band_cells> bands;
    std::uint8_t* mask = nullptr;
    for (const Plane& plane : planes_) {
        if (plane.raster == raster) {
            bands.push_back({plane.band, plane.layer.values.data()});
            mask = mask == nullptr ? plane.layer.mask.as<std::uint8_t>().data() : mask;
        }
    }
    if (!bands.empty() && rows != 0) {
        rasters_[raster].read({top, rows, bands.data(), bands.size(), mask});
    }
}

Cells RasterStack::read(std::uint64_t top, std::uint64_t rows) {
    const std::uint64_t count = rows * grid().info().width;
    for (Plane& plane : planes_) {
        make_room(plane.layer.values, count);
        make_room(plane.layer.mask, count);
    }
    for (std::size_t raster = 0; raster < rasters_.size(); ++raster) {
        read_raster(raster, top, rows);
    }
    Cells cells;
    for (const Plane& plane : planes_) {
        HostLayer& layer = cells.layers.emplace_back(plane.layer);
        layer.values = in_library_type(layer.values.part(0, count), rasters_[plane.raster].name(), layer.nodata);
        layer.mask = layer.mask.part(0, count);
    }
    if (planes_.size() > bands_.size()) {
        cells.weights = weights_from(cells.layers.back(), rasters_.back().name());
        cells.layers.pop_back();
    }
    return cells;
}

}  // namespace heddle::cli
