#pragma once

#include <string>

namespace heddle::core {

/// Whether JSON, and so a plan or a model, can hold it.
bool is_utf8(const std::string& text);

}  // namespace heddle::core
