// Finds two accesses of a byte of shared memory, one of them a write, that nothing orders.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "check/runtime/bounds.hpp"
#include "check/runtime/order.hpp"

namespace heddle::cpu::plugin::check {

class Races {
public:
    /// An access of some bytes of one word.
    struct Record {
        const char* place;
        std::uint32_t time;
        std::uint16_t thread;
        std::uint8_t how;
        std::uint8_t bytes : 4;
        /// Those that still hold the value which this thread wrote, or knew to be written when it read them.
        std::uint8_t unchanged : 4;
    };

    Races(std::span<const std::byte> shared, const Order& order) : shared_(shared), order_(order) {}

    /// Call it after the access. Gives an earlier one that races with it.
    std::optional<Record> record(std::uint32_t thread, const Access& access);

private:
    static constexpr std::size_t word_bytes = 4;

    struct Word {
        std::uint64_t interval = 0;
        std::array<std::byte, word_bytes> value{};  ///< Of the bytes that were written in that interval.
        std::vector<Record> records;
    };

    std::optional<Record> record_in(Word& word, const std::byte* memory, Record now) const;
    void keep(Word& word, const Record& now) const;
    bool precedes(const Record& earlier, const Record& now) const {
        return order_.knows(now.thread, earlier.thread, earlier.time);
    }

    std::span<const std::byte> shared_;
    const Order& order_;
    std::vector<Word> words_ = std::vector<Word>((shared_.size() + word_bytes - 1) / word_bytes);
};

}  // namespace heddle::cpu::plugin::check
