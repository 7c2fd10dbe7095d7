// Files that are encoded in memory, and handed to the command to write.
#pragma once

#include <span>
#include <string>

#include "gdal/raster.hpp"

namespace heddle::gdal {

GDALDriverH driver(const std::string& name);
/// Throws for null.
Dataset created(GDALDatasetH dataset);

inline GDALDataType type_of(heddle_zones zones) {
    return zones.type == HEDDLE_TYPE_UINT8 ? GDT_Byte : GDT_Int32;
}

/// Where GDAL is to create the receiver's file.
std::string path_in_memory(const heddle_receiver& receiver);
/// Closes that file, and gives it to the receiver with all that GDAL put beside it.
void hand_over(Dataset dataset, const heddle_receiver& receiver);

void encode_png(const heddle_colour* pixels, int width, int height, const heddle_receiver& receiver);

void check_vector_format(const char* name);
void encode_features(OGRLayerH source, const char* field, std::span<const std::int32_t> zones,
                     const heddle_receiver& receiver);
void encode_sheet(const heddle_rows& rows, const heddle_receiver& receiver);
void encode_polygons(const heddle_raster& like, heddle_zones zones, const heddle_rows& attributes,
                     const heddle_receiver& receiver);

}  // namespace heddle::gdal
