#include "algorithms/kmeans/bands/cpu/sieve.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>

#include "algorithms/kmeans/bands/cpu/lanes.hpp"

namespace heddle::algorithms::kmeans::bands {
namespace {

/// Within each four lanes, takes the two from `First` on of each vector, in turns.
template <std::size_t First, class Reals, std::size_t... Lane>
void interleave(Reals& into, const Reals& one, const Reals& other, std::index_sequence<Lane...> /*lanes*/) {
    into = __builtin_shufflevector(one, other,
                                   ((Lane / 4 * 4) + First + (Lane % 4 / 2) + (Lane % 2 * sizeof...(Lane)))...);
}

/// Transposes each square of four lanes.
template <class Lanes>
void transpose(typename Lanes::Reals (&vectors)[4]) {  // NOLINT(*-c-arrays)
    constexpr auto lanes = std::make_index_sequence<Lanes::count>();
    for (int round = 0; round < 2; ++round) {
        const auto [a, b, c, d] = vectors;
        interleave<0>(vectors[0], a, c, lanes);
        interleave<2>(vectors[1], a, c, lanes);
        interleave<0>(vectors[2], b, d, lanes);
        interleave<2>(vectors[3], b, d, lanes);
    }
}

std::uint32_t tile_at([[maybe_unused]] cpu::SimdLevel level) {
#ifdef __x86_64__
    if (level != cpu::SimdLevel::baseline) {
        return level == cpu::SimdLevel::avx512 ? Avx512Lanes::tile : Avx2Lanes::tile;
    }
#endif
    return BaselineLanes::tile;
}

}  // namespace

/// Two vectors of cells.
template <class Lanes, class Value>
class CpuSieve::Strip {
public:
    static constexpr std::size_t size = 2 * Lanes::count;

    Strip(const CpuSieve& sieve, const RowsView& rows, Batch& batch) : sieve_(sieve), rows_(rows), batch_(batch) {
        const std::size_t needed = size * (rows.bands + sieve.constants_.size());
        batch.scratch.resize(needed + size);
        void* start = batch.scratch.data();
        std::size_t room = batch.scratch.size() * sizeof(float);
        columns_ = static_cast<float*>(std::align(sizeof(Reals), needed * sizeof(float), start, room));
        scores_ = columns_ + (size * rows.bands);
        if constexpr (std::is_same_v<Value, float>) {
            origin_ = sieve.narrow_origin_.data();
            gains_ = sieve.narrow_gains_.data();
        } else {
            origin_ = sieve.frame_.origin.data();
            gains_ = sieve.frame_.gains.data();
        }
        // A batch has room for whole strips.
        if (batch.count % size != 0) {
            std::fill_n(&batch.cells[batch.count], size - (batch.count % size), batch.cells[0]);
        }
    }

    void label(std::uint32_t first, bool finds_leads) {
        const std::size_t count = std::min<std::size_t>(size, batch_.count - first);
        cells_ = &batch_.cells[first];
        load();
        fetch_ahead();
        Lanes::apart([this] { score(); });
        std::int32_t* labels = &batch_.labels[first];
        std::ranges::copy(labels_, labels);
        if (!finds_leads && are_all_clear()) {
            return;
        }
        Each best_norms;
        for (std::size_t lane = 0; lane < size; ++lane) {
            best_norms[lane] = sieve_.norms_[labels_[lane]];
        }
        const Margin margin = sieve_.margin_;
        Each thresholds;
        std::uint32_t doubts = 0;
        for (std::size_t lane = 0; lane < size; ++lane) {
            thresholds[lane] = margin.threshold(best_[lane], norms_[lane], best_norms[lane]);
            doubts += second_[lane] > thresholds[lane] ? 0 : 1;
        }
        if (finds_leads) {
            find_leads(thresholds, &batch_.leads[first]);
        }
        for (std::size_t lane = 0; doubts != 0 && lane < count; ++lane) {
            if (!(second_[lane] > thresholds[lane])) {
                labels[lane] = exact_label(row_of(lane), sieve_.centres_, [&](std::size_t centre) {
                    return !(scores_[(centre * size) + lane] > thresholds[lane]);
                });
                batch_.leads[first + lane] = labels[lane] == no_label ? std::numeric_limits<float>::infinity() : 0;
            }
        }
    }

private:
    using Reals = typename Lanes::Reals;
    using Each = std::array<float, size>;

