// heddle._native has each function of the C interface, less its prefix. What a function writes through its pointers is
// its result, a failure is an exception, and the GIL is released meanwhile.
#include <tuple>
#include <utility>

#include "from_python.hpp"
#include "launch.hpp"
#include "to_python.hpp"

namespace heddle::python {
namespace {

template <class T, class Target = std::remove_pointer_t<T>>
constexpr bool is_result = std::is_pointer_v<T> && !std::is_const_v<Target> && !std::is_void_v<Target> &&
                           !std::is_function_v<Target> && !Handle<Target>;

template <class T>
class Parameter {
public:
    Parameter(Reader& reader, const nb::args& given, std::size_t& next) {
        if constexpr (!is_result<T>) {
            value_ = reader.read<T>(given[next++], "An argument");
        }
    }

    T get() {
        if constexpr (is_result<T>) {
            return &value_;
        } else {
            return value_;
        }
    }

    void add_to(nb::list& results) const {
        if constexpr (is_result<T>) {
            results.append(to_python(value_));
        }
    }

private:
    using Value = std::conditional_t<is_result<T>, std::remove_pointer_t<T>, T>;
    Value value_ = blank<Value>();
};

template <class Result, class... Types>
nb::object call(Result (*function)(Types...), const nb::args& given) {
    if (given.size() != (std::size_t{0} + ... + (is_result<Types> ? 0 : 1))) {
        throw nb::type_error("wrong number of arguments");
    }
    Reader reader;
    [[maybe_unused]] std::size_t next = 0;
    std::tuple<Parameter<Types>...> parameters{Parameter<Types>(reader, given, next)...};
    reader.hand_over_users();
    const auto run = [&] { return std::apply([&](auto&... each) { return function(each.get()...); }, parameters); };
    if constexpr (std::is_void_v<Result>) {
        without_gil(run);
        return nb::none();
    } else if constexpr (!std::is_same_v<Result, heddle_status>) {
        return to_python(run());
    } else {
        const heddle_status status = without_gil(run);
        nb::list results;
        // They get their owners even if a notice's warning is to be raised.
        if (status == HEDDLE_OK) {
            std::apply([&](const auto&... each) { (each.add_to(results), ...); }, parameters);
        }
        check(status);
        if (results.size() > 1) {
            return nb::tuple(results);
        }
        return results.empty() ? nb::none() : nb::object(results[0]);
    }
}

nb::list split(nb::handle device, nb::handle given) {
    Reader reader;
    const auto* options = reader.read<const heddle_split_options*>(given, "A split");
    auto* whole = handle_in<heddle_device>(device);
    std::vector<heddle_partition*> made(options->count + 1);
    check(without_gil([&] { return heddle_device_split(whole, options, made.data()); }));
    nb::list partitions;
    for (heddle_partition* partition : std::span(made).first(options->count)) {
        partitions.append(owned(partition));
    }
    return partitions;
}

}  // namespace
}  // namespace heddle::python

NB_MODULE(_native, module) {  // NOLINT: nanobind's macro.
    using namespace heddle::python;
    // Handles may be alive at exit.
    nb::set_leak_warnings(false);
    bind_arrays(module);
    bind_launches(module);
    module.def("device_split", split);

#define F(name) module.def(#name, [](const nb::args& given) { return call(heddle_##name, given); });
    // clang-format off
    F(version) F(set_notice_callback) F(type_name) F(array_convert)
    F(gpu_count) F(device_open) F(device_open_for_checking) F(device_get_info) F(device_trim) F(diagnose)
    F(nvrtc_wheels)
    F(device_get_queue) F(queue_create) F(queue_get_units) F(queue_wait) F(queue_record) F(queue_after)
    F(event_is_done) F(event_elapsed_ms)
    F(buffer_create) F(buffer_view) F(buffer_get_info) F(buffer_upload) F(buffer_download) F(buffer_fill)
    F(compile) F(compile_file) F(module_get_info) F(module_get_kernel) F(module_get_kernel_at) F(module_get_variable)
    F(kernel_get_info) F(kernel_get_parameter)
    F(dot) F(reduce) F(kmeans_stack) F(clusters_get_info) F(clusters_predict) F(clusters_to_json)
    F(clusters_from_json) F(clusters_save) F(clusters_load) F(clusters_check_bands) F(clusters_suggest)
    F(kmeans_chunks) F(feed_add) F(feed_get_pass) F(pass_run) F(summary_merge) F(feed_add_summary)
    F(zones_simplify) F(statistics_create) F(statistics_add) F(statistics_get_info)
    F(size_class) F(selector_create) F(use_selector) F(choice_get_info) F(choice_get_trial) F(choose)
    F(tunable_create) F(tunable_create_from_file) F(tunable_get_sample) F(tunable_get_sample_module)
    F(tunable_set_variable) F(plan_read) F(plan_diff) F(plan_merge)
    F(cores_per_unit) F(device_get_groups) F(partition_get_info) F(partition_create_queue) F(queue_get_cuda_handles)
    F(queue_wrap)
    F(scenarios_create) F(scenarios_add_workload) F(scenarios_add) F(scenarios_prepare) F(scenarios_switch)
    F(scenarios_run_frame) F(scenarios_start) F(scenarios_stop) F(scenarios_get_workload) F(scenarios_get_assignment)
    F(trace_start) F(trace_stop) F(trace_get_info) F(trace_get_record) F(trace_write)
    F(monitor_create) F(monitor_sample)
    // clang-format on
#undef F
}
