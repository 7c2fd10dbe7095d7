#include "algorithms/kmeans/bands/cpu/adder.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <utility>

#include "algorithms/cells/cells.hpp"

namespace heddle::algorithms::kmeans::bands {
namespace {

constexpr std::size_t terms_at_once = 8;

void add_to_shared(std::int64_t* word, std::int64_t amount) {
    if (amount != 0) {
        std::atomic_ref(*word).fetch_add(amount, std::memory_order_relaxed);
    }
}

// NOLINTBEGIN(*-c-arrays): std::array would drop the vectors' attributes.
/// What take_digit() needs for a vector of columns. It ignores the lanes past the last column.
template <class Term>
struct Cutter {
    using Terms [[gnu::vector_size(terms_at_once * sizeof(Term))]] = Term;
    using Bits [[gnu::vector_size(terms_at_once * sizeof(Term))]] = KeyOf<Term>;
    using Words [[gnu::vector_size(terms_at_once * 4)]] = std::uint32_t;

    Bits mask;
    Terms rounders[busy_places<Term>];

    Cutter(const Term* first_rounder, std::size_t width, std::size_t columns_left) {
        static constexpr auto masks = [] {
            std::array<KeyOf<Term>, 2 * terms_at_once> ones_then_zeros{};
            std::fill_n(ones_then_zeros.begin(), terms_at_once, ~KeyOf<Term>{0});
            return ones_then_zeros;
        }();
        std::memcpy(&mask, &masks[terms_at_once - std::min(terms_at_once, columns_left)], sizeof mask);
#pragma GCC unroll 4
        for (std::size_t place = 0; place < busy_places<Term>; ++place) {
            std::memcpy(&rounders[place], first_rounder + (place * width), sizeof(Terms));
        }
    }

    /// Sets bits in `rests` for what is past the busy places.
    void add(const Term* terms, std::int32_t* words, std::size_t width, std::int32_t sign, Bits& rests) const {
        Bits bits;
        std::memcpy(&bits, terms, sizeof bits);
        auto rest = reinterpret_cast<Terms>(bits & mask);
#pragma GCC unroll 4
        for (std::size_t place = 0; place < busy_places<Term>; ++place) {
            const Terms rounded = rest + rounders[place];
            rest -= rounded - rounders[place];
            const Words digits = __builtin_convertvector(
                reinterpret_cast<Bits>(rounded) - reinterpret_cast<Bits>(rounders[place]), Words);
            Words sums;
            std::memcpy(&sums, words + (place * width), sizeof sums);
            sums = sign > 0 ? sums + digits : sums - digits;
            std::memcpy(words + (place * width), &sums, sizeof sums);
        }
        rests |= reinterpret_cast<Bits>(rest);
    }

