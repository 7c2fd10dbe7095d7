#pragma once

#include <heddle/heddle.h>

#include <optional>
#include <string_view>

#include "algorithms/cells/stack.hpp"

namespace heddle::abi {

/// `name` is what messages call it.
std::optional<core::Array> read_optional(const heddle_array& array, std::string_view name);
algorithms::Cells read_cells(const heddle_cells* given, std::string_view name);
/// The algorithm still has to check() it.
algorithms::Stack read_stack(const heddle_stack* given, std::string_view name);

}  // namespace heddle::abi
