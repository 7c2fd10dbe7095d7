// A handle is a capsule that is named for its type, and releases it.
#pragma once

#include "calls.hpp"

namespace heddle::python {

template <class T>
struct HandleKind;

#define HEDDLE_HANDLE(noun)                                      \
    template <>                                                  \
    struct HandleKind<heddle_##noun> {                           \
        static constexpr const char* name = #noun;               \
        static constexpr auto release = heddle_##noun##_release; \
    };
HEDDLE_HANDLE(device)
HEDDLE_HANDLE(queue)
HEDDLE_HANDLE(event)
HEDDLE_HANDLE(buffer)
HEDDLE_HANDLE(module)
HEDDLE_HANDLE(kernel)
HEDDLE_HANDLE(clusters)
HEDDLE_HANDLE(statistics)
HEDDLE_HANDLE(selector)
HEDDLE_HANDLE(choice)
HEDDLE_HANDLE(tunable)
HEDDLE_HANDLE(partition)
HEDDLE_HANDLE(scenarios)
HEDDLE_HANDLE(trace)
HEDDLE_HANDLE(monitor)
#undef HEDDLE_HANDLE

template <>
struct HandleKind<heddle_feed> {
    static constexpr const char* name = "feed";
};

template <class T>
concept Handle = requires { HandleKind<std::remove_const_t<T>>::name; };

/// A release may wait for a device, or for a thread that is in a callback.
template <Handle T>
nb::object owned(T* handle) {
    return nb::capsule(handle, HandleKind<T>::name, [](void* held) noexcept {
        without_gil([&] { HandleKind<T>::release(static_cast<T*>(held)); });
    });
}

template <Handle T>
nb::object borrowed(const T* handle) {
    return nb::capsule(handle, HandleKind<T>::name);
}

/// None is null.
template <Handle T>
T* handle_in(nb::handle capsule) {
    if (capsule.is_none()) {
        return nullptr;
    }
    const char* name = HandleKind<std::remove_const_t<T>>::name;
    void* handle = PyCapsule_GetPointer(capsule.ptr(), name);
    if (handle == nullptr) {
        PyErr_Clear();
        refuse(std::string("Expected a ") + name + ", but received something else.");
    }
    return static_cast<T*>(handle);
}

}  // namespace heddle::python
