#pragma once

#include <cstddef>
#include <string>

namespace heddle::cli {

/// A name that is not mangled stays as it is.
std::string demangled(const std::string& name);

/// Without the return type and parameters; then, if it is still wider than `width`, without namespaces and its middle.
std::string shortened(std::string name, std::size_t width);

}  // namespace heddle::cli
