// Zones a made-up yield map, saves the map as FOLDER/yield.asc, and runs a kernel that is written inline.
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <heddle/heddle.hpp>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr int width = 300;
constexpr int height = 225;
constexpr int cell_metres = 3;
constexpr float no_data = -9999;

constexpr const char* saxpy_source = R"(
    __global__ void saxpy(float a, const float* x, float* y, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x;
        if (i < n) y[i] += a * x[i];
    })";

/// Tonnes per hectare on a field with a pond, a wet hollow, a fertile rise and some noise from the harvester.
std::vector<float> make_yield_map() {
    std::mt19937 random(1);
    std::normal_distribution noise(0.0, 0.07);
    std::vector<float> map;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column) {
            const double x = static_cast<double>(column) / width;
            const double y = static_cast<double>(row) / height;
            const auto distance = [&](double to_x, double to_y) { return std::hypot(x - to_x, 0.75 * (y - to_y)); };
            const bool in_field = x > 0.03 + 0.1 * y && x < 0.97 && y > 0.04 + 0.08 * x &&
                                  y < 0.9 + 0.05 * std::sin(7 * x) && distance(0.34, 0.62) > 0.045;
            const double tonnes = 7.2 + 1.8 * std::exp(-18 * std::pow(distance(0.72, 0.35), 2)) -
                                  2.6 * std::exp(-30 * std::pow(distance(0.34, 0.62), 2)) +
                                  0.5 * std::sin(9 * x + 3 * std::sin(6 * y)) * std::cos(8 * y - 2 * x) + noise(random);
            map.push_back(in_field ? static_cast<float>(std::round(100 * tonnes) / 100) : no_data);
        }
    }
    return map;
}

/// An ESRI ASCII grid, and the CRS that makes its units metres.
void save(const std::vector<float>& map, const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    std::ofstream grid(folder / "yield.asc");
    grid << "ncols " << width << "\nnrows " << height << "\nxllcorner 500000\nyllcorner 4650000\ncellsize "
         << cell_metres << "\nNODATA_value " << no_data << '\n';
    for (std::size_t cell = 0; cell < map.size(); ++cell) {
        grid << map[cell] << ((cell + 1) % width == 0 ? '\n' : ' ');
    }
    std::ofstream crs(folder / "yield.prj");
    crs << "Projection UTM\nZone 15\nDatum WGS84\nUnits METERS\n";
    if (!grid.flush() || !crs.flush()) {
        throw std::runtime_error("Cannot write the yield map in " + folder.string());
    }
}

void print_zones(const std::vector<float>& map) {
    const heddle::KMeansResult zones = heddle::kmeans(map, {.k = 5, .nodata = no_data});
    std::printf("Five zones of a %d x %d yield map, found on %s:\n", width, height, zones.placement.device);
    for (std::size_t zone = 0; zone < zones.centres.size(); ++zone) {
        const double hectares = static_cast<double>(zones.counts[zone]) * cell_metres * cell_metres / 10'000;
        std::printf("  zone %zu: %.2f t/ha on %4.1f ha\n", zone + 1, zones.centres[zone], hectares);
    }
}

void run_saxpy(const heddle::Device& device) {
    const std::vector<float> x{1, 2, 3};
    std::vector<float> y{10, 20, 30};
    device.compile(saxpy_source).kernel("saxpy").launch(heddle::Grid::cover(y.size()), 2.0F, x, y, y.size());
    std::printf("\nsaxpy on %s: 2 * [1, 2, 3] + [10, 20, 30] = [%g, %g, %g]\n", device.info().name, y[0], y[1], y[2]);
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("Usage: heddle-demo FOLDER\n", stderr);
        return 2;
    }
    try {
        const std::vector<float> map = make_yield_map();
        save(map, argv[1]);
        print_zones(map);
        run_saxpy(heddle::Device::best());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "heddle-demo: %s\n", error.what());
        return 1;
    }
}
