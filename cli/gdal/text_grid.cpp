#include "gdal/text_grid.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <limits>

#include "gdal/raster.hpp"
#include "support/failure.hpp"

namespace heddle::gdal {
namespace {

using cli::fail;

constexpr double missing = std::numeric_limits<double>::quiet_NaN();

constexpr std::array numeric_keys{"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter",
                                  "dx",    "dy",    "cellsize",  "north",     "south",     "east",
                                  "west",  "rows",  "cols",      "multiplier"};
constexpr std::array nodata_keys{"nodata_value", "null:"};
constexpr std::array ignored_keys{"type", "byteorder"};

bool is_blank(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

template <class Names>
bool is_among(std::string_view word, const Names& names) {
    return std::ranges::any_of(names, [&](std::string_view name) {
        return std::ranges::equal(word, name, {}, [](unsigned char letter) { return std::tolower(letter); });
    });
}

}  // namespace

TextGrid::TextGrid(const char* name) : file_(std::in_place, name), rest_(file_->text()) {
    read_header();
}

void TextGrid::read_header() {
    while (true) {
        const std::string_view before = rest_;
        std::string_view key = take_word();
        if (const std::size_t colon = key.find(':'); colon != std::string_view::npos) {  // GRASS's, as in rows:3.
            rest_ = before.substr(key.data() - before.data() + colon + 1);
            key = key.substr(0, colon + 1);
        }
        const std::string_view bare_key = key.substr(0, key.find(':'));
        if (is_among(bare_key, numeric_keys)) {
            const std::string_view word = take_word();
            const std::optional<double> value = marks_.number(word);
            if (!value) {
                fail("{} for {}, which is not a number. Write one such as 1234.5", file_->locate(word), bare_key);
            }
            multiplier_ = is_among(bare_key, std::array{"multiplier"}) ? *value : multiplier_;
        } else if (is_among(key, nodata_keys)) {
            nodata_word_ = take_word();
            nodata_ = marks_.number(nodata_word_).value_or(missing);
        } else if (is_among(bare_key, ignored_keys)) {
            take_word();
        } else {
            rest_ = before;
            marks_.end_header();
            return;
        }
    }
}

std::string_view TextGrid::take_word() {
    const auto* first = std::ranges::find_if_not(rest_, is_blank);
    const auto* last = std::find_if(first, rest_.end(), is_blank);
    rest_ = {last, rest_.end()};
    return {first, last};
}

double TextGrid::cell(std::string_view word) {
    if (const std::optional<double> value = marks_.number(word)) {
        return *value;
    }
    if (word != nodata_word_ && !cli::is_word_for_missing(word)) {
        fail(
            "{}, which is neither a number nor a name of the header. Write cells as plain numbers such as -1234.5, "
            "with blanks between them, and the NODATA_value for a missing one",
            file_->locate(word));
    }
    return missing;
}

void TextGrid::read(std::uint64_t width, std::uint64_t height, double* cells) {
    constexpr std::uint64_t cells_per_report = 1 << 20;
    const std::uint64_t expected = width * height;
    std::uint64_t count = 0;
    for (std::string_view word = take_word(); !word.empty(); word = take_word(), ++count) {
        if (count % cells_per_report == 0) {
            advance("reading", 1 - static_cast<double>(rest_.size()) / static_cast<double>(file_->text().size()));
        }
        const double value = cell(word);
        if (count < expected) {
            cells[count] = value;
        }
    }
    if (count != expected) {
        fail("its header promises {} columns and {} rows, which is {} cells, but it has {}. {}", width, height,
             expected, count,
             count < expected ? "It is truncated, or has blank cells: export it again"
                              : "Correct the header, or remove what is not a cell");
    }
    marks_.check();
    file_.reset();
}

}  // namespace heddle::gdal