    static bool is_any(const Bits& rests) {
        KeyOf<Term> any = 0;
        for (std::size_t lane = 0; lane < terms_at_once; ++lane) {
            any |= rests[lane];
        }
        return same_bits<Term>(any) != 0;
    }
};
// NOLINTEND(*-c-arrays)

}  // namespace

std::size_t slots_for(std::uint32_t clusters, std::size_t bytes_per_cluster) {
    constexpr std::size_t most_held_bytes = std::size_t{8} << 20;
    return std::min<std::size_t>(std::bit_ceil(clusters), std::bit_floor(most_held_bytes / bytes_per_cluster));
}

Adder::Adder(const Job& job)
    : job_(job),
      busy_(job.has_float32_terms ? busy_places<float> : busy_places<double>),
      width_(divide_up(job.table.columns, terms_at_once) * terms_at_once),
      slots_(slots_for(job.clusters, busy_ * width_ * sizeof(std::int32_t))),
      words_(slots_.size() * busy_ * width_),
      rounders_(busy_ * width_ * sizeof(double)),
      terms_(width_ * sizeof(double)) {
    const auto fill = [&]<class Term>(Term* rounders) {
        for (std::uint32_t place = 0; place < busy_; ++place) {
            for (std::uint32_t column = 0; column < width_; ++column) {
                *rounders++ = rounder_for<Term>(job.table.exponent(place, std::min(column, job.table.columns - 1)));
            }
        }
    };
    if (job.has_float32_terms) {
        fill(reinterpret_cast<float*>(rounders_.data()));
    } else {
        fill(reinterpret_cast<double*>(rounders_.data()));
    }
}

template <class Term>
[[gnu::noinline]] void Adder::add_rests(const Term* terms, std::int32_t cluster, std::int32_t sign) const {
    for (std::uint32_t column = 0; column < job_.table.columns; ++column) {
        add_rest(job_.table, cluster, busy_, column, rest_after(job_.table, busy_, column, terms[column]),
                 [&](std::int64_t* word, std::int64_t digit) { add_to_shared(word, sign * digit); });
    }
}

template <class Value, class Term>
const Term* Adder::made_terms(const RowsView& rows, std::uint32_t cell, std::int32_t cluster) {
    auto* __restrict made = reinterpret_cast<Term*>(terms_.data());
    const double* centre = job_.centres == nullptr ? nullptr : job_.centres + (std::size_t{rows.bands} * cluster);
    for (std::uint32_t band = 0; band < rows.bands; ++band) {
        made[band] = static_cast<Term>(term_of<Value>(rows, cell, band, centre));
    }
    if (job_.table.columns > rows.bands) {
        made[rows.bands] = static_cast<Term>(term_of<Value>(rows, cell, rows.bands, nullptr));
    }
    return made;
}

inline void Adder::count_in(Slot* slots, std::size_t at, std::int32_t cluster, std::int32_t sign) {
    Slot& slot = slots[at];
    if (slot.cluster != cluster || slot.terms == std::int32_t{most_digits_in_word}) [[unlikely]] {
        carry(at);
        slot.cluster = cluster;
    }
    ++slot.terms;
    slot.taken_back += sign > 0 ? 0 : 1;
}

template <class Value, class Term, std::size_t Width>
void Adder::add_as(const RowsView& given, const Labelled& labelled, std::int32_t sign) {
    // Copies, since a vector's store could alias the originals.
    const RowsView rows = given;
    const auto [cells, labels] = labelled;
    const std::size_t width = Width == 0 ? width_ : Width;
    const std::size_t columns = job_.table.columns;
    const std::size_t last_slot = slots_.size() - 1;
    Slot* const slots = slots_.data();
    std::int32_t* const words = words_.data();
    const auto* rounders = reinterpret_cast<const Term*>(rounders_.data());
    const Cutter<Term> first_cutter(rounders, width, columns);

    const bool rows_are_terms = std::is_same_v<Value, Term> && rows.weights == nullptr && job_.centres == nullptr;
    // Whole vectors of the last rows would reach past the chunk.
    const std::uint64_t end_of_direct =
        rows_are_terms ? rows.count - std::min<std::uint64_t>(rows.count, terms_at_once) : 0;
    const auto terms_of = [&](std::size_t index) {
        return cells[index] < end_of_direct ? reinterpret_cast<const Term*>(rows.row<Value>(cells[index]))
                                            : made_terms<Value, Term>(rows, cells[index], labels[index]);
    };
    // Rests are rare in plain rows, so short ones share a test for them.
    const std::size_t step = Width != 0 && rows_are_terms ? 64 : 1;
    for (std::size_t first = 0; first < cells.size(); first += step) {
        const std::size_t end = std::min(first + step, cells.size());
        typename Cutter<Term>::Bits rests{};
        for (std::size_t index = first; index < end; ++index) {
            const std::int32_t cluster = labels[index];
            if (cluster == no_label) {
                continue;
            }
            const std::size_t at = cluster & last_slot;
            count_in(slots, at, cluster, sign);
            const Term* terms = terms_of(index);
            std::int32_t* own = words + (at * busy_places<Term> * width);
            first_cutter.add(terms, own, width, sign, rests);
            for (std::size_t column = terms_at_once; column < width; column += terms_at_once) {
                Cutter<Term>(rounders + column, width, columns - column)
                    .add(terms + column, own + column, width, sign, rests);
            }
        }
        if (Cutter<Term>::is_any(rests)) [[unlikely]] {
            for (std::size_t index = first; index < end; ++index) {
                if (labels[index] != no_label) {
                    add_rests(terms_of(index), labels[index], sign);
                }
            }
        }
    }
}

void Adder::add(const RowsView& rows, const Labelled& cells, std::int32_t sign) {
    cpu::run_at(job_.level, [&] {
        if (job_.has_float32_terms && width_ == terms_at_once && sign == 1) {
            add_as<float, float, terms_at_once>(rows, cells, 1);
        } else if (job_.has_float32_terms) {
            add_as<float, float, 0>(rows, cells, sign);
        } else if (job_.has_float32_rows) {
            add_as<float, double, 0>(rows, cells, sign);
        } else {
            add_as<double, double, 0>(rows, cells, sign);
        }
    });
}

[[gnu::noinline]] void Adder::carry(std::size_t index) {
    const Slot slot = std::exchange(slots_[index], {});
    if (slot.cluster == no_label) {
        return;
    }
    add_to_shared(job_.table.counts + slot.cluster, slot.terms - (2 * slot.taken_back));
    for (std::uint32_t place = 0; place < busy_; ++place) {
        std::int32_t* words = &words_[((index * busy_) + place) * width_];
        for (std::uint32_t column = 0; column < job_.table.columns; ++column) {
            add_to_shared(job_.table.word(slot.cluster, place, column), std::exchange(words[column], 0));
        }
    }
}

void Adder::finish() {
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        carry(index);
    }
}

}  // namespace heddle::algorithms::kmeans::bands
