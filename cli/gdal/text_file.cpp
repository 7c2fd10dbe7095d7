#include "gdal/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "gdal/raster.hpp"

namespace heddle::gdal {

TextFile::TextFile(const char* name) {
    GByte* bytes = nullptr;
    vsi_l_offset size = 0;
    if (VSIIngestFile(nullptr, name, &bytes, &size, -1) == 0) {
        throw_gdal_error();
    }
    bytes_.reset(bytes);
    text_ = {reinterpret_cast<const char*>(bytes), size};
    if (text_.ends_with('\x1a')) {  // DOS's end of file.
        text_.remove_suffix(1);
    }
}

std::string TextFile::locate(std::string_view part) const {
    constexpr std::size_t longest_quote = 60;
    const std::string_view before = text_.substr(0, part.data() - text_.data());
    const auto breaks = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    return fmt::format("line {} has {:?}", breaks + 1, part.substr(0, longest_quote));
}

}  // namespace heddle::gdal
