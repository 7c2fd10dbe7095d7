// Crossing between Python and the library: the GIL, failures, and exceptions in callbacks.
#pragma once

#include <heddle/heddle.h>
#include <nanobind/nanobind.h>

#include <functional>
#include <string>

namespace heddle::python {

namespace nb = nanobind;

/// Takes the GIL back. If Python is ending, this thread stays here.
void retake(PyThreadState* state);

template <class Call>
auto without_gil(const Call& call) {
    PyThreadState* state = PyEval_SaveThread();
    if constexpr (std::is_void_v<decltype(call())>) {
        call();
        retake(state);
    } else {
        const auto result = call();
        retake(state);
        return result;
    }
}

/// Raises what a callback raised during the call, else the library's error, if there is one.
void check(heddle_status status);

[[noreturn]] void refuse(const std::string& message);

/// Runs a callback's body with the GIL, and says whether it raised nothing. What it raises is kept for check().
bool call_back(const std::function<void()>& body);

/// Bytes that are not UTF-8 are replaced.
nb::object text_of(const char* text);

}  // namespace heddle::python
