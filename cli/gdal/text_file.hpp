#pragma once

#include <cpl_vsi.h>

#include <memory>
#include <string>
#include <string_view>

namespace heddle::gdal {

/// All of a file, from any place that GDAL reads.
class TextFile {
public:
    explicit TextFile(const char* name);

    std::string_view text() const { return text_; }
    /// For a part of text(), such as: line 7 has "x"
    std::string locate(std::string_view part) const;

private:
    std::unique_ptr<GByte, decltype(&VSIFree)> bytes_{nullptr, VSIFree};
    std::string_view text_;
};

}  // namespace heddle::gdal
