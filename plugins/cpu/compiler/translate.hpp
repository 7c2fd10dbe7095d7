#pragma once

#include "core/frontend.hpp"

namespace heddle::cpu::plugin {

/// Parses, surveys and lowers. The result holds an Image, from which variants are made.
core::Translation translate(const core::Unit& unit);

}  // namespace heddle::cpu::plugin
