// Numbers as people write them in files. The GDAL module compiles this too.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::cli {

/// Such as NA, as R, GRASS and spreadsheets write a value that is missing. NaN and infinity are numbers.
bool is_word_for_missing(std::string_view word);

/// With a decimal point or a decimal comma, and no separator of thousands.
std::optional<double> number_with_either_mark(std::string_view word);

/// Reads one file's numbers with either decimal mark, and keeps what shows whether a comma is one.
class DecimalMarks {
public:
    /// For the word that is being read, `locate` gives such as: line 7 has "x"
    explicit DecimalMarks(std::function<std::string(std::string_view)> locate) : locate_(std::move(locate)) {}

    std::optional<double> number(std::string_view word);
    /// A word that is not needed, and may be no number, can still show which mark the file has.
    void overhear(std::string_view word);
    /// As between semicolons, where 1.250 beside 950 is most likely over a thousand.
    void expect_commas() { expects_commas_ = true; }
    /// A header is often typed apart from the cells, and with another mark.
    void end_header();
    /// A clause that tells how the marks are mixed, or that they may separate thousands; else empty.
    std::string doubt() const;
    /// Throws that clause.
    void check() const;

private:
    std::function<std::string(std::string_view)> locate_;
    std::string first_with_point_;
    std::string first_with_comma_;
    std::string first_in_hundreds_;
    std::string overheard_comma_;
    bool expects_commas_ = false;
    bool comma_is_decimal_ = false;
    bool point_is_decimal_ = false;
    bool header_has_comma_ = false;
    bool overheard_point_ = false;
};

}  // namespace heddle::cli