    const Value* row_of(std::size_t lane) const { return rows_.row<Value>(cells_[lane]); }

    /// The processor does not foresee loads that go across the rows. GCC would drop a call that only prefetches.
    [[gnu::always_inline]] void fetch_ahead() const {
        const std::size_t strip_bytes = size * rows_.bands * sizeof(Value);
        if (cells_[size - 1] - cells_[0] == size - 1 && cells_[0] + (4 * size) <= rows_.count) {
            const char* start = reinterpret_cast<const char*>(row_of(0)) + (3 * strip_bytes);
            for (std::size_t at = 0; at < std::min<std::size_t>(strip_bytes, 4096); at += 64) {
                __builtin_prefetch(start + at);
            }
        }
    }

    bool are_all_clear() const {
        const WidestMargin margin = sieve_.widest_margin_;
        std::uint32_t clear = 0;
        for (std::size_t lane = 0; lane < size; ++lane) {
            clear += margin.clears(best_[lane], second_[lane], norms_[lane]) ? 1 : 0;
        }
        return clear == size;
    }

    // NOLINTBEGIN(*-c-arrays): std::array would drop the vectors' attributes.
    /// Writes z, with a row of lanes for each band. Float32 is put in the frame afterwards, in whole vectors.
    void load() {
        auto* const columns = reinterpret_cast<Reals*>(columns_);
        const std::size_t bands = rows_.bands;
        std::size_t band = 0;
        for (; band + 4 <= bands; band += 4) {
            for (std::size_t half = 0; half < 2; ++half) {
                Reals square[4];
#pragma GCC unroll 4
                for (std::size_t row = 0; row < 4; ++row) {
                    Lanes::join(square[row], [&](std::size_t part) {
                        return four_of(row_of((half * Lanes::count) + (4 * part) + row), band);
                    });
                }
                transpose<Lanes>(square);
#pragma GCC unroll 4
                for (std::size_t row = 0; row < 4; ++row) {
                    if constexpr (std::is_same_v<Value, float>) {
                        square[row] = (square[row] - origin_[band + row]) * gains_[band + row];
                    }
                    columns[(2 * (band + row)) + half] = square[row];
                }
            }
        }
        for (; band < bands; ++band) {
            for (std::size_t lane = 0; lane < size; ++lane) {
                columns_[(band * size) + lane] = row_in_frame(row_of(lane)[band], origin_[band], gains_[band]);
            }
        }
    }

    Four four_of(const Value* row, std::size_t band) const {
        using Values [[gnu::vector_size(4 * sizeof(Value))]] = Value;
        Values values;
        std::memcpy(&values, row + band, sizeof values);
        if constexpr (std::is_same_v<Value, double>) {
            Values from;
            Values by;
            std::memcpy(&from, origin_ + band, sizeof from);
            std::memcpy(&by, gains_ + band, sizeof by);
            values = (values - from) * by;
        }
        return __builtin_convertvector(values, Four);
    }

    void score() {
        const auto* const columns = reinterpret_cast<const Reals*>(columns_);
        auto* scores = reinterpret_cast<Reals*>(scores_);
        const float* values = sieve_.tiles_.data();
        const float* const constants = sieve_.constants_.data();
        const std::size_t bands = rows_.bands;
        Reals norms[2]{};
        for (std::size_t band = 0; band < bands; ++band) {
            norms[0] += columns[2 * band] * columns[2 * band];
            norms[1] += columns[(2 * band) + 1] * columns[(2 * band) + 1];
        }
        Reals best[2];
        Lanes::set(best[0], worst_score);
        best[1] = best[0];
        Reals second[2]{best[0], best[0]};
        typename Lanes::Indices labels[2]{};
        for (std::size_t first = 0, end = sieve_.constants_.size(); first < end; first += Lanes::tile) {
            Reals sums[Lanes::tile][2];
#pragma GCC unroll 8
            for (std::size_t centre = 0; centre < Lanes::tile; ++centre) {
                Lanes::set(sums[centre][0], constants[first + centre]);
                sums[centre][1] = sums[centre][0];
            }
            for (std::size_t band = 0; band < bands; ++band, values += Lanes::tile) {
#pragma GCC unroll 8
                for (std::size_t centre = 0; centre < Lanes::tile; ++centre) {
                    Lanes::add_product(sums[centre][0], columns[2 * band], values[centre]);
                    Lanes::add_product(sums[centre][1], columns[(2 * band) + 1], values[centre]);
                }
            }
#pragma GCC unroll 16
            for (std::size_t index = 0; index < 2 * Lanes::tile; ++index) {
                const std::size_t half = index % 2;
                *scores++ = sums[index / 2][half];
                Lanes::rank(best[half], second[half], labels[half], sums[index / 2][half],
                            static_cast<std::int32_t>(first + (index / 2)));
            }
        }
        std::memcpy(norms_.data(), norms, sizeof norms);
        std::memcpy(best_.data(), best, sizeof best);
        std::memcpy(second_.data(), second, sizeof second);
        std::memcpy(labels_.data(), labels, sizeof labels);
    }
    // NOLINTEND(*-c-arrays)

