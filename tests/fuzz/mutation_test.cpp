// The fuzzer's targets on seeded changes to their seeds, with no guidance.
#include <gtest/gtest.h>

#include <random>

#include "targets.hpp"

namespace heddle::fuzz {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
    for (auto changes = 1 + (random() % 3); changes > 0 && !text.empty(); --changes) {
        const std::size_t at = random() % text.size();
        const std::string piece = text.substr(random() % text.size(), 1 + (random() % 12));
        switch (random() % 5) {
            case 0: text[at] = static_cast<char>(random()); break;
            case 1: text.erase(at, piece.size()); break;
            case 2: text.insert(at, piece); break;
            case 3: text.insert(at, std::to_string(std::uint64_t{1} << (random() % 64))); break;
            default: text.replace(at, piece.size(), piece);
        }
    }
    return text;
}

class Parser : public ::testing::TestWithParam<Target> {};

TEST_P(Parser, TakesOrClearlyRefusesEachChangeToItsSeeds) {
    std::mt19937 random(1);
    int refused = 0;
    ::testing::internal::CaptureStderr();  // A table tells of the rows that it leaves out.
    for (const std::string& seed : GetParam().seeds()) {
        EXPECT_TRUE(takes(GetParam(), seed)) << seed;
        for (int round = 0; round < 1000; ++round) {
            const std::string input = mutated(seed, random);
            EXPECT_NO_THROW(refused += takes(GetParam(), input) ? 0 : 1) << input;
        }
    }
    ::testing::internal::GetCapturedStderr();
    EXPECT_GT(refused, 0);
}

INSTANTIATE_TEST_SUITE_P(, Parser, ::testing::ValuesIn(all_targets()),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace heddle::fuzz
