#include "tuning/devices.hpp"

#include <charconv>
#include <string>

#include "core/error.hpp"
#include "cpu/backend.hpp"
#include "cuda/backend.hpp"
#include "tuning/auto_choice.hpp"
#include "tuning/selector.hpp"
#include "tuning/settings.hpp"

namespace heddle::tuning {
namespace {

/// Null for "auto". `origin` is what gave the name.
core::Device* named_device(std::string_view name, std::string_view origin) {
    if (name == "auto") {
        return nullptr;
    }
    if (name == "cpu") {
        return &cpu::device();
    }
    if (name == "gpu") {
        return &cuda::device(0);
    }
    if (constexpr std::string_view prefix = "gpu:"; name.starts_with(prefix)) {
        std::uint32_t ordinal = 0;
        const char* last = name.data() + name.size();
        const auto [end, error] = std::from_chars(name.data() + prefix.size(), last, ordinal);
        if (error == std::errc{} && end == last) {
            return &cuda::device(ordinal);
        }
    }
    core::fail(HEDDLE_ERROR_ARGUMENT, "{} must be auto, cpu, gpu or gpu:N, but is \"{}\".", origin, name);
}

OpenedDevice best_device() {
    try {
        return {&cuda::device(0), "it is the first GPU"};
    } catch (const core::Error& error) {
        return {&cpu::device(), fmt::format("no GPU is usable. {}", error.what())};
    }
}

}  // namespace

core::Device* device_from_environment() {
    const std::string& name = settings().device;
    return name.empty() ? nullptr : named_device(name, "HEDDLE_DEVICE");
}

bool checking_from_environment() {
    const std::string& value = settings().check;
    if (value == "1" || value == "true" || value == "on" || value == "yes") {
        return true;
    }
    if (value.empty() || value == "0" || value == "false" || value == "off" || value == "no") {
        return false;
    }
    core::fail(HEDDLE_ERROR_ARGUMENT, "HEDDLE_CHECK must be 1 or 0, but is \"{}\".", value);
}

OpenedDevice open_device(std::string_view name, bool for_checking) {
    if (core::Device* device = named_device(name, "A device's name")) {
        return {device, "it was asked for"};
    }
    if (core::Device* device = device_from_environment()) {
        return {device, "HEDDLE_DEVICE names it"};
    }
    if (for_checking) {
        return {&cpu::device(), "checked mode runs only on the CPU"};
    }
    if (checking_from_environment()) {
        return {&cpu::device(), "HEDDLE_CHECK is on, and checked mode runs only on the CPU"};
    }
    OpenedDevice opened = best_device();
    if (const std::shared_ptr<Selector> selector = deciding_selector()) {
        core::Device* gpu = opened.device == &cpu::device() ? nullptr : opened.device;
        if (&choose_device(*selector, {.name = "auto"}, gpu, true, 0, {}) != opened.device) {
            return {&cpu::device(), "the selector or the plan chose it"};
        }
    }
    return opened;
}

}  // namespace heddle::tuning
