#include "launch.hpp"

#include <chrono>
#include <span>
#include <thread>
#include <vector>

#include "from_python.hpp"

namespace heddle::python {
namespace {

void read_extent(nb::handle given, const char* what, std::span<std::uint64_t, 3> extent) {
    std::ranges::fill(extent, 1);
    if (!nb::isinstance<nb::tuple>(given) && !nb::isinstance<nb::list>(given)) {
        extent[0] = whole_number_in(given, what, UINT64_MAX);
        return;
    }
    const nb::tuple sizes(given);
    if (sizes.empty() || sizes.size() > extent.size()) {
        refuse(std::string(what) + " must have one to three sizes, but has " + std::to_string(sizes.size()) + ".");
    }
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        extent[axis] = whole_number_in(sizes[axis], what, UINT64_MAX);
    }
}

/// As value_of() in _arguments.py, but with no step through Python for a number or for a type that has come before.
struct ArgumentReaders {
    nb::handle by_type;
    nb::handle general;

    nb::list read(const nb::tuple& arguments) const {
        nb::list values;
        for (const nb::handle given : arguments) {
            if (PyFloat_CheckExact(given.ptr()) != 0 || PyLong_CheckExact(given.ptr()) != 0) {
                values.append(given);
            } else {
                const nb::handle known = PyDict_GetItem(by_type.ptr(), given.type().ptr());
                values.append((known.is_valid() ? known : general)(given));
            }
        }
        return values;
    }
};

ArgumentReaders readers;

struct Launch {
    heddle_launch_options options = blank<heddle_launch_options>();
    std::vector<heddle_value> values;
    /// Whether it only queues work, and needs no ordering but the library's.
    bool is_plain = true;

    /// `shape` is (cover, grid, block, shared bytes).
    Launch(const nb::list& arguments, const nb::tuple& shape, nb::handle queue, std::uint32_t flags) {
        const bool covers = !shape[0].is_none();
        if (covers != shape[1].is_none() || (!covers && shape[2].is_none())) {
            refuse("A launch needs either cover=threads, or both grid=blocks and block=threads.");
        }
        read_extent(shape[covers ? 0 : 1], covers ? "cover" : "grid", options.grid);
        if (!shape[2].is_none()) {
            read_extent(shape[2], "block", options.block);
        }
        options.shared_bytes = whole_number_in(shape[3], "shared_bytes", UINT64_MAX);
        options.queue = handle_in<heddle_queue>(queue);
        options.flags = flags | (covers ? HEDDLE_LAUNCH_COVER : 0);
        values.reserve(arguments.size());
        for (const nb::handle argument : arguments) {
            if (values.emplace_back(value_in(argument)).kind == HEDDLE_VALUE_ARRAY) {
                const auto& array = nb::cast<const Array&>(argument);
                is_plain = is_plain && array.array.buffer != nullptr && !array.needs_wait &&
                           (!array.is_foreign || options.queue == nullptr);
            }
        }
    }

    void run(nb::handle kernel) const {
        if (PyCapsule_IsValid(kernel.ptr(), HandleKind<heddle_kernel>::name) != 0) {
            auto* plain = handle_in<heddle_kernel>(kernel);
            check(without_gil([&] { return heddle_launch(plain, &options, values.data(), values.size()); }));
        } else {
            run_tunable(kernel, nullptr);
        }
    }

    void run_tunable(nb::handle kernel, heddle_choice** choice) const {
        auto* tunable = handle_in<heddle_tunable>(kernel);
        check(without_gil(
            [&] { return heddle_tunable_launch(tunable, &options, values.data(), values.size(), choice); }));
    }
};

/// The driver's own wait would not hear Ctrl-C. Like that, this spins at first.
void wait_for(nb::handle given) {
    using Clock = std::chrono::steady_clock;
    auto* event = handle_in<heddle_event>(given);
    std::int32_t is_done = 0;
    for (bool is_long = false; is_done == 0; is_long = true) {
        check(without_gil([&] {
            const Clock::time_point end = Clock::now() + std::chrono::milliseconds(50);
            heddle_status status = heddle_event_is_done(event, &is_done);
            while (status == HEDDLE_OK && is_done == 0 && Clock::now() < end) {
                std::this_thread::sleep_for(std::chrono::microseconds(is_long ? 100 : 0));
                status = heddle_event_is_done(event, &is_done);
            }
            return status;
        }));
        if (PyErr_CheckSignals() != 0) {
            throw nb::python_error();
        }
    }
    check(without_gil([&] { return heddle_event_wait(event); }));
}

}  // namespace

void bind_launches(nb::module_& module) {
    const auto launch = [](nb::handle kernel, const nb::list& arguments, const nb::tuple& shape, nb::handle queue,
                           std::uint32_t flags) { Launch(arguments, shape, queue, flags).run(kernel); };
    const auto launch_if_plain = [](nb::handle kernel, const nb::tuple& arguments, const nb::tuple& shape,
                                    nb::handle queue) {
        const nb::list values = readers.read(arguments);
        const Launch asked(values, shape, queue, 0);
        if (asked.is_plain) {
            asked.run(kernel);
        }
        return asked.is_plain;
    };
    const auto choose = [](nb::handle tunable, const nb::list& arguments, const nb::tuple& shape, nb::handle queue,
                           std::uint32_t flags) {
        heddle_choice* choice = nullptr;
        Launch(arguments, shape, queue, flags).run_tunable(tunable, &choice);
        return owned(choice);
    };
    const nb::arg any;
    module.def("launch", launch, any, any, any, nb::arg().none(), any);
    module.def("launch_if_plain", launch_if_plain, any, any, any, nb::arg().none());
    module.def("tunable_launch", choose, any, any, any, nb::arg().none(), any);
    module.def("read_arguments_with",
               [](nb::handle by_type, nb::handle general) { readers = {by_type.inc_ref(), general.inc_ref()}; });
    module.def("event_wait", wait_for);
}

}  // namespace heddle::python
