#include "road.hpp"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <stdexcept>

namespace lanes {
namespace {

// Those that the top view spans.
constexpr int first_row = static_cast<int>(horizon + (focal * mount / farthest));
constexpr int last_row = static_cast<int>(horizon + (focal * mount / nearest));

double column_of(const Line& line, int row) {
    const double z = focal * mount / (static_cast<double>(row) - horizon);
    return (width / 2.0) + (focal * (line.offset + (line.heading * z) + (line.bend * z * z)) / z);
}

}  // namespace

std::vector<Shot> film(const heddle::Device& device, int count) {
    const std::string source = std::string(camera_source) +
#include "embedded/road.cu.inc"
        ;
    const heddle::Kernel draw_road = device.compile(source).kernel("draw_road");
    std::vector<Shot> shots;
    for (int index = 0; index < count; ++index) {
        const auto time = static_cast<float>(index);
        const float drift = 0.3F * std::sin(0.9F * time);
        const float heading = 0.02F * std::sin(0.7F * time);
        const float bend = 0.0015F * std::cos(0.4F * time);
        Shot& shot = shots.emplace_back(Picture(std::size_t{width} * height),
                                        Lane{{{drift - 1.8F, heading, bend}, {drift + 1.8F, heading, bend}}});
        draw_road.launch(heddle::Grid::cover({width, height}, {128, 4}), shot.picture, shot.truth[0], shot.truth[1],
                         1.3F * time, index);
    }
    return shots;
}

double error_of(const Lane& found, const Lane& truth) {
    double worst = 0;
    for (std::size_t side = 0; side < found.size(); ++side) {
        for (int row = first_row; row <= last_row; ++row) {
            const double error = std::abs(column_of(found[side], row) - column_of(truth[side], row));
            worst = std::isnan(error) ? HUGE_VAL : std::max(worst, error);
        }
    }
    return worst;
}

void save(const std::string& path, const Picture& picture, const Lane& lane) {
    constexpr std::uint32_t header_bytes = 54;
    constexpr std::uint32_t one_plane_of_24_bits = 1U | (24U << 16U);
    const std::array<std::uint32_t, 13> header{
        header_bytes + (3 * width * height), 0, header_bytes, 40, width, height, one_plane_of_24_bits};
    std::ofstream file(path, std::ios::binary);
    file << "BM";
    file.write(reinterpret_cast<const char*>(header.data()), sizeof header);
    for (int row = height - 1; row >= 0; --row) {
        const bool has_lane = row >= first_row && row <= last_row;
        const double left = has_lane ? column_of(lane[0], row) : NAN;
        const double right = has_lane ? column_of(lane[1], row) : NAN;
        for (int column = 0; column < width; ++column) {
            const int grey = picture[(row * width) + column];
            std::array blue_green_red{grey, column > left && column < right ? std::min(grey + 50, 255) : grey, grey};
            if (std::abs(column - left) < 2 || std::abs(column - right) < 2) {
                blue_green_red = {0, 0, 255};
            }
            for (const int level : blue_green_red) {
                file.put(static_cast<char>(level));
            }
        }
    }
    if (!file.flush()) {
        throw std::runtime_error("Cannot write " + path + ".");
    }
}

}  // namespace lanes
