// Each layer is made in memory, and GDAL's translator then fits it to the format that the file's name implies.
#include <cpl_string.h>
#include <gdal_alg.h>
#include <gdal_utils.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "gdal/encode.hpp"
#include "gdal/vector.hpp"
#include "support/failure.hpp"

namespace heddle::gdal {
namespace {

void check_done(OGRErr result) {
    if (result != OGRERR_NONE) {
        throw_gdal_error();
    }
}

bool has_ending_of(GDALDriverH format, std::string_view name) {
    const char* listed = GDALGetMetadataItem(format, GDAL_DMD_EXTENSIONS, nullptr);
    const StringList endings(CSLTokenizeString(listed == nullptr ? "" : listed));
    return std::ranges::any_of(std::span(endings.get(), CSLCount(endings.get())), [&](const char* letters) {
        const std::string ending = std::string(".") + letters;
        return name.size() > ending.size() && EQUAL(&name[name.size() - ending.size()], ending.c_str());
    });
}

/// Null if there is none.
GDALDriverH vector_format_of(std::string_view name) {
    for (int index = 0; index < GDALGetDriverCount(); ++index) {
        GDALDriverH format = GDALGetDriver(index);
        if (GDALGetMetadataItem(format, GDAL_DCAP_VECTOR, nullptr) != nullptr &&
            GDALGetMetadataItem(format, GDAL_DCAP_CREATE, nullptr) != nullptr && has_ending_of(format, name)) {
            return format;
        }
    }
    return nullptr;
}

OGRFieldType field_type(heddle_type type) {
    switch (type) {
        case HEDDLE_TYPE_INT32: return OFTInteger;
        case HEDDLE_TYPE_INT64: return OFTInteger64;
        case HEDDLE_TYPE_FLOAT64: return OFTReal;
        default: return OFTString;
    }
}

/// These would take the coordinates of a layer with no CRS for degrees.
bool is_always_on_the_globe(std::string_view format) {
    constexpr std::array formats{"KML", "LIBKML", "GeoJSONSeq", "GPX", "MBTiles"};
    return std::ranges::find(formats, format) != formats.end();
}

class Draft {
public:
    Draft(const char* name, OGRSpatialReferenceH crs, OGRwkbGeometryType type)
        : dataset_(created(GDALCreate(driver("Memory"), "", 0, 0, 0, GDT_Unknown, nullptr))),
          layer_(GDALDatasetCreateLayer(dataset_.get(), name, crs, type, nullptr)) {}

    OGRLayerH layer() const { return layer_; }

    void add_field(const char* name, OGRFieldType type) const {
        const std::unique_ptr<void, decltype(&OGR_Fld_Destroy)> field(OGR_Fld_Create(name, type), OGR_Fld_Destroy);
        check_done(OGR_L_CreateField(layer_, field.get(), FALSE));
    }

    void add_fields(const heddle_rows& rows) const {
        for (const heddle_column& column : std::span(rows.columns, rows.column_count)) {
            add_field(column.name, field_type(column.type));
        }
    }

    Feature blank_feature() const { return Feature(OGR_F_Create(OGR_L_GetLayerDefn(layer_))); }

    Feature feature_of(const heddle_rows& rows, std::uint64_t row) const {
        Feature feature = blank_feature();
        for (std::uint64_t column = 0; column < rows.column_count; ++column) {
            if (const char* text = rows.fields[row * rows.column_count + column]; *text != '\0') {
                OGR_F_SetFieldString(feature.get(), static_cast<int>(column), text);
            }
        }
        return feature;
    }

    void add(const Feature& feature) const { check_done(OGR_L_CreateFeature(layer_, feature.get())); }

