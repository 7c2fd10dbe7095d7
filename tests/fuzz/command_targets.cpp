#include <array>
#include <stdexcept>

#include "formats/npy.hpp"
#include "scenario/file.hpp"
#include "tables/table.hpp"
#include "targets.hpp"

namespace heddle::fuzz {
namespace {

using Texts = std::vector<std::string>;

/// A clear error names the file.
template <class Read>
auto read_as(const char* name, const std::string& input, const Read& read) {
    try {
        return read(written(scratch_folder() / name, input));
    } catch (const std::runtime_error& error) {
        require(std::string_view(error.what()).find(name) != std::string_view::npos, error.what());
        throw Refusal();
    }
}

void npy(const std::string& input) {
    const cli::HostArray array = read_as("fuzz.npy", input, cli::read_npy);
    require(array.offset + array.bytes().size() <= array.memory.size(), "An array ends beyond its memory.");
    require(array.bytes().size() < input.size(), "An array is larger than its file.");
}

Texts npy_seeds() {
    const auto file = [](char version, const std::string& header, std::size_t bytes) {
        const std::string length = static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0');
        return std::string("\x93NUMPY") + version + '\0' + length + header + std::string(bytes, '\1');
    };
    return {file(1, "{'descr': '<f4', 'fortran_order': False, 'shape': (3,), }\n", 12),
            file(2, "{'descr': '>i2', 'fortran_order': True, 'shape': (2L, 3L, 1L)}", 12),
            file(3, "{'descr': [('a', '<c8', (2,)), ('', [('b', '|V1')])], 'fortran_order': False, 'shape': ()}", 17)};
}

void scenarios(const std::string& input) {
    for (const cli::WorkloadEntry& workload : read_as("fuzz.json", input, cli::read_scenario_file).workloads) {
        require(!workload.kernel.empty() && workload.shape.is_complete(), "A workload is not whole.");
    }
}

void tables(const std::string& input) {
    const cli::Table table =
        read_as("fuzz.csv", input, [](const cli::Path& path) { return cli::Table::read(path, "", {"x", "y"}); });
    require(table.columns.at(1).count() == table.row_numbers.size(), "A column has other cells than the table.");
}

Texts table_seeds() {
    return {"x,y\n1,2.5\n,NA\n", "\xEF\xBB\xBFTitle\r\n\r\nY;note;X\r\nm;;t\r\n1.234,5;\"a;\"\"b\";-2e3\r\n7;;8\r\n"};
}

constexpr auto targets = std::to_array<Target>({
    {"npy", npy, npy_seeds},
    {"scenarios", scenarios, [] { return Texts{stored("scenarios.json")}; }},
    {"tables", tables, table_seeds},
});

}  // namespace

std::span<const Target> command_targets() {
    return targets;
}

}  // namespace heddle::fuzz
