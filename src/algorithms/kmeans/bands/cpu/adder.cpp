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
constexpr std::size_t most_held_bytes = std::size_t{8} << 20;

void add_to_shared(std::int64_t* word, std::int64_t amount) {
    if (amount != 0) {
        std::atomic_ref(*word).fetch_add(amount, std::memory_order_relaxed);
    }
}

}  // namespace

Adder::Adder(const Job& job)
    : job_(job),
      busy_(job.has_float32_terms ? busy_places<float> : busy_places<double>),
      width_(divide_up(job.table.columns, terms_at_once) * terms_at_once),
      slots_(std::min<std::size_t>(std::bit_ceil(job.clusters), std::bit_floor(most_held_bytes / 4 / busy_ / width_))),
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

/// Says whether any term has digits past the busy places. It reads whole vectors, and ignores what is past the columns.
template <class Term>
bool Adder::add_terms(const Term* terms, std::int32_t* words, std::int32_t sign) const {
    using Terms [[gnu::vector_size(terms_at_once * sizeof(Term))]] = Term;
    using Bits [[gnu::vector_size(terms_at_once * sizeof(Term))]] = KeyOf<Term>;
    using Words [[gnu::vector_size(terms_at_once * 4)]] = std::uint32_t;
    static constexpr auto masks = [] {
        std::array<KeyOf<Term>, 2 * terms_at_once> ones_then_zeros{};
        std::fill_n(ones_then_zeros.begin(), terms_at_once, ~KeyOf<Term>{0});
        return ones_then_zeros;
    }();
    const auto* rounders = reinterpret_cast<const Term*>(rounders_.data());
    const std::size_t width = width_;
    const std::size_t columns = job_.table.columns;
    Bits rests{};
    for (std::size_t first = 0; first < width; first += terms_at_once) {
        Bits bits;
        Bits mask;
        std::memcpy(&bits, terms + first, sizeof bits);
        std::memcpy(&mask, &masks[terms_at_once - std::min(terms_at_once, columns - first)], sizeof mask);
        auto rest = reinterpret_cast<Terms>(bits & mask);
#pragma GCC unroll 4
        for (std::size_t place = 0; place < busy_places<Term>; ++place) {
            Terms rounder;
            Words sums;
            std::memcpy(&rounder, rounders + (place * width) + first, sizeof rounder);
            std::memcpy(&sums, words + (place * width) + first, sizeof sums);
            // take_digit(), for a vector.
            const Terms rounded = rest + rounder;
            rest -= rounded - rounder;
            const Words digits =
                __builtin_convertvector(reinterpret_cast<Bits>(rounded) - reinterpret_cast<Bits>(rounder), Words);
            sums = sign > 0 ? sums + digits : sums - digits;
            std::memcpy(words + (place * width) + first, &sums, sizeof sums);
        }
        rests |= reinterpret_cast<Bits>(rest);
    }
    using Half [[gnu::vector_size(16)]] = std::uint64_t;
    rests <<= 1;  // Less the sign of a negative zero.
    Half any{};
    for (std::size_t offset = 0; offset < sizeof rests; offset += sizeof any) {
        Half half;
        std::memcpy(&half, reinterpret_cast<const char*>(&rests) + offset, sizeof half);
        any |= half;
    }
    return (any[0] | any[1]) != 0;
}

template <class Term>
[[gnu::noinline]] void Adder::add_rests(const Term* terms, std::int32_t cluster, std::int32_t sign) const {
    for (std::uint32_t column = 0; column < job_.table.columns; ++column) {
        add_rest(job_.table, cluster, busy_, column, rest_after(job_.table, busy_, column, terms[column]),
                 [&](std::int64_t* word, std::int64_t digit) { add_to_shared(word, sign * digit); });
    }
}

template <class Value, class Term>
void Adder::add_as(const RowsView& rows, const Labelled& cells, std::int32_t sign) {
    const bool rows_are_terms = std::is_same_v<Value, Term> && rows.weights == nullptr && job_.centres == nullptr;
    // Whole vectors of the last rows would reach past the chunk.
    const std::uint64_t end_of_direct =
        rows_are_terms ? rows.count - std::min<std::uint64_t>(rows.count, terms_at_once) : 0;
    Slot* const slots = slots_.data();
    std::int32_t* const words = words_.data();
    const std::size_t last_slot = slots_.size() - 1;
    const std::size_t slot_words = busy_places<Term> * width_;
    for (std::size_t index = 0; index < cells.cells.size(); ++index) {
        const std::int32_t cluster = cells.labels[index];
        if (cluster == no_label) {
            continue;
        }
        const std::uint32_t cell = cells.cells[index];
        const auto* terms = reinterpret_cast<const Term*>(rows.row<Value>(cell));
        if (cell >= end_of_direct) {
            auto* made = reinterpret_cast<Term*>(terms_.data());
            const double* centre =
                job_.centres == nullptr ? nullptr : job_.centres + (std::size_t{rows.bands} * cluster);
            for (std::uint32_t column = 0; column < job_.table.columns; ++column) {
                made[column] = static_cast<Term>(term_of<Value>(rows, cell, column, centre));
            }
            terms = made;
        }
        const std::size_t at = cluster & last_slot;
        Slot& slot = slots[at];
        if (slot.cluster != cluster || slot.terms == most_digits_in_word) [[unlikely]] {
            carry(at);
            slot.cluster = cluster;
        }
        slot.count += sign;
        ++slot.terms;
        if (add_terms(terms, words + (at * slot_words), sign)) [[unlikely]] {
            add_rests(terms, cluster, sign);
        }
    }
}

void Adder::add(const RowsView& rows, const Labelled& cells, std::int32_t sign) {
    cpu::run_at(job_.level, [&] {
        if (job_.has_float32_terms) {
            add_as<float, float>(rows, cells, sign);
        } else if (job_.has_float32_rows) {
            add_as<float, double>(rows, cells, sign);
        } else {
            add_as<double, double>(rows, cells, sign);
        }
    });
}

[[gnu::noinline]] void Adder::carry(std::size_t index) {
    const Slot slot = std::exchange(slots_[index], {});
    if (slot.cluster == no_label) {
        return;
    }
    add_to_shared(job_.table.counts + slot.cluster, slot.count);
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
