// Prints the bits of the built-ins' results on the CPU, for every type of cell.
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <heddle/heddle.hpp>
#include <random>

#ifdef _WIN32
#include <xmmintrin.h>
#endif

namespace {

// Several tasks for the threads, and a last tile that is not whole.
constexpr std::size_t cell_count = 100003;
constexpr double nodata = 7;

void print(double value) {
    std::printf(" %016" PRIx64, std::bit_cast<std::uint64_t>(value));
}

/// Whole numbers of up to `bits` bits, each times a power of two in [lowest, lowest + spread).
template <class Cell>
std::vector<Cell> cells_of(int bits, int lowest = 0, int spread = 1) {
    std::mt19937_64 random(bits);
    std::vector<Cell> cells(cell_count);
    for (Cell& cell : cells) {
        const auto whole = static_cast<double>(random() >> (64 - bits));
        const double value = std::ldexp(whole, lowest + static_cast<int>(random() % spread));
        cell = static_cast<Cell>(std::is_signed_v<Cell> && random() % 3 == 0 ? -value : value);
    }
    return cells;
}

/// As a thread that .NET or MSVC starts has it, and then as a careless library may leave it.
void spoil_the_float_mode() {
#ifdef _WIN32
    const std::uint16_t rounds_to_53_bits = 0x27F;
    asm volatile("fldcw %0" : : "m"(rounds_to_53_bits));
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
}

void answer(const char* name, const heddle::Array& cells, bool is_real) {
    const heddle::Queue cpu = heddle::Device::cpu();
    std::printf("%s:", name);
    for (const heddle_reduction reduction :
         {HEDDLE_REDUCE_SUM, HEDDLE_REDUCE_MIN, HEDDLE_REDUCE_MAX, HEDDLE_REDUCE_COUNT}) {
        print(heddle::reduce(reduction, cells, {.nodata = nodata}, cpu));
    }
    print(is_real ? heddle::dot(cells, cells, cpu) : 0);
    for (const auto method : {heddle::KMeansMethod::optimal, heddle::KMeansMethod::lloyd}) {
        const auto zones =
            heddle::kmeans(cells, {.k = 6, .method = method, .nodata = nodata, .return_labels = true}, cpu);
        std::ranges::for_each(zones.centres, print);
        print(zones.inertia);
        std::uint64_t labels = 0;
        for (const std::int32_t label : zones.labels) {
            labels = 1000003 * labels + static_cast<std::uint64_t>(label);
        }
        std::printf(" %" PRIx64, labels);
    }
    std::puts("");
}

}  // namespace

int main() {
    const auto floats = cells_of<float>(24, -30, 12);
    const auto subnormal = cells_of<float>(20, -149, 4);
    const auto doubles = cells_of<double>(53, -60, 12);
    const auto extreme = cells_of<double>(53, -1000, 1900);
    spoil_the_float_mode();
    answer("int8", cells_of<std::int8_t>(7), false);
    answer("uint8", cells_of<std::uint8_t>(8), false);
    answer("int16", cells_of<std::int16_t>(15), false);
    answer("uint16", cells_of<std::uint16_t>(16), false);
    answer("int32", cells_of<std::int32_t>(31), false);
    answer("uint32", cells_of<std::uint32_t>(32), false);
    answer("float32", floats, true);
    answer("subnormal", subnormal, true);
    answer("float64", doubles, true);
    answer("extreme", extreme, true);
}
