// How a stack's bands are read. The CPU's loops and the CUDA kernels both compile this file.
#pragma once

#include "algorithms/cells/rules.cuh"

namespace heddle::algorithms {

/// The values of heddle_type, which device code cannot include.
enum class Stored : int32_t { int8 = 1, uint8, int16, uint16, int32, uint32, float32 = 11, float64 };

/// Calls visit(Cell{}).
template <class Visit>
HEDDLE_SHARED auto with_stored(Stored type, const Visit& visit) {
    switch (type) {
        case Stored::int8: return visit(int8_t{});
        case Stored::uint8: return visit(uint8_t{});
        case Stored::int16: return visit(int16_t{});
        case Stored::uint16: return visit(uint16_t{});
        case Stored::int32: return visit(int32_t{});
        case Stored::uint32: return visit(uint32_t{});
        case Stored::float32: return visit(float{});
        default: return visit(double{});
    }
}

template <class To, class From>
HEDDLE_SHARED To same_bits(From from) {
    To to{};
    memcpy(&to, &from, sizeof to);
    return to;
}

HEDDLE_SHARED double not_a_number() {
    return same_bits<double>(uint64_t{0x7ff8} << 48);
}

/// One band, in memory that the running device can read.
struct BandView {
    const void* values;
    const uint8_t* mask;  ///< May be null.
    uint64_t stride;      ///< In values.
    Validity validity;
    double scale;
    double offset;
    double least;  ///< Values beyond these two count as no-data.
    double greatest;
    Stored type;

    /// In the data's units, or NaN if it is not valid. The mask plays no part.
    template <class Value, class Cell>
    HEDDLE_SHARED Value value_of(Cell stored) const {
        const double value = (static_cast<double>(stored) * scale) + offset;
        const bool is_admitted = validity.admits(key_of(stored));
        const bool is_above = value >= least;
        const bool is_below = value <= greatest;
        // A choice between two reals would stay a branch, and stop the vectoriser.
        const auto nan = same_bits<KeyOf<Value>>(static_cast<Value>(not_a_number()));
        const bool is_valid = is_admitted & is_above & is_below;
        return same_bits<Value>(same_bits<KeyOf<Value>>(static_cast<Value>(value)) | (is_valid ? 0 : nan));
    }

    template <class Cell>
    HEDDLE_SHARED double at(uint64_t cell) const {
        const double value = value_of<double>(static_cast<const Cell*>(values)[cell * stride]);
        return mask == nullptr || mask[cell] != 0 ? value : not_a_number();
    }
};

}  // namespace heddle::algorithms
