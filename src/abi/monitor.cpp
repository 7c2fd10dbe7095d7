// Entry points for a device's load.
#include "monitor/monitor.hpp"

#include <limits>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"

using namespace heddle;
using namespace heddle::abi;

struct heddle_monitor {
    monitor::Monitor monitor;
};

heddle_status heddle_monitor_create(heddle_device* device, heddle_monitor** monitor) {
    return guarded([&] {
        heddle_monitor*& result = required(monitor, "heddle_monitor_create: monitor");
        const core::DeviceInfo& info = required(device, "heddle_monitor_create: device").device->info();
        result = new heddle_monitor{monitor::Monitor(info)};
    });
}

heddle_status heddle_monitor_sample(heddle_monitor* monitor, heddle_load* load) {
    return guarded([&] {
        constexpr double unreported = std::numeric_limits<double>::quiet_NaN();
        monitor::Monitor& source = required(monitor, "heddle_monitor_sample: monitor").monitor;
        const core::Load figures = source.sample();
        write_sized(load,
                    {.source = source.source().c_str(),
                     .problem = source.problem().c_str(),
                     .busy = figures.busy.value_or(unreported),
                     .sm_activity = figures.sm_activity.value_or(unreported),
                     .memory_used_bytes = figures.memory_used_bytes.value_or(unreported),
                     .memory_bytes = figures.memory_bytes.value_or(unreported),
                     .clock_mhz = figures.clock_mhz.value_or(unreported),
                     .memory_clock_mhz = figures.memory_clock_mhz.value_or(unreported),
                     .watts = figures.watts.value_or(unreported)},
                    "heddle_monitor_sample: load");
    });
}

void heddle_monitor_release(heddle_monitor* monitor) {
    delete monitor;
}
