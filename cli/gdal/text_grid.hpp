#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "gdal/text_file.hpp"
#include "support/decimal_marks.hpp"

namespace heddle::gdal {

/// The cells of an ESRI or GRASS ASCII grid. GDAL finds where such a grid lies, but takes any word among its cells for
/// 0 and drops what follows the last cell, so that a flawed file would give wrong zones and no message.
class TextGrid {
public:
    explicit TextGrid(const char* name);

    bool declares_nodata() const { return !nodata_word_.empty(); }
    /// NaN where the header gives a word, as are the cells that hold that word.
    double nodata() const { return nodata_; }
    double multiplier() const { return multiplier_; }

    /// Only once, since it lets go of the text.
    void read(std::uint64_t width, std::uint64_t height, double* cells);

private:
    void read_header();
    std::string_view take_word();
    double cell(std::string_view word);

    std::optional<TextFile> file_;
    std::string_view rest_;
    double nodata_ = 0;
    std::string_view nodata_word_;
    double multiplier_ = 1;
    cli::DecimalMarks marks_{[this](std::string_view word) { return file_->locate(word); }};
};

}  // namespace heddle::gdal
