// Why a file is no raster. GDAL's own words are seldom more than "not recognized".
#include <cpl_conv.h>
#include <cpl_string.h>

#include <array>
#include <string_view>

#include "gdal/raster.hpp"

namespace heddle::gdal {
namespace {

bool begins_with_byte_order_mark(const char* name) {
    std::array<char, 3> start{};
    if (VSILFILE* file = VSIFOpenL(name, "rb")) {
        VSIFReadL(start.data(), 1, start.size(), file);
        VSIFCloseL(file);
    }
    const std::string_view text(start.data(), start.size());
    return text == "\xEF\xBB\xBF" || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
}

}  // namespace

std::string explain_unopened(const char* name) {
    VSIStatBufL facts{};
    if (VSIStatL(name, &facts) != 0) {
        return "";
    }
    if (VSI_ISDIR(facts.st_mode)) {
        return "It is a folder. Name the raster in it";
    }
    if (!VSI_ISREG(facts.st_mode)) {
        return "It is not a regular file. Save the raster to one first";
    }
    if (facts.st_size == 0) {
        return "It is empty. Export or copy it again";
    }
    const std::string extension = CPLGetExtension(name);
    if (begins_with_byte_order_mark(name) && !EQUAL(extension.c_str(), "csv")) {
        return "It begins with a byte-order mark. Save it as ASCII, or as UTF-8 with no BOM";
    }
    if (EQUAL(extension.c_str(), "asc")) {
        return "An ASCII grid starts at its first character with the lines ncols, nrows, xllcorner, yllcorner and "
               "cellsize, and its first cell is a number: write the NODATA_value in place of nan or NA";
    }
    for (const char* table : {"csv", "tsv", "txt", "xyz", "xlsx"}) {
        if (EQUAL(extension.c_str(), table)) {
            return "To zone a table's rows as points, name their values, as in --columns yield. It is a raster only as "
                   "plain text: at most one line of names with no brackets or signs, and then the numbers x, y and "
                   "value, unquoted, on a regular grid, row by row";
        }
    }
    return GDALIdentifyDriverEx(name, GDAL_OF_VECTOR, nullptr, nullptr) != nullptr ? advice_for_features : "";
}

}  // namespace heddle::gdal
