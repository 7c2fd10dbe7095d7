#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace heddle::gdal {

/// The cells of a table of x, y and value. GDAL finds the grid that such a table lies on, but guesses at the column of
/// values, takes any word for 0 and "1 200" for 1, rounds to float32, and may fill absent rows with 0.
class TextTable {
public:
    explicit TextTable(const char* name);

    std::uint64_t row_count() const { return rows_.size(); }
    /// A cell that has no row is NaN.
    void read(const std::array<double, 6>& transform, std::uint64_t width, std::uint64_t height, double* cells) const;

private:
    std::vector<std::array<double, 3>> rows_;
    std::size_t x_column_ = 0;
    std::size_t y_column_ = 1;
};

}  // namespace heddle::gdal
