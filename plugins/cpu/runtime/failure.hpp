// What both paths say when a thread stops a launch.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace heddle::cpu::plugin {

inline std::string located(std::span<const std::uint32_t> block, std::span<const std::uint32_t> thread,
                           std::string_view cause) {
    return fmt::format("In block ({}), thread ({}): {}", fmt::join(block, ", "), fmt::join(thread, ", "), cause);
}

/// `expression` is that of an assertion, or null for a trap.
inline std::string cause_of_stop(const char* expression, const char* file, int line) {
    return expression == nullptr ? "it called __trap()."
                                 : fmt::format("the assertion `{}` at {}:{} failed.", expression, file, line);
}

}  // namespace heddle::cpu::plugin
