#pragma once

#include <heddle/heddle.h>

#include <algorithm>
#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <optional>
#include <vector>

namespace heddle {

// NOLINTNEXTLINE(performance-enum-size): as in the C header.
enum class Layout : heddle_layout {
    interleaved = HEDDLE_LAYOUT_INTERLEAVED,  ///< A row of bands for each cell.
    planar = HEDDLE_LAYOUT_PLANAR,            ///< One band after another.
};

/// Bands that share an array.
struct Layer {
    Array values{};
    std::uint32_t bands = 1;
    Layout layout = Layout::interleaved;
    std::optional<double> nodata{};
    Array mask{};      ///< uint8 or bool, one for each cell: 0 is no-data.
    double scale = 1;  ///< A value stands for stored * scale + offset.
    double offset = 0;
};

/// Layers of the same cells. A cell is valid if it is so in every band.
struct Stack {
    std::vector<Layer> layers{};
    Array weights{};  ///< Optional, one for each cell.
};

namespace detail {

inline std::uint64_t count_of(const heddle_array& array) {
    return array.buffer == nullptr ? array.count
                                   : result_of<heddle_buffer_info>(heddle_buffer_get_info, array.buffer).count;
}

inline std::uint64_t cells_in(const Stack& stack) {
    return stack.layers.empty() ? 0 : count_of(stack.layers[0].values.c_array()) / std::max(stack.layers[0].bands, 1U);
}

/// A stack as the C interface takes it.
class CStack {
public:
    explicit CStack(const Stack& stack) {
        layers_.reserve(stack.layers.size());
        for (const Layer& layer : stack.layers) {
            pointers_.push_back(
                &layers_.emplace_back(heddle_layer{.size = sizeof(heddle_layer),
                                                   .values = layer.values.c_array(),
                                                   .mask = layer.mask.c_array(),
                                                   .nodata = layer.nodata.value_or(0),
                                                   .has_nodata = layer.nodata ? 1 : 0,
                                                   .bands = layer.bands,
                                                   .scale = layer.scale,
                                                   .offset = layer.offset,
                                                   .layout = static_cast<heddle_layout>(layer.layout)}));
        }
        stack_ = {sizeof stack_, pointers_.data(), pointers_.size(), stack.weights.c_array()};
    }
    CStack(const CStack&) = delete;
    CStack& operator=(const CStack&) = delete;

    const heddle_stack* get() const { return &stack_; }

private:
    std::vector<heddle_layer> layers_;
    std::vector<const heddle_layer*> pointers_;
    heddle_stack stack_{};
};

}  // namespace detail
}  // namespace heddle
