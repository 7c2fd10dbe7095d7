#include "zoning/cells.hpp"

#include <algorithm>
#include <cmath>

#include "support/failure.hpp"

namespace heddle::cli {
namespace {

template <class T>
HostArray widened_from(const HostArray& array, const std::string& name, std::optional<double> nodata) {
    constexpr double exact_below = 0x1p53;
    HostArray wide = HostArray::zeros(HEDDLE_TYPE_FLOAT64, array.shape);
    std::ranges::transform(array.as<const T>(), wide.as<double>().begin(), [&](T stored) {
        const auto value = static_cast<double>(stored);
        if (std::integral<T> && std::abs(value) >= exact_below && value != nodata) {
            fail(
                "\"{}\" holds {}, but 64-bit integers are zoned as float64, which is exact only below 2^53. If that "
                "value marks no-data, give it as --nodata; else subtract an offset first.",
                name, stored);
        }
        return value;
    });
    return wide;
}

}  // namespace

HostArray widened(const HostArray& array, const std::string& name, std::optional<double> nodata) {
    switch (array.type) {
        case HEDDLE_TYPE_INT8: return widened_from<std::int8_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT8: return widened_from<std::uint8_t>(array, name, nodata);
        case HEDDLE_TYPE_INT16: return widened_from<std::int16_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT16: return widened_from<std::uint16_t>(array, name, nodata);
        case HEDDLE_TYPE_INT32: return widened_from<std::int32_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT32: return widened_from<std::uint32_t>(array, name, nodata);
        case HEDDLE_TYPE_INT64: return widened_from<std::int64_t>(array, name, nodata);
        case HEDDLE_TYPE_UINT64: return widened_from<std::uint64_t>(array, name, nodata);
        case HEDDLE_TYPE_FLOAT32: return widened_from<float>(array, name, nodata);
        case HEDDLE_TYPE_FLOAT64: return array;
        default:
            fail("Expected integers, float32 or float64 in \"{}\", but it holds {}. Convert it with astype().", name,
                 array.numpy_type.empty() ? heddle_type_name(array.type) : array.numpy_type);
    }
}

HostArray in_library_type(HostArray values, const std::string& name, std::optional<double> nodata) {
    if (values.type == HEDDLE_TYPE_BOOL) {
        values.type = HEDDLE_TYPE_UINT8;
    }
    return values.type > HEDDLE_TYPE_UINT32 && values.type != HEDDLE_TYPE_FLOAT32 ? widened(values, name, nodata)
                                                                                  : values;
}

HostArray weights_from(const HostLayer& layer, const std::string& name) {
    const HostArray stored = widened(layer.values, name, layer.nodata);
    const double nodata = layer.nodata.value_or(NAN);
    const double stored_nodata = layer.values.type == HEDDLE_TYPE_FLOAT32 ? static_cast<float>(nodata) : nodata;
    const std::span<const std::uint8_t> mask =
        layer.mask.type == HEDDLE_TYPE_NONE ? std::span<const std::uint8_t>() : layer.mask.as<const std::uint8_t>();
    const std::span<const double> values = stored.as<const double>();
    HostArray weights = HostArray::zeros(HEDDLE_TYPE_FLOAT64, {values.size()});
    double* weight = weights.as<double>().data();
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        if (std::isfinite(values[cell]) && values[cell] != stored_nodata && (mask.empty() || mask[cell] != 0)) {
            weight[cell] = values[cell] * layer.scale + layer.offset;
        }
    }
    return weights;
}

Cells Cells::part(Span span) const {
    Cells piece{layers, weights.part(span.first, span.count)};
    for (HostLayer& layer : piece.layers) {
        layer.values = layer.values.part(span.first * layer.bands, span.count * layer.bands);
        layer.mask = layer.mask.part(span.first, span.count);
    }
    return piece;
}

Stack Cells::stack() const {
    Stack view{.weights = weights.view()};
    for (const HostLayer& layer : layers) {
        view.layers.push_back({.values = layer.values.view(),
                               .bands = layer.bands,
                               .nodata = layer.nodata,
                               .mask = layer.mask.view(),
                               .scale = layer.scale,
                               .offset = layer.offset});
    }
    return view;
}

}  // namespace heddle::cli
