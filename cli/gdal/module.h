/* The seam between the command and libheddle-gdal.so, which alone links GDAL. Both come from one build. */
#ifndef HEDDLE_CLI_GDAL_MODULE_H
#define HEDDLE_CLI_GDAL_MODULE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <heddle/heddle.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HEDDLE_GDAL_VERSION 1

typedef struct heddle_raster heddle_raster;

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
} heddle_raster_info;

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

/* An encoded file. `suffix` is "" for the file itself, or such as ".aux.xml" for one that belongs beside it. */
typedef void (*heddle_file_callback)(void* user, const char* suffix, const void* bytes, uint64_t size);

/* Those that return text give NULL on success, else why not. For one thread only. */
typedef struct heddle_gdal {
    const char* release;
    const char* (*open)(const char* name, heddle_raster** raster, heddle_raster_info* info);
    void (*close)(heddle_raster* raster);
    /* Once for a raster. `band` counts from 0. `mask` is needed if the band has one, and gets 0 for each cell that is
     * left out. */
    const char* (*read)(heddle_raster* raster, uint64_t band, void* values, uint8_t* mask);
    const char* (*measure)(heddle_raster* raster, heddle_raster_geometry* geometry);
    /* On the grid of `like`. Zone 0 is no-data, and colours[0] is that of zone 1. */
    const char* (*encode_geotiff)(heddle_raster* like, const uint8_t* zones, const heddle_colour* colours,
                                  uint64_t colour_count, heddle_file_callback receive, void* user);
    const char* (*encode_png)(const heddle_colour* pixels, int32_t width, int32_t height, heddle_file_callback receive,
                              void* user);
} heddle_gdal;

/* NULL if `version` is not the module's own. */
HEDDLE_API const heddle_gdal* heddle_gdal_start(uint32_t version, heddle_notice_callback notice,
                                                heddle_progress_callback progress);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
