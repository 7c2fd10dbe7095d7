#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "algorithms/cells/cells.hpp"

namespace heddle::algorithms::kmeans {

/// What keys stand for. Within an aligned block of keys, each step of the key is one step of the mantissa, so sums of
/// keys give exact sums of values.
class KeyScale {
public:
    /// Stands for mantissa * 2^exponent.
    struct Scaled {
        std::int64_t mantissa;
        int exponent;
    };

    explicit KeyScale(heddle_type type) : type_(type) {
        with_cell_type(type, [&]<class Cell>(Cell) {
            using Limits = std::numeric_limits<Cell>;
            zero_ = key_of_zero<Cell>;
            is_real_ = is_real<Cell>;
            block_bits_ = sizeof(Cell) == sizeof(double) ? 52 : 23;
            least_exponent_ = Limits::min_exponent - Limits::digits;
        });
    }

    unsigned block_bits() const { return block_bits_; }
    double value(std::uint64_t key) const { return value_of(type_, key); }

    Scaled scaled(std::uint64_t key) const {
        if (!is_real_) {
            return {static_cast<std::int64_t>(key - zero_), 0};
        }
        const bool is_negative = key < zero_;
        const std::uint64_t magnitude = is_negative ? zero_ - key : key - zero_;
        // A negative block starts with the power of two that belongs to the binade above.
        const std::uint64_t binade = (is_negative ? magnitude - 1 : magnitude) >> block_bits_;
        const std::uint64_t doublings = std::max<std::uint64_t>(binade, 1) - 1;
        const auto mantissa = static_cast<std::int64_t>(magnitude - (doublings << block_bits_));
        return {is_negative ? -mantissa : mantissa, least_exponent_ + static_cast<int>(doublings)};
    }

private:
    heddle_type type_;
    std::uint64_t zero_ = 0;
    unsigned block_bits_ = 0;
    int least_exponent_ = 0;
    bool is_real_ = false;
};

}  // namespace heddle::algorithms::kmeans
