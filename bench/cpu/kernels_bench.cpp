// CUDA kernels on the CPU, beside C++ loops and PoCL: each job's data, launch and right answer.
#include <numeric>
#include <random>

#include "cpu/arena.hpp"

namespace heddle::bench {
namespace {

constexpr int large = 1 << 24;
constexpr double streaming_target = 1.3;
constexpr double cooperating_target = 2.5;
constexpr double grid_stride_target = 2;

/// Whole numbers, so that sums are exact in any order.
template <class T>
std::vector<T> whole_numbers(int count, int low, int high, unsigned seed) {
    std::vector<T> values(count);
    std::ranges::generate(values, [&, random = std::mt19937_64(seed)]() mutable {
        return static_cast<T>(low + static_cast<int>((random() >> 32) * (high - low + 1) >> 32));
    });
    return values;
}

template <class T>
Buffer<T> buffer_of(const std::vector<T>& values) {
    return Buffer<T>(Device::cpu(), values);
}

template <class T, class Answer>
Output<T> output_of(int count, T initial, const Answer& answer_at, double tolerance = 0) {
    Output<T> output{Buffer<T>(Device::cpu(), count), initial, std::vector<T>(count), tolerance};
    for (int index = 0; index < count; ++index) {
        output.expected[index] = static_cast<T>(answer_at(index));
    }
    return output;
}

LaunchShape thread_for_each(std::size_t count) {
    return {{count / 256, 1}, {256, 1}};
}

void saxpy(Arena& arena, const std::string& name) {
    const auto x = whole_numbers<float>(large, -99, 99, 1);
    const auto y = output_of(large, 7.0F, [&](int i) { return 7 + 2 * 3 * x[i]; });
    arena.compare({name, "saxpy", thread_for_each(large), streaming_target}, y, 3.0F, buffer_of(x), y.buffer, large);
}

void stencil(Arena& arena, const std::string& name) {
    constexpr int side = 4096;
    const auto in = whole_numbers<float>(large, 1, 99, 1);
    const auto mean_at = [&](int i) {
        const bool is_edge = i % side == 0 || i % side == side - 1 || i < side || i >= large - side;
        return is_edge ? -1 : (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]) / 5;
    };
    const auto out = output_of(large, -1.0F, mean_at, 1e-6);
    arena.compare({name, "stencil", {{side / 32, side / 8}, {32, 8}}, streaming_target}, out, buffer_of(in), out.buffer,
                  side, side);
}

void gaussians(Arena& arena, const std::string& name) {
    auto x = whole_numbers<float>(large, -2000, 5000, 1);
    std::ranges::transform(x, x.begin(), [](float value) { return value / 1000; });
    const auto density_at = [&](int i) {
        double sum = 0;
        for (const double mean : {0, 1, 2, 3}) {
            sum += std::exp(-0.5 * (x[i] - mean) * (x[i] - mean));
        }
        return sum;
    };
    const auto out = output_of(large, -1.0F, density_at, 2e-6);
    arena.compare({name, "gaussians", thread_for_each(large), streaming_target}, out, buffer_of(x), out.buffer, large);
}

void nearest_centre(Arena& arena, const std::string& name) {
    constexpr int k = 16;
    const auto x = whole_numbers<float>(large, 0, 999, 1);
    const auto y = whole_numbers<float>(large, 0, 999, 2);
    const auto centres = whole_numbers<float>(2 * k, 0, 999, 3);
    const auto labels = output_of(large, -1, [&](int i) {
        std::array<float, k> distances{};
        for (std::size_t c = 0; c < k; ++c) {
            const float dx = x[i] - centres[2 * c];
            const float dy = y[i] - centres[2 * c + 1];
            distances[c] = dx * dx + dy * dy;
        }
        return std::ranges::min_element(distances) - distances.begin();
    });
    arena.compare({name, "nearest_centre", thread_for_each(large), streaming_target}, labels, buffer_of(x),
                  buffer_of(y), buffer_of(centres), k, labels.buffer, large);
}

void matrix_product(Arena& arena, const std::string& name) {
    constexpr int n = 512;
    const auto a = whole_numbers<float>(n * n, -9, 9, 1);
    const auto b = whole_numbers<float>(n * n, -9, 9, 2);
    const auto c = output_of(n * n, 0.5F, [&](int i) {
        float sum = 0;
        for (int k = 0; k < n; ++k) {
            sum += a[i / n * n + k] * b[k * n + i % n];
        }
        return sum;
    });
    arena.compare({name, "matrix_product", {{n / 32, n / 32}, {32, 32}}, cooperating_target}, c, buffer_of(a),
                  buffer_of(b), c.buffer, n);
}

template <int count>
void shuffle_sum(Arena& arena, const std::string& name) {
    const auto x = whole_numbers<float>(count, -9, 9, 1);
    const auto total = output_of(1, 0.0F, [&](int) { return 2 * std::accumulate(x.begin(), x.end(), 0.0); });
    arena.compare({name, "shuffle_sum", thread_for_each(count), cooperating_target}, total, buffer_of(x), total.buffer,
                  count);
}

void histogram(Arena& arena, const std::string& name) {
    const auto bytes = whole_numbers<std::uint8_t>(large, 0, 255, 1);
    auto counts = output_of(256, 0U, [](int) { return 0; });
    for (const std::uint8_t byte : bytes) {
        counts.expected[byte] += 2;
    }
    arena.compare({name, "histogram", {{256, 1}, {256, 1}}, cooperating_target}, counts, buffer_of(bytes),
                  counts.buffer, large);
}

void block_scan(Arena& arena, const std::string& name) {
    const auto in = whole_numbers<int>(large, 0, 99, 1);
    int sum = 0;
    const auto out = output_of(large, -1, [&](int i) { return sum = in[i] + (i % 256 == 0 ? 0 : sum); });
    arena.compare({name, "block_scan", thread_for_each(large), cooperating_target}, out, buffer_of(in), out.buffer,
                  large);
}

template <int count>
void dot_product(Arena& arena, const std::string& name) {
    const auto x = whole_numbers<float>(count, -9, 9, 1);
    const auto y = whole_numbers<float>(count, -9, 9, 2);
    const auto total =
        output_of(1, 0.0F, [&](int) { return 2 * std::inner_product(x.begin(), x.end(), y.begin(), 0.0); });
    arena.compare({name, "dot_product", {{128, 1}, {512, 1}}, grid_stride_target}, total, buffer_of(x), buffer_of(y),
                  total.buffer, count);
}

template <std::size_t blocks>
void empty_launch(Arena& arena, const std::string& name) {
    arena.compare_empty_launch(name, {{blocks, 1}, {256, 1}});
}

void rows(Suite& suite) {
    const std::vector<std::pair<std::string, void (*)(Arena&, const std::string&)>> jobs{
        {"saxpy, 2^24", saxpy},
        {"stencil, 4096 x 4096", stencil},
        {"four expf, 2^24", gaussians},
        {"nearest of 16 centres, 2^24", nearest_centre},
        {"tiled matrix product, 512", matrix_product},
        {"shuffle sum, 2^20", shuffle_sum<1 << 20>},
        {"shuffle sum, 2^24", shuffle_sum<large>},
        {"histogram, 2^24", histogram},
        {"block scan, 2^24", block_scan},
        {"grid-stride dot, 2^20", dot_product<1 << 20>},
        {"grid-stride dot, 2^24", dot_product<large>},
        {"empty launch, 1 block", empty_launch<1>},
        {"empty launch, 64 blocks", empty_launch<64>},
    };
    std::optional<Arena> arena;
    for (const auto& [work, job] : jobs) {
        if (const std::string name = "CPU kernel: " + work; suite.wants(name)) {
            job(arena ? *arena : arena.emplace(suite), name);
        }
    }
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
