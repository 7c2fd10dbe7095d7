#include "abi/stacks.hpp"

#include "abi/boundary.hpp"
#include "abi/handles.hpp"

namespace heddle::abi {
namespace {

template <class Given>
algorithms::Cells cells_in(const Given& given) {
    return {.values = read_array(given.values, "The values"),
            .mask = read_optional(given.mask, "The mask"),
            .nodata = given.has_nodata != 0 ? std::optional(given.nodata) : std::nullopt};
}

}  // namespace

std::optional<core::Array> read_optional(const heddle_array& array, std::string_view name) {
    return is_given(array) ? std::optional(read_array(array, name)) : std::nullopt;
}

algorithms::Cells read_cells(const heddle_cells* given, std::string_view name) {
    return cells_in(read_sized(&required(given, name), name));
}

algorithms::Stack read_stack(const heddle_stack* given, std::string_view name) {
    const heddle_stack known = read_sized(&required(given, name), name);
    algorithms::Stack stack{.weights = read_optional(known.weights, "The weights")};
    for (const heddle_layer* pointer : required_span(known.layers, known.layer_count, "A stack's layers")) {
        const heddle_layer layer = read_sized(&required(pointer, "A layer"), "A layer");
        if (layer.layout != HEDDLE_LAYOUT_INTERLEAVED && layer.layout != HEDDLE_LAYOUT_PLANAR) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "A layout must be one of the HEDDLE_LAYOUT_* values, but is {}.",
                       layer.layout);
        }
        stack.layers.push_back({.cells = cells_in(layer),
                                .bands = std::max(layer.bands, 1U),
                                .is_planar = layer.layout == HEDDLE_LAYOUT_PLANAR,
                                .scale = layer.scale == 0 ? 1 : layer.scale,
                                .offset = layer.offset});
    }
    return stack;
}

}  // namespace heddle::abi
