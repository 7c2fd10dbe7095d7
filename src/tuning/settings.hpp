#pragma once

#include <string>

#include "core/files.hpp"
#include "core/process.hpp"

namespace heddle::tuning {

struct Settings {
    std::string device = core::environment("HEDDLE_DEVICE");
    std::string check = core::environment("HEDDLE_CHECK");
    std::string plan = core::environment("HEDDLE_PLAN");
    std::string plan_mode = core::environment("HEDDLE_PLAN_MODE");
};

/// Read once: a search of the environment would be a large part of a small call, and is not safe beside setenv().
inline const Settings& settings() {
    static constinit core::PerProcess<Settings> once;
    return once.get();
}

}  // namespace heddle::tuning
