#include "algorithms/cells/stack.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/error.hpp"

namespace heddle::algorithms {
namespace {

static_assert(static_cast<heddle_type>(Stored::uint32) == HEDDLE_TYPE_UINT32 &&
              static_cast<heddle_type>(Stored::float64) == HEDDLE_TYPE_FLOAT64);

std::uint64_t start_of(const core::Array& array) {
    return array.buffer != nullptr ? array.buffer->address() : std::bit_cast<std::uintptr_t>(array.host);
}

BandView view_of(const Layer& layer, std::uint64_t first_value, std::uint64_t stride, std::uint64_t first_cell) {
    const Cells& cells = layer.cells;
    return {.values = std::bit_cast<const void*>(start_of(cells.values) + (first_value * cells.values.element.size)),
            .mask = cells.mask ? std::bit_cast<const std::uint8_t*>(start_of(*cells.mask) + first_cell) : nullptr,
            .stride = stride,
            .validity = validity_of(cells),
            .scale = layer.scale,
            .offset = layer.offset,
            .least = -std::numeric_limits<double>::infinity(),
            .greatest = std::numeric_limits<double>::infinity(),
            .type = static_cast<Stored>(cells.type())};
}

void check_layer(const Layer& layer, const char* job) {
    const std::uint64_t values = layer.cells.values.count;
    if (values % layer.bands != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs a multiple of {} values for {} bands, but got {}.", job,
                   layer.bands, layer.bands, values);
    }
    check(layer.cells, job, layer.bands);
    if (!std::isfinite(layer.scale) || !std::isfinite(layer.offset)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs a finite scale and offset, but got {} and {}.", job, layer.scale,
                   layer.offset);
    }
}

}  // namespace

std::uint32_t Stack::bands() const {
    std::uint32_t total = 0;
    for (const Layer& layer : layers) {
        total += layer.bands;
    }
    return total;
}

std::vector<const core::Array*> Stack::arrays() const {
    std::vector<const core::Array*> all;
    for (const Layer& layer : layers) {
        all.push_back(&layer.cells.values);
        if (layer.cells.mask) {
            all.push_back(&*layer.cells.mask);
        }
    }
    if (weights) {
        all.push_back(&*weights);
    }
    return all;
}

bool Stack::is_on_host() const {
    return std::ranges::none_of(arrays(), [](const core::Array* array) { return array->buffer != nullptr; });
}

std::string Stack::format() const {
    std::string text;
    for (const Layer& layer : layers) {
        text += fmt::format("{}{} x {}", text.empty() ? "" : ", ", layer.bands, layer.cells.values.element.name());
        if (layer.cells.nodata && std::isfinite(*layer.cells.nodata)) {
            text += fmt::format(" with no-data {}", *layer.cells.nodata);
        }
        if (layer.scale != 1 || layer.offset != 0) {
            text += fmt::format(" times {} plus {}", layer.scale, layer.offset);
        }
    }
    return weights ? text + ", and weights" : text;
}

void check(const Stack& stack, const char* job) {
    if (stack.layers.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs at least one layer, but got none.", job);
    }
    std::uint64_t bands = 0;
    for (const Layer& layer : stack.layers) {
        if (bands += layer.bands; bands > HEDDLE_KMEANS_MAX_BANDS) {
            core::fail(HEDDLE_ERROR_ARGUMENT,
                       "{} takes at most {} bands, but got {} or more. Check that the bands are the last dimension.",
                       job, HEDDLE_KMEANS_MAX_BANDS, bands);
        }
        check_layer(layer, job);
        if (const std::uint64_t count = layer.cells.values.count / layer.bands; count != stack.count()) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs layers of the same cells, but one has {} and another {}.", job,
                       stack.count(), count);
        }
    }
    if (stack.weights) {
        check(Cells{.values = *stack.weights}, job);
        if (stack.weights->count != stack.count()) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs {} weights, one for each cell, but got {}.", job, stack.count(),
                       stack.weights->count);
        }
    }
}

void check_labels(const core::Array& labels, std::uint64_t count, std::uint32_t clusters, const char* job) {
    if (labels.element.type != HEDDLE_TYPE_INT32 && labels.element.type != HEDDLE_TYPE_UINT8) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs labels of int32 or uint8, but got an array of {}.", job,
                   labels.element.name());
    }
    if (labels.element.type == HEDDLE_TYPE_UINT8 && clusters > UINT8_MAX) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs labels of int32 for {} clusters, but got uint8, which holds 255.",
                   job, clusters);
    }
    if (labels.count != count) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs room for {} labels, one for each cell, but got {}.", job, count,
                   labels.count);
    }
    check_aligned(labels, job, "its labels");
}

void check_room_for_labels(const core::Array& labels, const Stack& stack, std::uint32_t clusters, const char* job) {
    check_labels(labels, stack.count(), clusters, job);
    if (labels.read_only) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} writes its labels, but got a read-only array. Pass a writable one.", job);
    }
    for (const core::Array* array : stack.arrays()) {
        if (start_of(labels) < start_of(*array) + array->bytes() &&
            start_of(*array) < start_of(labels) + labels.bytes()) {
            core::fail(HEDDLE_ERROR_ARGUMENT,
                       "{} would write its labels over the values or the mask. Give the labels an array of their own.",
                       job);
        }
    }
}

std::vector<BandView> bands_of(const Stack& stack, std::uint64_t first) {
    std::vector<BandView> views;
    for (const Layer& layer : stack.layers) {
        for (std::uint32_t band = 0; band < layer.bands; ++band) {
            views.push_back(layer.is_planar ? view_of(layer, (band * stack.count()) + first, 1, first)
                                            : view_of(layer, (first * layer.bands) + band, layer.bands, first));
        }
    }
    return views;
}

BandView weights_of(const Stack& stack, std::uint64_t first) {
    return view_of({.cells = {.values = stack.weights.value_or(core::Array{})}}, first, 1, first);
}

}  // namespace heddle::algorithms