    /// A squared distance is twice the true score plus |z|^2. The second score is too high by less than the threshold
    /// is above the best, so the threshold and the second score bound the two distances, but for the error in |z|^2.
    void find_leads(const Each& thresholds, float* leads) const {
        const float share = sieve_.margin_.share;
        const auto to_distance = static_cast<float>(1 / sieve_.frame_.zoom);
        for (std::size_t lane = 0; lane < size; ++lane) {
            const float doubt = 4 * share * norms_[lane];
            const float nearest = std::max((2 * thresholds[lane]) + norms_[lane] + doubt, 0.0F);
            const float next = std::max((2 * second_[lane]) + norms_[lane] - doubt - (2 * sieve_.margin_.floor), 0.0F);
            const float lead = (std::sqrt(next) * (1 - 0x1p-18F)) - std::sqrt(nearest);
            leads[lane] = std::min(lead * to_distance, std::numeric_limits<float>::max());
        }
    }

    const CpuSieve& sieve_;
    const RowsView rows_;
    Batch& batch_;
    float* columns_;
    float* scores_;
    const Value* origin_;
    const Value* gains_;
    const std::uint32_t* cells_ = nullptr;
    Each norms_{};
    Each best_{};
    Each second_{};
    std::array<std::int32_t, size> labels_{};
};

CpuSieve::CpuSieve(const Pass& pass, cpu::SimdLevel level)
    : level_(level),
      type_(pass.form.type),
      centres_(pass.centres_view()),
      frame_(pass),
      margin_(frame_.float32_margin()),
      narrow_origin_(frame_.origin.begin(), frame_.origin.end()),
      narrow_gains_(frame_.gains.begin(), frame_.gains.end()) {
    const std::size_t tile = tile_at(level);
    const std::size_t count = divide_up(centres_.count, tile) * tile;
    tiles_.resize(count * centres_.bands);
    for (std::uint32_t centre = 0; centre < count; ++centre) {
        float* first = &tiles_[(centre / tile * tile * centres_.bands) + (centre % tile)];
        const double norm = place_centre(centres_, frame_.view(margin_), centre,
                                         [&](std::size_t band, float value) { first[band * tile] = value; });
        norms_.push_back(static_cast<float>(norm));
        constants_.push_back(centre < centres_.count ? margin_.constant_for(norm) : worst_score);
    }
    widest_margin_ = WidestMargin::of(margin_, std::ranges::max(norms_));
}

template <class Lanes>
void CpuSieve::label_with(const RowsView& rows, Batch& batch, bool finds_leads) const {
    const auto label_all = [&](auto strip) {
        for (std::uint32_t first = 0; first < batch.count; first += 2 * Lanes::count) {
            strip.label(first, finds_leads);
        }
    };
    if (type_ == HEDDLE_TYPE_FLOAT32) {
        label_all(Strip<Lanes, float>(*this, rows, batch));
    } else {
        label_all(Strip<Lanes, double>(*this, rows, batch));
    }
}

void CpuSieve::label(const RowsView& rows, Batch& batch, bool finds_leads) const {
#ifdef __x86_64__
    if (level_ == cpu::SimdLevel::avx512) {
        cpu::run_avx512([&] { label_with<Avx512Lanes>(rows, batch, finds_leads); });
        return;
    }
    if (level_ == cpu::SimdLevel::avx2) {
        cpu::run_avx2([&] { label_with<Avx2Lanes>(rows, batch, finds_leads); });
        return;
    }
#endif
    label_with<BaselineLanes>(rows, batch, finds_leads);
}

}  // namespace heddle::algorithms::kmeans::bands
