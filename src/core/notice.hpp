#pragma once

#include <heddle/heddle.h>

#include <string>

namespace heddle::core {

void set_notice_callback(heddle_notice_callback callback, void* user);

/// Tells the program of something that did not stop the call. Hold no lock: the callback may call Heddle.
void notice(const std::string& message);

}  // namespace heddle::core
