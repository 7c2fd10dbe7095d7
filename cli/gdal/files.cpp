// GDAL lists the files that a dataset names, but not those that they name in turn, as a VRT of VRTs does.
#include <cpl_minixml.h>
#include <cpl_string.h>

#include <filesystem>
#include <set>
#include <string_view>

#include "gdal/raster.hpp"

namespace heddle::gdal {
namespace {

/// GDAL also leaves out a VRT's sources that are not plain files, such as GTIFF_DIR:2:field.tif.
void add_subdatasets(const CPLXMLNode* root, std::vector<std::string>& names) {
    for (std::vector<const CPLXMLNode*> waiting{root}; !waiting.empty();) {
        const CPLXMLNode* node = waiting.back();
        waiting.pop_back();
        if (node == nullptr) {
            continue;
        }
        waiting.insert(waiting.end(), {node->psNext, node->psChild});
        if (node->eType == CXT_Element &&
            (EQUAL(node->pszValue, "SourceFilename") || EQUAL(node->pszValue, "SourceDataset"))) {
            if (const std::string_view name = CPLGetXMLValue(node, nullptr, "");
                name.find(':') != std::string_view::npos) {
                names.emplace_back(name);
            }
        }
    }
}

void add_names_in(GDALDatasetH dataset, std::vector<std::string>& names) {
    const StringList files(GDALGetFileList(dataset));
    names.insert(names.end(), files.get(), files.get() + CSLCount(files.get()));
    if (CSLConstList xml = GDALGetMetadata(dataset, "xml:VRT"); CSLCount(xml) != 0) {
        add_subdatasets(CPLXMLTreeCloser(CPLParseXMLString(*xml)).get(), names);
    }
}

}  // namespace

StringList files_behind(GDALDatasetH dataset) {
    const CPLErrorHandlerPusher quiet(CPLQuietErrorHandler);  // Many of the files are no rasters.
    StringList files;
    std::set<std::filesystem::path> seen;
    std::vector<std::string> waiting;
    add_names_in(dataset, waiting);
    while (!waiting.empty()) {
        const std::string name = std::move(waiting.back());
        waiting.pop_back();
        std::error_code absent;
        const std::filesystem::path real = std::filesystem::canonical(name, absent);
        if (!seen.insert(absent ? std::filesystem::path(name).lexically_normal() : real).second) {
            continue;
        }
        files.reset(CSLAddString(files.release(), name.c_str()));
        if (name == GDALGetDescription(dataset)) {
            continue;
        }
        if (const Dataset source{GDALOpenEx(name.c_str(), GDAL_OF_RASTER, nullptr, nullptr, nullptr)}) {
            add_names_in(source.get(), waiting);
        }
    }
    return files;
}

}  // namespace heddle::gdal
