#pragma once

#include <cstdint>
#include <string>

#include "check/interface.hpp"
#include "core/error.hpp"
#include "runtime/block.hpp"

namespace heddle::cpu::plugin::check {

/// Stops the running thread. The message goes on from "In block (...), thread (...): ".
template <class... Args>
[[noreturn]] void fault(fmt::format_string<Args...> message, Args&&... args) {
    core::fail(HEDDLE_ERROR_FAULT, message, std::forward<Args>(args)...);
}

inline std::string thread_name(const Extent& block, std::uint32_t thread) {
    return fmt::format("thread ({})", fmt::join(position_in(block, thread), ", "));
}

inline std::string bytes_text(std::uint64_t count) {
    return fmt::format("{} byte{}", count, count == 1 ? "" : "s");
}

inline const char* verb_of(std::uint32_t how) {
    return (how & writes) == 0 ? "reads" : (how & reads) == 0 ? "writes" : "atomically updates";
}

}  // namespace heddle::cpu::plugin::check
