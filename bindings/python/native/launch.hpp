// Launches and waits, which are written out since they must be quick.
#pragma once

#include "calls.hpp"

namespace heddle::python {

void bind_launches(nb::module_& module);

}  // namespace heddle::python
