#include "algorithms/kmeans/bands/frame.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heddle::algorithms::kmeans::bands {
namespace {

/// A few far centres do not move it.
double middle_of_centres(const Pass& pass, std::uint32_t band) {
    constexpr std::uint32_t enough = 31;
    const std::uint32_t count = pass.centre_count();
    std::vector<double> some(std::min(count, enough));
    for (std::size_t index = 0; index < some.size(); ++index) {
        some[index] = pass.centres[(index * count / some.size() * pass.form.bands) + band];
    }
    const auto middle = some.begin() + static_cast<std::ptrdiff_t>(some.size() / 2);
    std::ranges::nth_element(some, middle);
    return *middle;
}

/// Keeps clear of overflow and underflow, both in float32 and in the exact distance.
bool is_moderate(double value) {
    return value >= 0x1p-100 && value <= 0x1p100;
}

Margin margin_of(double share, double floor, float most_norm, bool is_usable) {
    return {static_cast<float>(share * 1.01),
            is_usable ? static_cast<float>(floor) : std::numeric_limits<float>::infinity(), most_norm};
}

}  // namespace

Frame::Frame(const Pass& pass) : origin(pass.form.bands), gains(pass.form.bands, 1) {
    if (pass.centres.empty()) {
        return;
    }
    double reach = 0;
    for (std::uint32_t band = 0; band < pass.form.bands; ++band) {
        const double middle = std::clamp(middle_of_centres(pass, band), -0x1p127, 0x1p127);
        origin[band] = pass.form.type == HEDDLE_TYPE_FLOAT32 ? static_cast<float>(middle) : middle;
        reach = std::max(
            reach, pass.factors[band] * std::max(pass.greatest[band] - origin[band], origin[band] - pass.least[band]));
    }
    is_usable = reach == 0 || is_moderate(reach);
    zoom = is_moderate(reach) ? std::ldexp(1.0, 7 - std::ilogb(reach)) : 1;
    std::ranges::transform(pass.factors, gains.begin(), [&](double factor) { return factor * zoom; });
    if (!is_usable || !std::ranges::all_of(gains, is_moderate)) {
        is_usable = false;
        std::ranges::fill(gains, 1);
    }
}

Margin Frame::float32_margin(std::uint32_t index_bits) const {
    const auto bands = static_cast<double>(origin.size());
    return margin_of(((bands + 16) * 0x1p-24) + ((1U << index_bits) * 0x1p-23), 0x1p-100, 0x1p100F, is_usable);
}

Margin Frame::float16_margin(std::uint32_t index_bits) const {
    const auto bands = static_cast<double>(origin.size());
    const double share = 0x1p-11 + 0x1p-17 + ((bands + 32) * 0x1p-22) + ((1U << index_bits) * 0x1p-23);
    return margin_of(share, bands * 0x1p-32, 0x1p30F, is_usable);
}

}  // namespace heddle::algorithms::kmeans::bands
