#include "monitor/system.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace heddle::monitor {
namespace {

namespace fs = std::filesystem;

std::string text_of(const fs::path& file) {
    return core::read_file(file).value_or("");
}

/// Takes the number that `text` begins with, after any blanks.
std::optional<std::uint64_t> take_number(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::uint64_t number = 0;
    const char* first = text.data();
    const auto [end, error] = std::from_chars(first, first + text.size(), number);
    text.remove_prefix(end - first);
    return error == std::errc{} ? std::optional(number) : std::nullopt;
}

std::optional<double> number_after(std::string_view label, std::string_view text) {
    const std::size_t place = text.find(label);
    if (place == std::string_view::npos) {
        return std::nullopt;
    }
    text.remove_prefix(place + label.size());
    return take_number(text);
}

std::optional<double> number_in(const fs::path& file) {
    return number_after("", text_of(file));
}

}  // namespace

const char* const host_source = "/proc";
const char* const ticks_problem = "/proc/stat cannot be read.";

std::optional<CpuTicks> cpu_ticks(const fs::path& root) {
    const std::string text = text_of(root / "proc/stat");
    if (!text.starts_with("cpu ")) {
        return std::nullopt;
    }
    std::string_view rest = std::string_view(text).substr(4);
    CpuTicks ticks;
    // User, nice, system, idle, waiting for I/O, two kinds of interrupt, and stolen. Guests' time is in user's already.
    for (const bool is_busy : {true, true, true, false, false, true, true, true}) {
        const std::uint64_t count = take_number(rest).value_or(0);
        ticks.all += count;
        ticks.busy += is_busy ? count : 0;
    }
    return ticks;
}

core::Load host_memory(const fs::path& root) {
    const std::string text = text_of(root / "proc/meminfo");
    const std::optional<double> total_kib = number_after("MemTotal:", text);
    const std::optional<double> available_kib = number_after("MemAvailable:", text);
    core::Load load;
    if (total_kib) {
        load.memory_bytes = *total_kib * 1024;
    }
    if (total_kib && available_kib) {
        load.memory_used_bytes = (*total_kib - *available_kib) * 1024;
    }
    return load;
}

fs::path jetson_gpu_folder(const fs::path& root) {
    constexpr auto gpu_names = std::to_array<std::string_view>({"gpu", "ga10b", "gv11b", "gp10b"});
    for (const fs::path& folder : core::entries_named(root / "sys/class/devfreq", "")) {
        const std::string name = text_of(folder / "device/of_node/name");
        // A device tree's strings end in a NUL.
        if (std::ranges::count(gpu_names, name.substr(0, name.find_first_of(std::string_view("\0\n", 2)))) != 0) {
            return folder;
        }
    }
    return {};
}

core::Load jetson_load(const fs::path& folder) {
    core::Load load;
    if (const std::optional<double> thousandths = number_in(folder / "device/load")) {
        load.busy = std::min(*thousandths / 1000, 1.0);
    }
    if (const std::optional<double> hertz = number_in(folder / "cur_freq")) {
        load.clock_mhz = *hertz / 1e6;
    }
    return load;
}

}  // namespace heddle::monitor
