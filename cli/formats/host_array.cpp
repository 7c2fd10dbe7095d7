#include "formats/host_array.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <limits>

#include "support/failure.hpp"

namespace heddle::cli {

std::string shape_text(const Shape& shape) {
    return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

HostArray HostArray::zeros(heddle_type type, Shape shape, std::uint64_t struct_size) {
    HostArray array{.type = type,
                    .element_size = type == HEDDLE_TYPE_STRUCT ? struct_size : heddle_type_size(type),
                    .shape = std::move(shape)};
    array.memory = os::Memory::zeros(array.count() * array.element_size);
    return array;
}

std::uint64_t HostArray::count() const {
    const std::uint64_t most = std::numeric_limits<std::int64_t>::max() / std::max<std::uint64_t>(element_size, 1);
    std::uint64_t total = 1;
    for (const std::uint64_t extent : shape) {
        if (extent != 0 && total > most / extent) {
            fail("An array of shape {} is larger than any memory.", shape_text(shape));
        }
        total *= extent;
    }
    return total;
}

Array HostArray::view() const {
    return type == HEDDLE_TYPE_NONE ? Array() : Array(data(), count(), type, element_size);
}

HostArray HostArray::part(std::uint64_t first, std::uint64_t length) const {
    HostArray piece = *this;
    piece.shape = Shape{length};
    piece.offset += first * element_size;
    return piece;
}

HostArray HostArray::column(std::uint64_t index) const {
    HostArray picked = zeros(type, {shape[0]}, element_size);
    for (std::uint64_t row = 0; row < shape[0]; ++row) {
        std::memcpy(picked.data() + row * element_size, data() + (row * shape[1] + index) * element_size, element_size);
    }
    return picked;
}

}  // namespace heddle::cli
