// Heddle's own versions of the C headers that kernels include. NVRTC has none.
#pragma once

#include <string>
#include <string_view>

#include "core/frontend.hpp"
#include "core/source/declarations.hpp"

namespace heddle::core {

bool is_c_header(std::string_view name);

/// A name for one that no other header can have.
std::string c_header_alias(std::string_view name);

/// All of them by their aliases, and by their own names unless those are `taken`. They leave out the types that the
/// source surely declares itself.
NamedTexts c_headers(const Declarations& declared, const NameSet& taken);

/// The integer types and numeric constants that need no include, less those that the source may declare itself.
std::string implicit_definitions(const Declarations& declared);

/// Changes when any of them does.
std::string c_headers_digest();

}  // namespace heddle::core
