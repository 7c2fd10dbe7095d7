#include "from_python.hpp"

#include <string>

namespace heddle::python {
namespace {

[[noreturn]] void refuse_as(nb::handle given, const char* what, const std::string& expected) {
    PyErr_Clear();
    refuse(std::string(what) + " must be " + expected + ", but is " +
           std::string(nb::repr(given).c_str()).substr(0, 80) + ".");
}

heddle_value integer_in(PyObject* given) {
    int overflow = 0;
    if (const std::int64_t integer = PyLong_AsLongLongAndOverflow(given, &overflow); overflow == 0) {
        return {HEDDLE_VALUE_INTEGER, {.integer = integer}};
    }
    if (const std::uint64_t natural = PyLong_AsUnsignedLongLong(given); PyErr_Occurred() == nullptr) {
        return {HEDDLE_VALUE_UNSIGNED, {.unsigned_integer = natural}};
    }
    PyErr_Clear();
    // As a float64, one just below -2^63 would pass for that number.
    if (const double real = PyLong_AsDouble(given); PyErr_Occurred() == nullptr && real != -0x1p63) {
        return {HEDDLE_VALUE_REAL, {.real = real}};
    }
    PyErr_Clear();
    return {HEDDLE_VALUE_OTHER, {.description = "an integer that is out of range"}};
}

}  // namespace

std::uint64_t whole_number_in(nb::handle given, const char* what, std::uint64_t most) {
    const nb::object index = nb::steal(PyNumber_Index(given.ptr()));
    const std::uint64_t number = index.is_valid() ? PyLong_AsUnsignedLongLong(index.ptr()) : 0;
    if (PyErr_Occurred() != nullptr || number > most) {
        refuse_as(given, what, "a whole number from 0 to " + std::to_string(most));
    }
    return number;
}

double real_number_in(nb::handle given, const char* what) {
    const double number = PyFloat_AsDouble(given.ptr());
    if (PyErr_Occurred() != nullptr) {
        refuse_as(given, what, "a number");
    }
    return number;
}

const char* text_in(nb::handle given, const char* what) {
    Py_ssize_t size = 0;
    const bool is_bytes = nb::isinstance<nb::bytes>(given);
    const char* text = is_bytes ? PyBytes_AsString(given.ptr()) : PyUnicode_AsUTF8AndSize(given.ptr(), &size);
    if (text == nullptr ||
        static_cast<Py_ssize_t>(std::strlen(text)) != (is_bytes ? PyBytes_Size(given.ptr()) : size)) {
        refuse_as(given, what, "text with no NUL character or lone surrogate");
    }
    return text;
}

heddle_value value_in(nb::handle given) {
    if (const Array* array = nullptr; !given.is_none() && nb::try_cast(given, array, false)) {
        return {HEDDLE_VALUE_ARRAY, {.array = array->array}};
    }
    if (PyLong_Check(given.ptr()) != 0) {
        return integer_in(given.ptr());
    }
    if (PyFloat_Check(given.ptr()) != 0) {
        return {HEDDLE_VALUE_REAL, {.real = PyFloat_AsDouble(given.ptr())}};
    }
    if (given.is_none()) {
        return {HEDDLE_VALUE_NULL, {}};
    }
    if (nb::isinstance<nb::tuple>(given)) {
        return {HEDDLE_VALUE_STRUCT, {.array = nb::cast<const Array&>(given[0]).array}};
    }
    return {HEDDLE_VALUE_OTHER, {.description = text_in(given, "A description")}};
}

}  // namespace heddle::python
