#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "algorithms/cells/bands.cuh"
#include "algorithms/cells/cells.hpp"

namespace heddle::algorithms {

/// As heddle_layer describes it.
struct Layer {
    Cells cells;
    std::uint32_t bands = 1;
    bool is_planar = false;
    double scale = 1;
    double offset = 0;
};

/// A caller's layers. The methods are for one that check() has passed.
struct Stack {
    std::vector<Layer> layers;
    std::optional<core::Array> weights;

    std::uint64_t count() const { return layers.front().cells.values.count / layers.front().bands; }
    std::uint32_t bands() const;
    std::vector<const core::Array*> arrays() const;
    bool is_on_host() const;
    /// All that decides what its values mean, in words.
    std::string format() const;
};

/// Refuses layers that differ in their cells, or that a built-in cannot read. `job` is what messages call the job.
void check(const Stack& stack, const char* job);

/// Refuses labels that are not one int32 or uint8 for each of `count` cells. uint8 can tell 255 clusters apart.
void check_labels(const core::Array& labels, std::uint64_t count, std::uint32_t clusters, const char* job);
/// The same, for labels that will be written.
void check_room_for_labels(const core::Array& labels, const Stack& stack, std::uint32_t clusters, const char* job);

/// Each band from cell `first` on. Where an array is a buffer, the addresses are its device's.
std::vector<BandView> bands_of(const Stack& stack, std::uint64_t first = 0);
/// It admits every finite weight. The stack has weights.
BandView weights_of(const Stack& stack, std::uint64_t first = 0);

/// Writes `count` rows from cell `first` on, in the data's units, on this thread. A value that is not valid is NaN.
void read_rows(std::span<const BandView> bands, std::uint64_t first, std::uint64_t count, float* rows);
void read_rows(std::span<const BandView> bands, std::uint64_t first, std::uint64_t count, double* rows);

}  // namespace heddle::algorithms
