// The area and proportions of cells on the ground.
#include <ogr_srs_api.h>

#include <algorithm>
#include <cmath>

#include "gdal/raster.hpp"

namespace heddle::gdal {
namespace {

using Point = std::array<double, 3>;

struct CellSize {
    double area;
    double aspect;
};

/// Measures cells on the ellipsoid of a geographic or projected CRS.
class Ground {
public:
    Ground(OGRSpatialReferenceH crs, const GeoTransform& transform)
        : transform_(transform),
          geographic_(OSRCloneGeogCS(crs), OSRRelease),
          radians_per_unit_(OSRGetAngularUnits(geographic_.get(), nullptr)),
          major_(OSRGetSemiMajor(crs, nullptr)),
          squared_axis_ratio_(std::pow(OSRGetSemiMinor(crs, nullptr) / major_, 2)),
          projected_(OSRIsProjected(crs) != 0) {
        if (projected_ && geographic_) {
            OSRSetAxisMappingStrategy(geographic_.get(), OAMS_TRADITIONAL_GIS_ORDER);
            unproject_.reset(OCTNewCoordinateTransformation(crs, geographic_.get()));
        }
    }

    /// Nothing where the map shows no ground.
    std::optional<CellSize> cell_at(double column, double row) const {
        const std::optional<Point> across = side(column, row, 1, 0);
        const std::optional<Point> down = side(column, row, 0, 1);
        if (!across || !down) {
            return std::nullopt;
        }
        const auto [a, b, c] = *across;
        const auto [d, e, f] = *down;
        return CellSize{std::hypot(b * f - c * e, c * d - a * f, a * e - b * d),
                        std::hypot(d, e, f) / std::hypot(a, b, c)};
    }

private:
    /// In metres from the centre of the body, where the poles and the date line are no special case.
    std::optional<Point> point(double column, double row) const {
        double x = transform_[0] + column * transform_[1] + row * transform_[2];
        double y = transform_[3] + column * transform_[4] + row * transform_[5];
        if (projected_ && (!unproject_ || OCTTransform(unproject_.get(), 1, &x, &y, nullptr) == 0)) {
            return std::nullopt;
        }
        const double longitude = x * radians_per_unit_;
        const double latitude = y * radians_per_unit_;
        if (!(std::abs(latitude) < furthest_latitude)) {
            return std::nullopt;
        }
        const double normal = major_ / std::sqrt(1 - (1 - squared_axis_ratio_) * std::pow(std::sin(latitude), 2));
        const double radius = normal * std::cos(latitude);
        return Point{radius * std::cos(longitude), radius * std::sin(longitude),
                     normal * squared_axis_ratio_ * std::sin(latitude)};
    }

    std::optional<Point> side(double column, double row, double across, double down) const {
        constexpr double step = 1.0 / 16;  // Short enough that the ground is flat, even in cells of many degrees.
        const std::optional<Point> from = point(column - across * step / 2, row - down * step / 2);
        std::optional<Point> to = point(column + across * step / 2, row + down * step / 2);
        if (!from || !to) {
            return std::nullopt;
        }
        std::ranges::transform(*to, *from, to->begin(), [](double end, double start) { return (end - start) / step; });
        return to;
    }

    /// A little past the pole, on which a grid may centre a row.
    static constexpr double furthest_latitude = 1.6;

    GeoTransform transform_;
    std::unique_ptr<void, decltype(&OSRRelease)> geographic_;
    std::unique_ptr<void, decltype(&OCTDestroyCoordinateTransformation)> unproject_{nullptr,
                                                                                    OCTDestroyCoordinateTransformation};
    double radians_per_unit_;
    double major_;
    double squared_axis_ratio_;
    bool projected_;
};

/// A projection such as UTM is within 1% of the ground, and its users expect cells of 10 m to be 100 square metres.
bool distorts(const heddle_raster& raster, const Ground& ground, double map_area) {
    for (const double down : {0.0, 0.5, 1.0}) {
        for (const double across : {0.0, 0.5, 1.0}) {
            const std::optional<CellSize> cell = ground.cell_at(across * raster.width, down * raster.height);
            if (cell && std::abs(cell->area / map_area - 1) > 0.01) {
                return true;
            }
        }
    }
    return false;
}

void measure_tiles(heddle_raster& raster, const Ground& ground, heddle_raster_geometry& geometry, double off_ground) {
    raster.cell_areas.clear();
    for (std::uint64_t row = 0; row < geometry.rows; ++row) {
        const double y = (static_cast<double>(row) + 0.5) * raster.height / static_cast<double>(geometry.rows);
        for (std::uint64_t column = 0; column < geometry.columns; ++column) {
            const double x = (static_cast<double>(column) + 0.5) * raster.width / static_cast<double>(geometry.columns);
            raster.cell_areas.push_back(ground.cell_at(x, y).value_or(CellSize{off_ground, 1}).area);
        }
    }
}

}  // namespace

heddle_raster_geometry measure(heddle_raster& raster) {
    if (!raster.transform) {
        return {.cell_aspect = 1};
    }
    const GeoTransform& transform = *raster.transform;
    heddle_raster_geometry geometry{
        .rows = 1,
        .columns = 1,
        .south_up = transform[5] > 0 && transform != GeoTransform{0, 1, 0, 0, 0, 1} ? 1 : 0,
        .cell_aspect = std::hypot(transform[2], transform[5]) / std::hypot(transform[1], transform[4])};
    raster.cell_areas = {std::abs(transform[1] * transform[5] - transform[2] * transform[4])};

    OGRSpatialReferenceH crs = GDALGetSpatialRef(raster.dataset.get());
    if (crs != nullptr && OSRIsGeographic(crs) != 0) {
        const Ground ground(crs, transform);
        // Coordinates far past a pole show that the CRS is not the one in which they were measured.
        if (const std::optional<CellSize> middle = ground.cell_at(raster.width / 2.0, raster.height / 2.0)) {
            const bool rows_follow_parallels = transform[4] == 0;
            geometry.rows = rows_follow_parallels ? raster.height : std::min(raster.height, 256);
            geometry.columns = rows_follow_parallels ? 1 : std::min(raster.width, 256);
            geometry.cell_aspect = middle->aspect;
            geometry.in_square_metres = 1;
            measure_tiles(raster, ground, geometry, 0);
        }
    } else if (crs != nullptr && OSRIsProjected(crs) != 0) {
        const double map_area = raster.cell_areas[0] *= std::pow(OSRGetLinearUnits(crs, nullptr), 2);
        geometry.in_square_metres = 1;
        if (const Ground ground(crs, transform); distorts(raster, ground, map_area)) {
            geometry.rows = std::min(raster.height, 256);
            geometry.columns = std::min(raster.width, 64);
            measure_tiles(raster, ground, geometry, map_area);
        }
    }
    geometry.cell_areas = raster.cell_areas.data();
    return geometry;
}

}  // namespace heddle::gdal
