#pragma once

#include <functional>
#include <future>

namespace heddle::core {

/// On a thread that takes none of the program's signals; or, if the system has none to give, when it is waited for.
std::future<void> run_aside(std::function<void()> body);

}  // namespace heddle::core
