#pragma once

#include <ogr_api.h>

#include <memory>
#include <string>
#include <vector>

#include "gdal/raster.hpp"

namespace heddle::gdal {

struct FeatureDestroyer {
    void operator()(OGRFeatureH feature) const { OGR_F_Destroy(feature); }
};
using Feature = std::unique_ptr<void, FeatureDestroyer>;

bool is_spreadsheet(GDALDriverH format);

}  // namespace heddle::gdal

/// A layer of features or a sheet, read as rows of text.
struct heddle_vector {
    heddle_vector(const char* name, const std::string& layer_name);

    OGRLayerH layer() const { return layer_; }
    const heddle::gdal::StringList& files() const { return files_; }
    bool has_geometry() const { return OGR_L_GetGeomType(layer_) != wkbNone; }

    /// As read_row in module.h describes it.
    const char* const* row(std::uint64_t number);

private:
    std::size_t axis_count() const { return OGR_GT_HasZ(OGR_L_GetGeomType(layer_)) != 0 ? 3 : 2; }
    void take_names();
    void take_values(OGRFeatureH feature);

    heddle::gdal::Dataset dataset_;
    heddle::gdal::StringList files_;
    OGRLayerH layer_ = nullptr;
    bool has_only_points_ = false;
    std::vector<std::string> fields_;
    std::vector<const char*> pointers_;
};
