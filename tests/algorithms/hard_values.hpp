// Seeded values of the shapes that trouble a histogram or floating point.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

namespace heddle::testing {

constexpr int shapes = 10;
constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

template <class Cell>
std::vector<Cell> hard_values(int shape, std::size_t count, std::mt19937_64& random) {
    using Limits = std::numeric_limits<Cell>;
    std::normal_distribution<double> normal;
    const auto one_of = [&](std::uint64_t choices) { return static_cast<double>(random() % choices); };
    const auto any_size = [&] {
        const int least = Limits::is_integer ? 0 : Limits::min_exponent - Limits::digits;
        const int most = Limits::is_integer ? Limits::digits : Limits::max_exponent;
        return std::ldexp(normal(random), least + static_cast<int>(one_of(most - least)));
    };
    const auto draw = [&](std::size_t index) -> double {
        switch (shape) {
            case 0: return 30 * normal(random);
            case 1: return one_of(12) - 3;
            case 2: return static_cast<double>(index);  // Every cut is a tie.
            case 3: return 100000 + normal(random);
            case 4: return std::exp(3 * normal(random));
            case 5: return normal(random) / normal(random);
            case 6: return index == count / 2 ? 1e30 : 8 + normal(random);
            case 7: return any_size();
            case 8: return (one_of(2) == 0 ? -1.0 : 1.0) * (64 + ((one_of(40) - 20) * 64 * Limits::epsilon()));
            default: return -((40 * one_of(3)) + (1e-3 * normal(random)));
        }
    };
    std::vector<Cell> values;
    for (std::size_t index = 0; index < count; ++index) {
        values.push_back(static_cast<Cell>(std::clamp<double>(draw(index), Limits::lowest(), Limits::max())));
    }
    return values;
}

/// Calls visit(Cell{}) for each type that k-means takes.
template <class Visit>
void for_each_cell_type(const Visit& visit) {
    visit(std::int8_t{});
    visit(std::uint8_t{});
    visit(std::int16_t{});
    visit(std::uint16_t{});
    visit(std::int32_t{});
    visit(std::uint32_t{});
    visit(float{});
    visit(double{});
}

template <class Cell>
std::vector<double> as_doubles(const std::vector<Cell>& values) {
    return {values.begin(), values.end()};
}

}  // namespace heddle::testing
