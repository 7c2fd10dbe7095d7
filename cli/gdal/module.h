/* The seam between the command and libheddle-gdal.so, which alone links GDAL. Both come from one build. */
#ifndef HEDDLE_CLI_GDAL_MODULE_H
#define HEDDLE_CLI_GDAL_MODULE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <heddle/heddle.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HEDDLE_GDAL_VERSION 2

typedef struct heddle_raster heddle_raster;
typedef struct heddle_geotiff heddle_geotiff;
typedef struct heddle_vector heddle_vector;

typedef struct heddle_band_info {
    const char* name; /* Its description, else its colour, else "". */
    heddle_type type; /* HEDDLE_TYPE_NONE for complex numbers. */
    double scale;
    double offset;
    double nodata;
    int32_t has_nodata;
    int32_t has_mask; /* From a mask band, an alpha band, or both. */
    int32_t is_alpha;
} heddle_band_info;

/* Its pointers live as long as the raster. */
typedef struct heddle_raster_info {
    uint64_t width;
    uint64_t height;
    const heddle_band_info* bands;
    uint64_t band_count;
    const char* const* files; /* All that it is read from, and then NULL. */
    uint64_t block_height;    /* Rows are read fastest in multiples of it. */
    const double* transform;  /* GDAL's six numbers, or NULL. */
    const char* crs;          /* As gdalwarp takes it, or "". */
    const char* crs_name;
} heddle_raster_info;

typedef struct heddle_band_cells {
    uint64_t band; /* Counting from 0. */
    void* values;
} heddle_band_cells;

/* Whole rows of some of a raster's bands. */
typedef struct heddle_strip {
    uint64_t top;
    uint64_t rows;
    const heddle_band_cells* bands;
    uint64_t band_count;
    uint8_t* mask; /* Needed if one of the bands has one. It gets 0 for each cell that any of them leaves out. */
} heddle_strip;

/* Row after row, with 0 for no-data. */
typedef struct heddle_zones {
    const void* cells;
    heddle_type type; /* uint8 or int32. */
} heddle_zones;

/* One layer of a vector file, or one sheet. Its pointers live as long as it does. */
typedef struct heddle_vector_info {
    const char* const* files; /* All that it is read from, and then NULL. */
    int32_t has_geometry;
} heddle_vector_info;

typedef struct heddle_column {
    const char* name;
    heddle_type type; /* int32, int64, float64, or HEDDLE_TYPE_NONE for text. */
} heddle_column;

/* A table to encode. */
typedef struct heddle_rows {
    const heddle_column* columns;
    uint64_t column_count;
    const char* const* fields; /* Row after row, as text with decimal points. "" is no value. */
    uint64_t count;
} heddle_rows;

/* How cells lie on the ground. The raster is cut evenly into `rows` x `columns` tiles, in each of which all cells are
 * taken to have one area. With no georeferencing there are no tiles. */
typedef struct heddle_raster_geometry {
    const double* cell_areas;
    uint64_t rows;
    uint64_t columns;
    int32_t in_square_metres; /* Else in the squared units of the map, which are unknown. */
    int32_t south_up;
    double cell_aspect; /* Height over width. */
} heddle_raster_geometry;

typedef struct heddle_colour {
    uint8_t red;
    uint8_t green;
    uint8_t blue;
} heddle_colour;

/* Takes an encoded file, whose format `name` implies, and any that belong beside it. Names have no folder. */
typedef struct heddle_receiver {
    const char* name;
    void (*receive)(void* user, const char* name, const void* bytes, uint64_t size);
    void* user;
} heddle_receiver;

/* Those that return text give NULL on success, else why not. For one thread only. */
typedef struct heddle_gdal {
    const char* release;
    const char* (*open)(const char* name, heddle_raster** raster, heddle_raster_info* info);
    void (*close)(heddle_raster* raster);
    const char* (*read)(heddle_raster* raster, const heddle_strip* strip);
    const char* (*measure)(heddle_raster* raster, heddle_raster_geometry* geometry);
    int32_t (*have_same_crs)(heddle_raster* one, heddle_raster* other);

    /* Writes to `path`, on the grid of `like`, and to `path`.aux.xml what a GeoTIFF cannot hold. colours[0] is that of
     * zone 1. Add all the rows in their order, and then finish it. */
    const char* (*begin_geotiff)(heddle_raster* like, const char* path, const heddle_colour* colours,
                                 uint64_t zone_count, heddle_geotiff** geotiff);
    const char* (*add_to_geotiff)(heddle_geotiff* geotiff, heddle_zones zones, uint64_t rows);
    const char* (*finish_geotiff)(heddle_geotiff* geotiff);
    void (*close_geotiff)(heddle_geotiff* geotiff);
    const char* (*encode_png)(const heddle_colour* pixels, int32_t width, int32_t height, heddle_receiver receiver);

    /* `layer` may be "" where there is only one. */
    const char* (*open_vector)(const char* name, const char* layer, heddle_vector** vector, heddle_vector_info* info);
    void (*close_vector)(heddle_vector* vector);
    /* Row `number` as text, and then NULL; or NULL past the last row. Ask for them in order, from 1. That of a layer of
     * features has the names, and a point's coordinates or else the WKT follow the fields. */
    const char* (*read_row)(heddle_vector* vector, uint64_t number, const char* const** fields);
    /* Fails unless the name implies a format of features that can be written. */
    const char* (*check_vector_format)(const char* name);
    /* The features with one more field. `zones` has one for each row, the names' included. */
    const char* (*encode_features)(heddle_vector* vector, const char* field, const int32_t* zones, uint64_t zone_count,
                                   heddle_receiver receiver);
    const char* (*encode_sheet)(const heddle_rows* rows, heddle_receiver receiver);
    /* One feature for each zone that has cells, on the grid of `like`. The first of the `attributes` is zone 1's. */
    const char* (*encode_polygons)(heddle_raster* like, heddle_zones zones, const heddle_rows* attributes,
                                   heddle_receiver receiver);
} heddle_gdal;

/* NULL if `version` is not the module's own. */
HEDDLE_API const heddle_gdal* heddle_gdal_start(uint32_t version, heddle_notice_callback notice,
                                                heddle_progress_callback progress);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
