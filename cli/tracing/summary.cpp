#include "tracing/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <heddle/heddle.h>

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <tuple>

#include "tracing/kernel_names.hpp"

namespace heddle::cli {
namespace {

using Shape = std::array<std::uint32_t, 3>;

constexpr std::size_t name_width = 56;

void add_launch(KernelTotal& total, const TracedProcess& process, const spool::Work& launch) {
    ++total.launches;
    total.nanoseconds += launch.end_ns - launch.start_ns;
    total.registers = std::max(total.registers, launch.registers);
    // A block stays on one SM.
    const std::uint64_t blocks = std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2];
    const std::uint64_t units = std::min<std::uint64_t>(blocks, process.units_of(launch).value_or(0));
    total.most_units = std::max(total.most_units, units);
    if (const TracedGpu* gpu = process.gpu_of(launch)) {
        total.most_cores = std::max(total.most_cores, units * heddle_cores_per_unit(gpu->architecture().c_str()));
    }
}

double milliseconds(std::uint64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e6;
}

/// As --grid takes it.
std::string shape_text(const Shape& shape) {
    return fmt::to_string(fmt::join(std::span(shape).first(shape[2] != 1 ? 3 : shape[1] != 1 ? 2 : 1), ","));
}

}  // namespace

TraceSummary summarise(const std::vector<TracedProcess>& processes) {
    TraceSummary summary;
    std::map<std::tuple<std::string_view, Shape, Shape>, KernelTotal> totals;
    for (const TracedProcess& process : processes) {
        for (const spool::Work& work : process.work) {
            if (work.is_launch != 0) {
                add_launch(totals[{process.names.at(work.name), work.grid, work.block}], process, work);
            } else {
                ++summary.copies;
                summary.copied_bytes += work.bytes;
                summary.copy_nanoseconds += work.end_ns - work.start_ns;
            }
        }
    }
    for (auto& [key, total] : totals) {
        std::tie(total.name, total.grid, total.block) = key;
        summary.kernels.push_back(std::move(total));
    }
    std::ranges::stable_sort(summary.kernels, std::greater(), &KernelTotal::nanoseconds);
    return summary;
}

void print_summary(const TraceSummary& summary) {
    const auto known = [](std::uint64_t count) { return count == 0 ? "?" : fmt::to_string(count); };
    std::vector<Row> rows{{"kernel", "launches", "total ms", "grid", "block", "registers", "SMs", "cores"}};
    std::uint64_t launches = 0;
    std::uint64_t nanoseconds = 0;
    for (const KernelTotal& kernel : summary.kernels) {
        rows.push_back({shortened(kernel.name, name_width), fmt::to_string(kernel.launches),
                        fmt::format("{:.3f}", milliseconds(kernel.nanoseconds)), shape_text(kernel.grid),
                        shape_text(kernel.block), fmt::to_string(kernel.registers), known(kernel.most_units),
                        known(kernel.most_cores)});
        launches += kernel.launches;
        nanoseconds += kernel.nanoseconds;
    }
    if (launches != 0) {
        print_table(rows, "<>>>>>>>");
        print("\nSMs and cores are the most that one launch can occupy.\n");
    }
    if (launches != 0 || summary.copies != 0) {
        print(fmt::format("Launches: {} in {:.3f} ms. Copies and fills: {} in {:.3f} ms, of {}.\n", launches,
                          milliseconds(nanoseconds), summary.copies, milliseconds(summary.copy_nanoseconds),
                          counted(summary.copied_bytes, "byte")));
    }
}

Json describe(const TraceSummary& summary) {
    const auto known = [](std::uint64_t count) { return count == 0 ? Json() : Json(count); };
    Json kernels = Json::array();
    for (const KernelTotal& kernel : summary.kernels) {
        kernels.push_back({{"name", kernel.name},
                           {"launches", kernel.launches},
                           {"total_ms", milliseconds(kernel.nanoseconds)},
                           {"grid", kernel.grid},
                           {"block", kernel.block},
                           {"registers", kernel.registers},
                           {"max_units", known(kernel.most_units)},
                           {"max_cores", known(kernel.most_cores)}});
    }
    return {{"kernels", kernels},
            {"copies",
             {{"count", summary.copies},
              {"bytes", summary.copied_bytes},
              {"total_ms", milliseconds(summary.copy_nanoseconds)}}}};
}

}  // namespace heddle::cli
