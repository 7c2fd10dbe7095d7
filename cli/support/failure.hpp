#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace heddle::cli {

/// The command line itself is wrong: exit status 2. Any other exception is a failure: exit status 1.
class WrongCall : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
    throw WrongCall(fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace heddle::cli
