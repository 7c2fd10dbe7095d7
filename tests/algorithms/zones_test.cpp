// Smoothing, patches and statistics, against references that work cell by cell.
#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <stdexcept>
#include <tuple>

#include "algorithms/devices.hpp"

namespace heddle::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsNan;

using ZoneMap = std::vector<std::int32_t>;

/// Blocks of one zone, with specks and holes.
ZoneMap speckled_map(int width, int height, int zones, std::mt19937_64& random) {
    const int block = 1 + static_cast<int>(random() % 6);
    const std::uint64_t specks = random() % 60;
    const std::uint64_t holes = random() % 3 * 15;
    ZoneMap map;
    for (int cell = 0; cell < width * height; ++cell) {
        const int plain = (cell % width / block) + (cell / width / block * 3);
        const auto zone = static_cast<std::int32_t>((random() % 100 < specks ? random() : plain) % zones);
        map.push_back(random() % 100 < holes ? -1 : zone);
    }
    return map;
}

std::int32_t most_voted(const std::map<std::int32_t, int>& votes, std::int32_t own) {
    const auto rank = [&](const auto& vote) {
        return std::tuple(-vote.second, std::abs(vote.first - own), vote.first);
    };
    return std::ranges::min_element(votes, {}, rank)->first;
}

ZoneMap plainly_smoothed(const ZoneMap& map, int width, int radius) {
    const int height = static_cast<int>(map.size()) / width;
    ZoneMap result = map;
    for (int cell = 0; cell < width * height; ++cell) {
        std::map<std::int32_t, int> votes;
        for (int y = std::max((cell / width) - radius, 0); y <= std::min((cell / width) + radius, height - 1); ++y) {
            for (int x = std::max((cell % width) - radius, 0); x <= std::min((cell % width) + radius, width - 1); ++x) {
                ++votes[map[(y * width) + x]];
            }
        }
        votes.erase(-1);
        result[cell] = map[cell] < 0 ? -1 : most_voted(votes, map[cell]);
    }
    return result;
}

struct FloodedPatch {
    std::vector<int> cells;
    std::map<std::int32_t, int> borders;
};

FloodedPatch flood_patch(const ZoneMap& map, int width, int first, std::vector<bool>& seen) {
    FloodedPatch patch{.cells = {first}, .borders = {}};
    seen[first] = true;
    for (std::size_t next = 0; next < patch.cells.size(); ++next) {
        const int cell = patch.cells[next];
        const int x = cell % width;
        for (const int other : {x == 0 ? -1 : cell - 1, x == width - 1 ? -1 : cell + 1, cell - width, cell + width}) {
            if (other < 0 || other >= std::ssize(map) || map[other] < 0) {
                continue;
            }
            if (map[other] != map[first]) {
                ++patch.borders[map[other]];
            } else if (!seen[other]) {
                seen[other] = true;
                patch.cells.push_back(other);
            }
        }
    }
    return patch;
}

ZoneMap plainly_absorbed(ZoneMap map, int width, std::size_t least) {
    for (;;) {
        FloodedPatch smallest;
        std::vector<bool> seen(map.size());
        for (int cell = 0; cell < std::ssize(map); ++cell) {
            if (map[cell] < 0 || seen[cell]) {
                continue;
            }
            FloodedPatch patch = flood_patch(map, width, cell, seen);
            if (!patch.borders.empty() &&
                patch.cells.size() < (smallest.cells.empty() ? least : smallest.cells.size())) {
                smallest = std::move(patch);
            }
        }
        if (smallest.cells.empty()) {
            return map;
        }
        const std::int32_t zone = most_voted(smallest.borders, map[smallest.cells[0]]);
        for (const int cell : smallest.cells) {
            map[cell] = zone;
        }
    }
}

void expect_simplified(ZoneMap map, const SimplifyOptions& options, const ZoneMap& expected) {
    std::uint64_t changed = 0;
    for (std::size_t cell = 0; cell < map.size(); ++cell) {
        changed += map[cell] != expected[cell] ? 1 : 0;
    }
    if (std::ranges::max(map) < 255) {
        std::vector<std::uint8_t> bytes(map.begin(), map.end());
        EXPECT_EQ(simplify(bytes, options), changed);
        EXPECT_EQ(bytes, std::vector<std::uint8_t>(expected.begin(), expected.end()));
    }
    EXPECT_EQ(simplify(map, options), changed);
    EXPECT_EQ(map, expected);
}

