#pragma once

#include "core/frontend.hpp"

namespace heddle::cpu::plugin {

/// The whole compiler: parse, survey, lower, optimise and emit.
core::Translation translate(const core::Unit& unit);

}  // namespace heddle::cpu::plugin
