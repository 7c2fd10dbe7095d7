#include "calls.hpp"

#include <unistd.h>

#include <cstring>
#include <utility>

namespace heddle::python {
namespace {

thread_local PyObject* raised_in_callback = nullptr;

/// An ending Python unwinds each thread that asks for the GIL, which would abort in the frames that catch everything.
struct Unwinding {
    bool is_expected = false;

    ~Unwinding() {
        while (!is_expected) {
            pause();
        }
    }
};

[[noreturn]] void raise(nb::handle error) {
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
}

[[noreturn]] void raise(heddle_status status, const char* message, const char* log) {
    // Python's code may call the library again, which would change its texts.
    const nb::object texts = nb::make_tuple(status, text_of(message), text_of(log));
    raise(nb::module_::import_("heddle._errors").attr("error_for")(*texts));
}

}  // namespace

[[gnu::noinline]] void retake(PyThreadState* state) {
    Unwinding unwinding;
    PyEval_RestoreThread(state);
    unwinding.is_expected = true;
}

void check(heddle_status status) {
    if (raised_in_callback != nullptr) {
        raise(nb::steal(std::exchange(raised_in_callback, nullptr)));
    }
    if (status != HEDDLE_OK) {
        raise(status, heddle_last_error(), heddle_last_error_log());
    }
}

void refuse(const std::string& message) {
    raise(HEDDLE_ERROR_ARGUMENT, message.c_str(), "");
}

bool call_back(const std::function<void()>& body) {
    if (raised_in_callback != nullptr || Py_IsInitialized() == 0) {
        return false;
    }
    Unwinding unwinding;
    const PyGILState_STATE state = PyGILState_Ensure();
    try {
        body();
    } catch (const nb::python_error& error) {
        raised_in_callback = error.value().inc_ref().ptr();
    } catch (const std::exception& error) {
        raised_in_callback = PyObject_CallFunction(PyExc_RuntimeError, "s", error.what());
    }
    PyGILState_Release(state);
    unwinding.is_expected = true;
    return raised_in_callback == nullptr;
}

nb::object text_of(const char* text) {
    return nb::steal(PyUnicode_DecodeUTF8(text, static_cast<Py_ssize_t>(std::strlen(text)), "replace"));
}

}  // namespace heddle::python
