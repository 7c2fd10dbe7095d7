// Names in source, from symbols of the Itanium C++ ABI.
#pragma once

#include <string>

namespace heddle::core {

bool is_mangled(const std::string& symbol);

/// With no unnamed namespaces, which source cannot spell. A symbol that cannot be read stays as it is.
std::string demangle(const std::string& symbol);

struct KernelName {
    std::string name;        ///< "image::blur" or "scale<float>"
    std::string parameters;  ///< "(float const*, int)", or empty for an extern "C" kernel.
};

KernelName kernel_name(const std::string& symbol);

}  // namespace heddle::core
