#pragma once

#include "compiler/dialect.hpp"
#include "core/frontend.hpp"

namespace heddle::cpu::plugin {

/// Rewords the log of a failed compile where Clang's text does not tell the cause, and fills in the remedy.
void advise(core::Translation& translation, HostCode host_code);

}  // namespace heddle::cpu::plugin
