#include "gdal/vector.hpp"

#include <cpl_conv.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>

#include "support/failure.hpp"

namespace heddle::gdal {
namespace {

using cli::fail;

OGRLayerH chosen_layer(GDALDatasetH dataset, const std::string& name) {
    if (OGRLayerH named = name.empty() ? nullptr : GDALDatasetGetLayerByName(dataset, name.c_str())) {
        return named;
    }
    OGRLayerH filled = nullptr;
    std::vector<std::string> names;
    for (int index = 0; index < GDALDatasetGetLayerCount(dataset); ++index) {
        if (OGRLayerH layer = GDALDatasetGetLayer(dataset, index); Feature(OGR_L_GetNextFeature(layer))) {
            filled = layer;
            names.push_back(fmt::format("\"{}\"", OGR_L_GetName(layer)));
        }
    }
    if (names.empty()) {
        fail("it has no rows");
    }
    if (names.size() > 1 || !name.empty()) {
        fail("its layers or sheets are {}. Name one of them with --layer", fmt::join(names, ", "));
    }
    return filled;
}

std::string advice_for_other_endings(const char* name) {
    VSIStatBufL facts{};
    return VSIStatL(name, &facts) == 0 && GDALIdentifyDriverEx(name, GDAL_OF_VECTOR, nullptr, nullptr) == nullptr
               ? "If it is a table in plain text, end its name in .csv or .txt"
               : "";
}

bool is_point(OGRGeometryH geometry) {
    return wkbFlatten(OGR_G_GetGeometryType(geometry)) == wkbPoint;
}

bool has_only_points(OGRLayerH layer) {
    if (const OGRwkbGeometryType declared = wkbFlatten(OGR_L_GetGeomType(layer)); declared != wkbUnknown) {
        return declared == wkbPoint;
    }
    OGR_L_ResetReading(layer);
    while (const Feature feature{OGR_L_GetNextFeature(layer)}) {
        if (OGRGeometryH geometry = OGR_F_GetGeometryRef(feature.get()); geometry != nullptr && !is_point(geometry)) {
            return false;
        }
    }
    return true;
}

std::string text_of(OGRFeatureH feature, int field) {
    if (OGR_F_IsFieldSetAndNotNull(feature, field) == 0) {
        return "";
    }
    // GDAL's own text of a real is rounded.
    return OGR_Fld_GetType(OGR_F_GetFieldDefnRef(feature, field)) == OFTReal
               ? fmt::format("{}", OGR_F_GetFieldAsDouble(feature, field))
               : OGR_F_GetFieldAsString(feature, field);
}

std::string wkt_of(OGRGeometryH geometry) {
    char* text = nullptr;
    OGR_G_ExportToIsoWkt(geometry, &text);
    const std::unique_ptr<char, decltype(&VSIFree)> owner(text, VSIFree);
    return text == nullptr ? "" : text;
}

}  // namespace

bool is_spreadsheet(GDALDriverH format) {
    const std::string_view name = GDALGetDriverShortName(format);
    return name == "XLSX" || name == "ODS";
}

}  // namespace heddle::gdal

using namespace heddle::gdal;

heddle_vector::heddle_vector(const char* name, const std::string& layer_name)
    : dataset_(GDALOpenEx(name, GDAL_OF_VECTOR | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr)) {
    if (!dataset_) {
        throw_gdal_error(GDALIdentifyDriverEx(name, GDAL_OF_RASTER, nullptr, nullptr) != nullptr
                             ? "--columns is for tables. Pick a raster's bands with --bands"
                             : advice_for_other_endings(name));
    }
    files_ = files_behind(dataset_.get());
    layer_ = chosen_layer(dataset_.get(), layer_name);
    has_only_points_ = has_only_points(layer_);
}

const char* const* heddle_vector::row(std::uint64_t number) {
    fields_.clear();
    if (number == 1) {
        OGR_L_ResetReading(layer_);
    }
    if (number == 1 && !is_spreadsheet(GDALGetDatasetDriver(dataset_.get()))) {
        take_names();
    } else {
        const Feature feature(OGR_L_GetNextFeature(layer_));
        check_no_error_reported();
        if (!feature) {
            return nullptr;
        }
        take_values(feature.get());
    }
    pointers_.assign(fields_.size() + 1, nullptr);
    std::ranges::transform(fields_, pointers_.begin(), &std::string::c_str);
    return pointers_.data();
}

void heddle_vector::take_names() {
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(layer_);
    for (int field = 0; field < OGR_FD_GetFieldCount(definition); ++field) {
        fields_.emplace_back(OGR_Fld_GetNameRef(OGR_FD_GetFieldDefn(definition, field)));
    }
    if (has_only_points_) {
        const std::string_view axes = std::string_view("XYZ").substr(0, axis_count());
        const bool taken = std::ranges::any_of(
            axes, [&](char axis) { return OGR_FD_GetFieldIndex(definition, std::string{axis}.c_str()) >= 0; });
        for (const char axis : axes) {
            fields_.push_back(fmt::format("{}{}", taken ? "geometry_" : "", axis));
        }
    } else if (has_geometry()) {
        fields_.emplace_back("WKT");
    }
}

void heddle_vector::take_values(OGRFeatureH feature) {
    for (int field = 0; field < OGR_F_GetFieldCount(feature); ++field) {
        fields_.push_back(text_of(feature, field));
    }
    OGRGeometryH geometry = OGR_F_GetGeometryRef(feature);
    const bool is_placed = geometry != nullptr && OGR_G_IsEmpty(geometry) == 0;
    if (has_only_points_) {
        const std::array coordinates{OGR_G_GetX, OGR_G_GetY, OGR_G_GetZ};
        for (const auto coordinate : std::span(coordinates).first(axis_count())) {
            fields_.push_back(is_placed && is_point(geometry) ? fmt::format("{}", coordinate(geometry, 0)) : "");
        }
    } else if (has_geometry()) {
        fields_.push_back(is_placed ? wkt_of(geometry) : "");
    }
}
