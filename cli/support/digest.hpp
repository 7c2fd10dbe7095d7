#pragma once

#include <string>

#include "support/os.hpp"

namespace heddle::cli {

/// The same on every machine and in every release, since plans depend on it.
std::string digest(Bytes bytes);

}  // namespace heddle::cli
