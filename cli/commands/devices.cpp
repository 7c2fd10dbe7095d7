#include <heddle/cpp/library.hpp>

#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

std::vector<Device> all_devices() {
    std::vector<Device> devices;
    devices.push_back(Device::cpu());
    for (std::uint32_t ordinal = 0; ordinal < gpu_count(); ++ordinal) {
        devices.push_back(Device::gpu(ordinal));
    }
    return devices;
}

Json describe(const heddle_device_info& info) {
    return {{"id", info.id},
            {"name", info.name},
            {"architecture", info.architecture},
            {"units", info.units},
            {"memory_bytes", info.memory_bytes},
            {"max_shared_bytes", info.max_shared_bytes},
            {"max_block_threads", info.max_block_threads},
            {"max_block", info.max_block},
            {"max_grid", info.max_grid}};
}

}  // namespace

void devices_command(const CommonArguments& common) {
    use_plan(common);
    const Device chosen = Device::open(common.device);
    const std::string reason = chosen.info().reason;
    Json list = Json::array();
    std::vector<Row> rows{{"device", "name", "architecture", "units", "memory"}};
    for (const Device& device : all_devices()) {
        const heddle_device_info info = device.info();
        list.push_back(describe(info));
        rows.push_back({info.id, info.name, info.architecture, units_text(info.id, info.units),
                        fmt::format("{:.1f} GiB", static_cast<double>(info.memory_bytes) / (1 << 30))});
    }
    if (common.json) {
        print_json({{"devices", list}, {"device", chosen.id()}, {"reason", reason}});
    } else {
        print_table(rows, "<<<>>");
        print(fmt::format("\n\"{}\" is {}: {}\n", common.device, chosen.id(), sentence(reason)));
    }
}

}  // namespace heddle::cli
