// The options that every subcommand takes.
#pragma once

#include <cstdint>
#include <heddle/cpp/device.hpp>
#include <heddle/cpp/selector.hpp>
#include <optional>
#include <string>

namespace heddle::cli {

struct CommonArguments {
    std::string device = "auto";
    std::uint32_t units = 0;
    bool json = false;
    std::optional<std::string> trace;
    std::optional<std::string> plan;
    PlanMode plan_mode = PlanMode::automatic;
};

inline Queue queue_of(const Device& device, const CommonArguments& common) {
    return common.units == 0 ? device.queue() : device.split({common.units}).front().create_queue();
}

inline Device device_for(const CommonArguments& common, const CompileOptions& options) {
    return options.check ? Device::open_for_checking(common.device) : Device::open(common.device);
}

}  // namespace heddle::cli