    void encode(const heddle_receiver& receiver, std::vector<const char*> words = {}) const {
        GDALDriverH implied = vector_format_of(receiver.name);
        if (implied == nullptr) {
            cli::fail("this GDAL has no driver for it. Install a full build of GDAL");
        }
        const std::string format = GDALGetDriverShortName(implied);
        if (is_always_on_the_globe(format) && OGR_L_GetSpatialRef(layer_) == nullptr) {
            cli::fail(
                "its format is in longitude and latitude, but the input has no CRS. Give it one, with -a_srs of "
                "gdal_translate or ogr2ogr, or write a .gpkg or a .shp");
        }
        words.insert(words.end(), {"-f", format.c_str()});
        if (format == "CSV") {
            words.insert(words.end(), {"-lco", "GEOMETRY=AS_WKT"});
        } else if (format == "FlatGeobuf") {
            words.insert(words.end(), {"-lco", "SPATIAL_INDEX=NO"});  // It would reorder the features.
        } else if (format == "ESRI Shapefile") {
            words.insert(words.end(), {"-lco", "ENCODING=UTF-8"});  // Its default has only Western letters.
        } else if (OGRSpatialReferenceH crs = OGR_L_GetSpatialRef(layer_);
                   format == "GeoJSON" && crs != nullptr && code_of(crs).empty()) {
            words.insert(words.end(), {"-t_srs", "EPSG:4326"});  // It names a CRS only by its code.
        }
        words.push_back(nullptr);
        const std::unique_ptr<GDALVectorTranslateOptions, decltype(&GDALVectorTranslateOptionsFree)> options(
            GDALVectorTranslateOptionsNew(const_cast<char**>(words.data()), nullptr), GDALVectorTranslateOptionsFree);
        GDALDatasetH source = dataset_.get();
        const std::string path = path_in_memory(receiver);
        hand_over(created(GDALVectorTranslate(path.c_str(), nullptr, 1, &source, options.get(), nullptr)), receiver);
    }

private:
    Dataset dataset_;
    OGRLayerH layer_;
};

/// GDAL would put question marks in place of the letters.
void check_fits_in_sheet(const char* text) {
    if (CPLIsUTF8(text, -1) == 0) {
        cli::fail(
            "the table's \"{}\" is not UTF-8, which a sheet needs. Save the table as CSV in UTF-8, or end -o in .csv",
            text);
    }
}

/// A raster of the caller's own memory.
Dataset raster_of(const heddle_raster& like, heddle_zones zones) {
    Dataset map = created(GDALCreate(driver("MEM"), "", like.width, like.height, 0, type_of(zones), nullptr));
    const std::string address = fmt::format("DATAPOINTER={}", zones.cells);
    const std::array<const char*, 2> options{address.c_str(), nullptr};
    check(GDALAddBand(map.get(), type_of(zones), options.data()));
    if (std::optional<GeoTransform> transform = like.transform) {
        check(GDALSetGeoTransform(map.get(), transform->data()));
    }
    return map;
}

}  // namespace

void check_vector_format(const char* name) {
    if (GDALDriverH format = vector_format_of(name); format == nullptr || is_spreadsheet(format)) {
        cli::fail(
            "its name implies no format of features. End it in .gpkg, .geojson, .shp, .kml or another that ogr2ogr "
            "writes");
    }
}

void encode_features(OGRLayerH source, const char* field, std::span<const std::int32_t> zones,
                     const heddle_receiver& receiver) {
    const Draft draft(OGR_L_GetName(source), OGR_L_GetSpatialRef(source), OGR_L_GetGeomType(source));
    OGRFeatureDefnH definition = OGR_L_GetLayerDefn(source);
    const int field_count = OGR_FD_GetFieldCount(definition);
    for (int index = 0; index < field_count; ++index) {
        check_done(OGR_L_CreateField(draft.layer(), OGR_FD_GetFieldDefn(definition, index), FALSE));
    }
    draft.add_field(field, OFTInteger);
    const bool has_keys = *OGR_L_GetFIDColumn(source) != '\0';
    OGR_L_ResetReading(source);
    for (std::size_t row = 1; const Feature given{OGR_L_GetNextFeature(source)}; ++row) {
        const Feature feature = draft.blank_feature();
        check_done(OGR_F_SetFrom(feature.get(), given.get(), FALSE));
        OGR_F_SetFID(feature.get(), has_keys ? OGR_F_GetFID(given.get()) : OGRNullFID);
        if (row < zones.size() && zones[row] != 0) {
            OGR_F_SetFieldInteger(feature.get(), field_count, zones[row]);
        }
        draft.add(feature);
    }
    draft.encode(receiver, has_keys ? std::vector{"-preserve_fid"} : std::vector<const char*>{});
}

void encode_sheet(const heddle_rows& rows, const heddle_receiver& receiver) {
    for (const heddle_column& column : std::span(rows.columns, rows.column_count)) {
        check_fits_in_sheet(column.name);
    }
    std::ranges::for_each(std::span(rows.fields, rows.count * rows.column_count), check_fits_in_sheet);
    const Draft draft("zones", nullptr, wkbNone);
    draft.add_fields(rows);
    for (std::uint64_t row = 0; row < rows.count; ++row) {
        draft.add(draft.feature_of(rows, row));
    }
    draft.encode(receiver);
}

void encode_polygons(const heddle_raster& like, heddle_zones zones, const heddle_rows& attributes,
                     const heddle_receiver& receiver) {
    const Draft patches("patches", nullptr, wkbPolygon);
    patches.add_field("zone", OFTInteger);
    const Dataset map = raster_of(like, zones);
    GDALRasterBandH band = GDALGetRasterBand(map.get(), 1);
    check(GDALSetRasterNoDataValue(band, 0));
    const GDALProgressFunc go_on = [](double done, const char* /*message*/, void* /*user*/) {
        return may_go_on("outlining", done) ? TRUE : FALSE;
    };
    check(GDALPolygonize(band, GDALGetMaskBand(band), patches.layer(), 0, nullptr, go_on, nullptr));

    const Draft draft("zones", like.transform ? GDALGetSpatialRef(like.dataset.get()) : nullptr, wkbMultiPolygon);
    draft.add_fields(attributes);
    std::vector<Feature> features(attributes.count);
    OGR_L_ResetReading(patches.layer());
    while (const Feature patch{OGR_L_GetNextFeature(patches.layer())}) {
        const int index = OGR_F_GetFieldAsInteger(patch.get(), 0) - 1;
        Feature& feature = features[index];
        if (!feature) {
            feature = draft.feature_of(attributes, index);
            check_done(OGR_F_SetGeometryDirectly(feature.get(), OGR_G_CreateGeometry(wkbMultiPolygon)));
        }
        check_done(OGR_G_AddGeometryDirectly(OGR_F_GetGeometryRef(feature.get()), OGR_F_StealGeometry(patch.get())));
    }
    for (const Feature& feature : features) {
        if (feature) {
            draft.add(feature);
        }
    }
    draft.encode(receiver);
}

}  // namespace heddle::gdal
