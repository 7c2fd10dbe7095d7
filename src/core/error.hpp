#pragma once

#include <fmt/format.h>
#include <heddle/heddle.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace heddle::core {

/// The one exception of the library. The C layer turns it into a status and a message.
class Error : public std::runtime_error {
public:
    Error(heddle_status status, const std::string& message, std::string log = {})
        : std::runtime_error(message), status_(status), log_(std::move(log)) {}

    heddle_status status() const { return status_; }
    const std::string& log() const { return log_; }

private:
    heddle_status status_;
    std::string log_;
};

/// A message says what was attempted, what was expected, what was received, and what to do.
template <class... Args>
[[noreturn]] void fail(heddle_status status, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(status, fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace heddle::core
