// Finds CUPTI and the driver from inside the traced program. A failure is a std::runtime_error for the user to read.
#pragma once

#include <cstdint>
#include <string>

#include "cupti_api.hpp"

namespace heddle::cupti {

struct Library : Functions {
    std::string path;
    std::uint32_t version = 0;
};

/// The one that has loaded this plug-in.
DriverFunctions loaded_driver();

Library open_cupti(const DriverFunctions& driver);

}  // namespace heddle::cupti
