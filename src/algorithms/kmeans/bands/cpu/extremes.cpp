#include "algorithms/kmeans/bands/cpu/extremes.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "algorithms/kmeans/bands/rules/extremes.cuh"

namespace heddle::algorithms::kmeans::bands {
namespace {

void raise_row(const double* __restrict values, std::uint64_t* __restrict held, std::size_t columns) {
    for (std::size_t column = 0; column < columns; ++column) {
        note_extremes(values[column], [&](std::size_t extreme, std::uint64_t number) {
            const std::uint64_t before = held[(extreme * columns) + column];
            held[(extreme * columns) + column] = before < number ? number : before;
        });
    }
}

}  // namespace

Extremes::Extremes(const Pass& pass, std::uint64_t* peaks, cpu::SimdLevel level)
    : peaks_(peaks),
      type_(pass.form.type),
      level_(level),
      columns_(pass.form.columns()),
      clusters_(slots_for(pass.centre_count(), extreme_count * columns_ * sizeof(std::uint64_t)), no_label),
      held_(clusters_.size() * extreme_count * columns_),
      row_(pass.form.bands + 1) {}

template <class Value>
void Extremes::add_as(const RowsView& rows, const Labelled& cells) {
    const std::size_t columns = columns_;
    double* const row = row_.data();
    const std::size_t last_slot = clusters_.size() - 1;
    for (std::size_t index = 0; index < cells.cells.size(); ++index) {
        const std::int32_t cluster = cells.labels[index];
        if (cluster == no_label) {
            continue;
        }
        const std::size_t slot = cluster & last_slot;
        if (clusters_[slot] != cluster) [[unlikely]] {
            carry(slot);
            clusters_[slot] = cluster;
        }
        std::copy_n(rows.row<Value>(cells.cells[index]), rows.bands, row);
        row[rows.bands] = rows.weight(cells.cells[index]);
        raise_row(row, &held_[slot * extreme_count * columns], columns);
    }
}

void Extremes::add(const RowsView& rows, const Labelled& cells) {
    cpu::run_at(level_,
                [&] { type_ == HEDDLE_TYPE_FLOAT32 ? add_as<float>(rows, cells) : add_as<double>(rows, cells); });
}

[[gnu::noinline]] void Extremes::carry(std::size_t slot) {
    const std::int32_t cluster = std::exchange(clusters_[slot], no_label);
    const std::size_t words = extreme_count * columns_;
    for (std::size_t word = 0; cluster != no_label && word < words; ++word) {
        const std::uint64_t number = std::exchange(held_[(slot * words) + word], 0);
        const std::atomic_ref peak(peaks_[(cluster * words) + word]);
        for (auto seen = peak.load(std::memory_order_relaxed);
             seen < number && !peak.compare_exchange_weak(seen, number, std::memory_order_relaxed);) {
        }
    }
}

void Extremes::finish() {
    for (std::size_t slot = 0; slot < clusters_.size(); ++slot) {
        carry(slot);
    }
}

}  // namespace heddle::algorithms::kmeans::bands
