#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <random>

#include "commands/commands.hpp"
#include "formats/npy.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "support/numbers.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

constexpr std::uint64_t default_length = 1 << 24;
constexpr std::size_t timed_runs = 7;

struct Operands {
    HostArray x;
    HostArray y;
};

struct Timing {
    std::string device;
    std::string name;
    std::uint32_t units = 0;
    double result = 0;
    double transfer_ms = 0;
    double kernel_ms = 0;
};

HostArray random_floats(std::uint64_t length, std::uint32_t seed) {
    HostArray array = HostArray::zeros(HEDDLE_TYPE_FLOAT32, {length});
    std::minstd_rand random(seed);
    for (float& value : array.as<float>()) {
        value = static_cast<float>(random()) * 0x1p-30F - 1;
    }
    return array;
}

Operands operands_of(const std::vector<std::string>& words) {
    if (words.size() == 2) {
        return {read_npy(words[0]), read_npy(words[1])};
    }
    if (words.size() > 2 || (words.size() == 1 && !parse_number(words[0]))) {
        refuse("dot takes two .npy files, a length to generate, or nothing.");
    }
    const std::uint64_t length = words.empty() ? default_length : parse_count(words[0], "The length");
    return {random_floats(length, 2'718'281), random_floats(length, 31'415'926)};
}

/// The first run, which may compile, allocate and tune, is not timed: a selector keeps to its choice.
template <class Work>
double median_ms(const Work& work) {
    work();
    std::array<double, timed_runs> times{};
    for (double& time : times) {
        stop_if_interrupted();
        const auto start = std::chrono::steady_clock::now();
        work();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(times);
    return times[timed_runs / 2];
}

Timing time_dot(const Queue& queue, const Array& x, const Array& y) {
    const Device device = queue.device();
    Timing timing{.device = std::string(device.id()), .name = std::string(device.name()), .units = queue.units()};
    timing.kernel_ms = median_ms([&] { timing.result = dot(x, y, queue); });
    return timing;
}

Timing time_on_gpu(const Queue& queue, const Operands& host) {
    const UntypedBuffer x(queue, host.x.view());
    const UntypedBuffer y(queue, host.y.view());
    Timing timing = time_dot(queue, x, y);
    timing.transfer_ms = median_ms([&] {
        x.upload(host.x.view());
        y.upload(host.y.view());
        queue.wait();
    });
    return timing;
}

Json describe(const Timing& timing) {
    return {{"device", timing.device},
            {"name", timing.name},
            {"units", timing.units},
            {"result", timing.result},
            {"transfer_ms", timing.transfer_ms},
            {"kernel_ms", timing.kernel_ms}};
}

void print_side_by_side(const std::vector<Timing>& timings, const HostArray& x) {
    std::vector<Row> rows{{""},           {"units"},        {"result"}, {"transfer (ms)"}, {"kernel (ms)"},
                          {"total (ms)"}, {"kernel (GB/s)"}};
    for (const Timing& timing : timings) {
        const Row column{timing.device,
                         units_text(timing.device, timing.units),
                         fmt::format("{}", timing.result),
                         timing.device == "cpu" ? "none" : fmt::format("{:.3f}", timing.transfer_ms),
                         fmt::format("{:.3f}", timing.kernel_ms),
                         fmt::format("{:.3f}", timing.transfer_ms + timing.kernel_ms),
                         fmt::format("{:.1f}", 2e-6 * static_cast<double>(x.bytes().size()) / timing.kernel_ms)};
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row].push_back(column[row]);
        }
    }
    print(fmt::format("Dot product of {} {} values. Times are medians of {} runs after a warm-up.\n\n", x.count(),
                      type_name(x.type), timed_runs));
    print_table(rows, "<>>");
}

}  // namespace

void dot_command(const CommonArguments& common, const std::vector<std::string>& operands) {
    use_plan(common, {operands.begin(), operands.end()});
    const Device chosen = Device::open(common.device);
    const Operands host = operands_of(operands);
    const Queue on_cpu = chosen.is_gpu() ? Device::cpu().queue() : queue_of(chosen, common);
    std::vector<Timing> timings{time_dot(on_cpu, host.x.view(), host.y.view())};
    if (chosen.is_gpu()) {
        timings.push_back(time_on_gpu(queue_of(chosen, common), host));
    }
    const Timing& cpu = timings.front();
    const Timing& last = timings.back();
    if (common.json) {
        print_json({{"count", host.x.count()},
                    {"type", type_name(host.x.type)},
                    {"result", cpu.result},
                    {"cpu", describe(cpu)},
                    {"gpu", chosen.is_gpu() ? describe(last) : Json()},
                    {"reason", chosen.info().reason}});
    } else {
        print_side_by_side(timings, host.x);
        if (!chosen.is_gpu()) {
            print(fmt::format("\nOnly the CPU was timed: {}\n", sentence(chosen.info().reason)));
        }
    }
    if (std::bit_cast<std::uint64_t>(cpu.result) != std::bit_cast<std::uint64_t>(last.result)) {
        fail("The CPU gave {} and the GPU {}, but they must agree. Run: heddle doctor", cpu.result, last.result);
    }
}

}  // namespace heddle::cli
