#include "gdal/encode.hpp"

#include <cpl_string.h>
#include <cpl_vsi.h>

#include <stdexcept>

namespace heddle::gdal {
namespace {

constexpr const char* folder_in_memory = "/vsimem/heddle/";

}  // namespace

GDALDriverH driver(const std::string& name) {
    GDALDriverH found = GDALGetDriverByName(name.c_str());
    if (found == nullptr) {
        throw std::runtime_error("this GDAL has no " + name + " driver. Install a full build of GDAL");
    }
    return found;
}

Dataset created(GDALDatasetH dataset) {
    if (dataset == nullptr) {
        throw_gdal_error();
    }
    return Dataset(dataset);
}

std::string path_in_memory(const heddle_receiver& receiver) {
    VSIMkdir(folder_in_memory, 0700);  // Some drivers look for it.
    return folder_in_memory + std::string(receiver.name);
}

void hand_over(Dataset dataset, const heddle_receiver& receiver) {
    dataset.reset();
    check_no_error_reported();
    const StringList names(VSIReadDir(folder_in_memory));
    for (const char* name : std::span(names.get(), CSLCount(names.get()))) {
        const std::string path = folder_in_memory + std::string(name);
        if (VSIStatBufL facts{}; VSIStatL(path.c_str(), &facts) == 0 && VSI_ISDIR(facts.st_mode)) {
            throw std::runtime_error("its format is a folder of files. Choose one such as .gpkg, .geojson or .shp");
        }
        vsi_l_offset size = 0;
        const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(VSIGetMemFileBuffer(path.c_str(), &size, TRUE), VSIFree);
        receiver.receive(receiver.user, name, bytes.get(), size);
    }
}

void encode_png(const heddle_colour* pixels, int width, int height, const heddle_receiver& receiver) {
    constexpr int channels = sizeof(heddle_colour);
    const Dataset picture = created(GDALCreate(driver("MEM"), "", width, height, channels, GDT_Byte, nullptr));
    check(GDALDatasetRasterIO(picture.get(), GF_Write, 0, 0, width, height, const_cast<heddle_colour*>(pixels), width,
                              height, GDT_Byte, channels, nullptr, channels, channels * width, 1));
    const std::string path = path_in_memory(receiver);
    hand_over(created(GDALCreateCopy(driver("PNG"), path.c_str(), picture.get(), TRUE, nullptr, nullptr, nullptr)),
              receiver);
}

}  // namespace heddle::gdal