TEST(Zones, SimplifyingMatchesTheReferences) {
    for (std::uint32_t seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937_64 random(seed);
        const int width = 1 + static_cast<int>(random() % 16);
        const int height = 1 + static_cast<int>(random() % 14);
        const ZoneMap map = speckled_map(width, height, seed % 10 == 0 ? 65536 : 2 + (seed % 5), random);
        const std::uint32_t radius = seed % 25 == 1 ? 20 : random() % 4;
        const std::uint64_t least = random() % 3 == 0 ? 0 : random() % 40;
        expect_simplified(map, {.width = static_cast<std::uint64_t>(width), .smoothing = radius, .least_patch = least},
                          plainly_absorbed(plainly_smoothed(map, width, static_cast<int>(radius)), width, least));
    }
}

TEST(Zones, AMapOfSeveralStripsHasNoSeams) {
    // Its rows repeat, and so does the result away from the top and the bottom.
    constexpr int width = 700;
    constexpr int period = 7;
    std::mt19937_64 random(5);
    std::vector<std::int32_t> tile(std::size_t{width} * period);
    std::ranges::generate(tile, [&] { return static_cast<std::int32_t>(random() % 4) - 1; });
    const auto repeated = [](const ZoneMap& three, int times) {
        ZoneMap map(three.begin(), three.begin() + (width * period));
        for (int time = 2; time < times; ++time) {
            map.insert(map.end(), three.begin() + (width * period), three.end() - (width * period));
        }
        map.insert(map.end(), three.end() - (width * period), three.end());
        return map;
    };
    ZoneMap three;
    for (int time = 0; time < 3; ++time) {
        three.insert(three.end(), tile.begin(), tile.end());
    }
    ZoneMap map = repeated(three, 110);
    simplify(map, {.width = width, .smoothing = 1});
    EXPECT_TRUE(map == repeated(plainly_smoothed(three, width, 1), 110));
}

TEST(Zones, TiesGoToTheNearestZoneAndIslandsStay) {
    expect_simplified({0, 1}, {.width = 2, .smoothing = UINT32_MAX}, {0, 1});
    expect_simplified({0, 0, 3, 4, 4, -1, 2}, {.width = 7, .least_patch = 2}, {0, 0, 4, 4, 4, -1, 2});
    expect_simplified({0, 0, 1, 2, 2}, {.width = 1, .least_patch = 2}, {0, 0, 0, 2, 2});
    ZoneMap none;
    EXPECT_EQ(simplify(none, {.width = 3, .smoothing = 1, .least_patch = 4}), 0);
}

TEST(Zones, ACancelledCallChangesNothing) {
    ZoneMap map{0, 0, 1, 0, 0};
    const Progress stop = [](std::string_view, double done) {
        if (done == 1) {
            throw std::out_of_range("Enough.");
        }
    };
    EXPECT_THROW(simplify(map, {.width = 5, .smoothing = 1, .least_patch = 2, .progress = stop}), std::out_of_range);
    EXPECT_THAT(map, ElementsAre(0, 0, 1, 0, 0));
}

TEST(Zones, SimplifyingRefusesWhatIsNoMap) {
    ZoneMap map{0, 1, -2, 0};
    std::vector<float> reals(4);
    Buffer<std::int32_t> buffer(Device::cpu().queue(), map);
    expect_refusal([&] { simplify(map, {.width = 2}); }, "or -1 for no-data, but cell 2 has -2");
    expect_refusal([&] { simplify(map, {.width = 3}); }, "whole rows of 3 labels, but got 4");
    expect_refusal([&] { simplify(map, {}); }, "the map's width");
    expect_refusal([&] { simplify(std::as_const(map), {.width = 2}); }, "read-only");
    expect_refusal([&] { simplify(reals, {.width = 2}); }, "int32 or uint8");
    expect_refusal([&] { simplify(buffer, {.width = 2}); }, "in host memory");
}

TEST(Zones, StatisticsLeaveOutNoDataAndApplyScales) {
    const std::vector<std::int16_t> planes{1, 3, 5, -9, 7, 8, 10, 20, 30, 40, 50, 60};
    const std::vector<std::uint8_t> labels{0, 0, 2, 2, 255, 2};
    const std::vector<double> areas{1, 2, 4, 8, 16, 32};
    const std::vector<float> weights{9, 0, 1, 1, 1, 1};
    const Layer layer{.values = planes, .bands = 2, .layout = Layout::planar, .nodata = -9, .scale = 2, .offset = 1};
    ZoneStatistics statistics(3, 2);
    statistics.add({.layers = {layer}, .weights = weights}, labels, areas);
    const ZoneTable table = statistics.table();
    EXPECT_THAT(table.counts, ElementsAre(2, 0, 2));
    EXPECT_THAT(table.areas, ElementsAre(3, 0, 36));
    EXPECT_THAT(table.means, ElementsAre(5, 31, IsNan(), IsNan(), 14, 91));
    EXPECT_THAT(table.deviations, ElementsAre(2, 10, IsNan(), IsNan(), 3, 30));
    EXPECT_THAT(table.minima, ElementsAre(3, 21, IsNan(), IsNan(), 11, 61));
    EXPECT_THAT(table.maxima, ElementsAre(7, 41, IsNan(), IsNan(), 17, 121));
    statistics.add({.layers = {layer}}, labels);
    EXPECT_THAT(statistics.table().areas, ElementsAre(5, 0, 38));
}

