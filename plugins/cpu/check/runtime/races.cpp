#include "check/runtime/races.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace heddle::cpu::plugin::check {
namespace {

/// Of one kind, for each word. Two are enough unless shuffles or atomics order some of them and not others.
constexpr int most_records = 4;

bool is_plain_write(const Races::Record& record) {
    return record.how == writes;
}

}  // namespace

std::optional<Races::Record> Races::record(std::uint32_t thread, const Access& access) {
    std::uint64_t offset =
        std::bit_cast<std::uintptr_t>(access.address) - std::bit_cast<std::uintptr_t>(shared_.data());
    if (offset >= shared_.size()) {
        return std::nullopt;
    }
    for (const std::uint64_t end = offset + access.size; offset < end;) {
        const std::uint64_t first = offset % word_bytes;
        const std::uint64_t count = std::min(word_bytes - first, end - offset);
        Record now{.place = access.place,
                   .time = order_.now(thread),
                   .thread = static_cast<std::uint16_t>(thread),
                   .how = static_cast<std::uint8_t>(access.how & ~is_blind)};
        now.bytes = (((1U << count) - 1) << first) & 0xfU;
        if (const auto rival = record_in(words_[offset / word_bytes], &shared_[offset - first], now)) {
            return rival;
        }
        offset += count;
    }
    return std::nullopt;
}

std::optional<Races::Record> Races::record_in(Word& word, const std::byte* memory, Record now) const {
    if (word.interval != order_.interval()) {
        word.interval = order_.interval();
        word.records.clear();
    }
    const bool is_update = (now.how & reads) != 0 && (now.how & writes) != 0;
    unsigned changed = is_update ? now.bytes : 0U;
    for (unsigned byte = 0; (now.how & writes) != 0 && byte < word_bytes; ++byte) {
        if (((now.bytes >> byte) & 1) != 0 && std::exchange(word.value[byte], memory[byte]) != memory[byte]) {
            changed |= 1U << byte;
        }
    }
    unsigned known = (now.how & writes) != 0 && !is_update ? now.bytes : 0U;
    for (Record& earlier : word.records) {
        earlier.unchanged = earlier.unchanged & ~changed & 0xfU;
        known |= (earlier.how & writes) != 0 && precedes(earlier, now) ? earlier.unchanged & now.bytes : 0U;
    }
    now.unchanged = known & 0xfU;

    for (const Record& earlier : word.records) {
        // The order of the two cannot matter where both have the same value for a byte.
        const bool differ = (earlier.bytes & now.bytes & ~(earlier.unchanged & now.unchanged)) != 0;
        const bool conflict = ((earlier.how | now.how) & writes) != 0 && (earlier.how & now.how & synchronises) == 0;
        if (differ && conflict && !precedes(earlier, now)) {
            return earlier;
        }
    }
    keep(word, now);
    return std::nullopt;
}

void Races::keep(Word& word, const Record& now) const {
    std::erase_if(word.records, [&](const Record& earlier) {
        const bool vouches = (earlier.how & writes) != 0 && earlier.unchanged != 0 && earlier.thread != now.thread;
        return earlier.how == now.how && (earlier.bytes & ~now.bytes) == 0 && !vouches && precedes(earlier, now);
    });
    // Each plain write is kept, since it vouches for its thread's reads. Of the others, warps are kept apart if they
    // can.
    Record* spare = nullptr;
    int alike = 0;
    const auto is_of_this_warp = [&](const Record& other) {
        return other.thread / warp_threads == now.thread / warp_threads;
    };
    for (Record& earlier : word.records) {
        if (earlier.how == now.how && earlier.bytes == now.bytes) {
            ++alike;
            spare = spare == nullptr || is_of_this_warp(earlier) || !is_of_this_warp(*spare) ? &earlier : spare;
        }
    }
    if (alike < most_records || is_plain_write(now)) {
        word.records.push_back(now);
    } else {
        *spare = now;
    }
}

}  // namespace heddle::cpu::plugin::check
