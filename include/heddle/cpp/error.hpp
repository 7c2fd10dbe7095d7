#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace heddle {

/// What every failing call throws.
class Error : public std::runtime_error {
public:
    Error(heddle_status status, const std::string& message, std::string log = {})
        : std::runtime_error(message), status_(status), log_(std::move(log)) {}

    heddle_status status() const { return status_; }
    /// The compiler's output; empty unless a compile failed.
    const std::string& log() const { return log_; }

private:
    heddle_status status_;
    std::string log_;
};

namespace detail {

/// Carries a callback's exception past the C frames. A callback runs on the thread that made the call.
inline thread_local std::exception_ptr thrown_in_callback;

/// Gives what a C callback returns.
template <class Callback>
std::int32_t cancel_if_it_throws(const Callback& callback) noexcept {
    try {
        callback();
        return 0;
    } catch (...) {
        thrown_in_callback = std::current_exception();
        return 1;
    }
}

}  // namespace detail

/// Turns the status of a C call into an Error, or into what the callback threw that cancelled it.
inline void check(heddle_status status) {
    if (status != HEDDLE_OK) [[unlikely]] {
        if (status == HEDDLE_ERROR_CANCELLED && detail::thrown_in_callback) {
            std::rethrow_exception(std::exchange(detail::thrown_in_callback, nullptr));
        }
        throw Error(status, heddle_last_error(), heddle_last_error_log());
    }
}

namespace detail {

/// Owns a C handle. It is empty when default-constructed or moved from.
template <class T, void (*Release)(T*)>
class Handle {
public:
    Handle() = default;
    explicit Handle(T* owned) : handle_(owned) {}

    /// For calls of the C interface.
    T* handle() const { return handle_.get(); }
    /// Leaves it empty, and the handle to the caller.
    T* disown() { return handle_.release(); }

private:
    struct Releaser {
        void operator()(T* owned) const { Release(owned); }
    };

    std::unique_ptr<T, Releaser> handle_;
};

/// Calls a C function whose last parameter receives a Result.
template <class Result, class Function, class... Args>
Result result_of(Function function, Args... args) {
    Result result{};
    if constexpr (requires { result.size; }) {
        result.size = sizeof result;
    }
    check(function(args..., &result));
    return result;
}

/// C would stop at an embedded NUL and act on only a part of the text.
inline const char* c_string(const std::string& text) {
    if (const auto at = text.find('\0'); at != std::string::npos) {
        throw Error(HEDDLE_ERROR_ARGUMENT,
                    "Text for Heddle must hold no NUL character, but has one at byte " + std::to_string(at) + ".");
    }
    return text.c_str();
}

inline std::vector<const char*> c_strings(const std::vector<std::string>& texts) {
    std::vector<const char*> pointers;
    pointers.reserve(texts.size());
    for (const std::string& text : texts) {
        pointers.push_back(c_string(text));
    }
    return pointers;
}

}  // namespace detail
}  // namespace heddle