ZoneTable table_in_chunks(std::span<const double> values, std::span<const std::int32_t> labels, std::uint64_t longest,
                          std::mt19937_64& random) {
    ZoneStatistics statistics(3, 1);
    for (std::size_t first = 0, count = 0; first < labels.size(); first += count) {
        count = std::min<std::size_t>(random() % longest, labels.size() - first);
        statistics.add({.layers = {{.values = values.subspan(first, count)}}}, labels.subspan(first, count), 0.09);
    }
    return statistics.table();
}

TEST(Zones, StatisticsKeepTheirPrecisionAndTheirBytesInAnyChunks) {
    for (const double offset : {0.0, 1e5, -1e12}) {
        SCOPED_TRACE(offset);
        std::mt19937_64 random(7);
        std::vector<double> values;
        ZoneMap labels;
        std::vector<std::vector<std::int64_t>> steps(3);
        for (int cell = 0; cell < 20000; ++cell) {
            // An outlier comes first, and so is where the sums of its zone start from.
            const std::int64_t step = cell == 0 ? 30000 : static_cast<std::int64_t>(random() % 1000);
            labels.push_back(static_cast<std::int32_t>(random() % 3));
            values.push_back(offset + (static_cast<double>(step) / 1024));
            steps[labels.back()].push_back(step);
        }
        const ZoneTable whole = table_in_chunks(values, labels, UINT64_MAX, random);
        for (std::size_t zone = 0; zone < steps.size(); ++zone) {
            const std::int64_t count = std::ssize(steps[zone]);
            std::int64_t sum = 0;
            std::int64_t squares = 0;
            for (const std::int64_t step : steps[zone]) {
                sum += step;
                squares += step * step;
            }
            const double scale = 1024 * static_cast<double>(count);
            EXPECT_EQ(whole.counts[zone], count);
            EXPECT_EQ(whole.areas[zone], 0.09 * static_cast<double>(count));
            EXPECT_NEAR(whole.means[zone], offset + (static_cast<double>(sum) / scale),
                        std::max(1e-13, std::abs(offset) * 3e-16));
            EXPECT_NEAR(whole.deviations[zone], std::sqrt((count * squares) - (sum * sum)) / scale, 1e-12);
        }
        for (const std::uint64_t longest : {20, 3000}) {
            const ZoneTable cut = table_in_chunks(values, labels, longest, random);
            EXPECT_EQ(std::tie(cut.counts, cut.areas, cut.means, cut.deviations, cut.minima, cut.maxima),
                      std::tie(whole.counts, whole.areas, whole.means, whole.deviations, whole.minima, whole.maxima));
        }
    }
}

TEST(Zones, AChunkThatIsRefusedAddsNothing) {
    const std::vector<float> values{1, 2};
    const Stack chunk{.layers = {{.values = values}}};
    const Buffer<float> buffer(Device::cpu().queue(), values);
    const ZoneMap labels{0, 1};
    ZoneStatistics statistics(2, 1);
    expect_refusal([&] { statistics.add(chunk, ZoneMap{0, 2}); }, "from 0 to 1, or -1 for no-data, but cell 1 has 2");
    expect_refusal([&] { statistics.add(chunk, ZoneMap{0}); }, "2 labels");
    expect_refusal([&] { statistics.add(chunk, labels, values); }, "areas of float64");
    expect_refusal([&] { statistics.add(chunk, labels, std::vector{1.0, -1.0}); }, "area 1 is -1");
    expect_refusal([&] { statistics.add({.layers = {{.values = values, .bands = 2}}}, labels); }, "chunks of 1 bands");
    expect_refusal([&] { statistics.add({.layers = {{.values = buffer}}}, labels); }, "in host memory");
    expect_refusal([] { ZoneStatistics(0, 1); }, "1 to 65536 zones");
    EXPECT_THAT(statistics.table().counts, ElementsAre(0, 0));
}

}  // namespace
}  // namespace heddle::testing
