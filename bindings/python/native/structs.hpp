// The fields of each struct of the C interface. In Python, a struct is a dict with those keys.
#pragma once

#include <heddle/heddle.h>

namespace heddle::python {

// NOLINTBEGIN(bugprone-macro-parentheses)
#define STRUCT(name, fields)                       \
    template <class Visitor>                       \
    void visit(heddle_##name& of, Visitor& each) { \
        fields                                     \
    }
#define F(field) each.plain(#field, of.field);
#define FLAG(field) each.flag(#field, of.field);
#define LIST(field, length) each.list(#field, of.field, of.length);
#define ROWS(field) each.list(#field, of.field, uint64_t{of.count} * of.bands);
#define MAYBE(field) each.maybe(#field, of.field, of.has_##field);
#define CALLBACK(field, user) each.callback(#field, of.field, of.user);
#define KEPT each.keep(of.user, of.release_user);
// NOLINTEND(bugprone-macro-parentheses)

// clang-format off
STRUCT(device_info, F(id) F(name) F(architecture) F(reason) F(memory_bytes) F(max_shared_bytes) F(units)
                    F(max_block_threads) F(max_block) F(max_grid))
STRUCT(queue_options, F(units))
STRUCT(buffer_info, F(count) F(element_size) F(address) F(type))

STRUCT(compile_options, F(name) LIST(defines, define_count) LIST(include_folders, include_folder_count)
                        LIST(instances, instance_count) LIST(flags, flag_count) F(architecture) FLAG(check))
STRUCT(module_info, F(architecture) F(log) F(kernel_count) FLAG(from_cache) FLAG(is_checked) F(fingerprint))
STRUCT(kernel_info, F(name) F(signature) F(parameter_count) F(path) F(path_reason))
STRUCT(parameter_info, F(name) F(spelling) F(element_size) F(type) F(lanes) FLAG(is_pointer) FLAG(is_const))

STRUCT(placement, F(device) F(reason) F(candidate) F(units))
STRUCT(cells, F(values) F(mask) MAYBE(nodata))
STRUCT(layer, F(values) F(mask) MAYBE(nodata) F(bands) F(scale) F(offset) F(layout))
STRUCT(stack, LIST(layers, layer_count) F(weights))
STRUCT(kmeans_options, F(k) F(method) F(labels) LIST(initial_centres, initial_centre_count) F(precision)
                       F(max_iterations) CALLBACK(progress, progress_user) F(seed) F(start) F(restarts)
                       FLAG(standardize) F(trim) F(memory_bytes) LIST(band_names, band_name_count))
STRUCT(clusters_info, F(bands) ROWS(centres) ROWS(minima) ROWS(maxima) LIST(counts, count) F(valid) F(inertia)
                      F(method) F(iterations) FLAG(converged) F(outlier_cluster) F(trimmed) F(explained)
                      F(calinski_harabasz) LIST(factors, bands) LIST(band_names, bands))
STRUCT(simplify_options, F(width) F(smoothing) F(least_patch) CALLBACK(progress, progress_user))
STRUCT(statistics_info, F(bands) LIST(counts, count) LIST(areas, count) ROWS(means) ROWS(deviations) ROWS(minima)
                        ROWS(maxima))

STRUCT(choice_point, F(name) F(kind) F(inputs) F(outputs) F(source) F(size_class) F(units))
STRUCT(candidate, F(implementation) F(tactic) F(inputs) F(outputs) F(workspace_bytes))
STRUCT(selector_options, F(policy) MAYBE(workspace_limit) F(plan) F(plan_mode) FLAG(exhaustive) F(budget_seconds)
                         CALLBACK(select, user) CALLBACK(report, user) CALLBACK(progress, user) KEPT)
STRUCT(choice_info, F(point) F(candidate) F(index) F(candidate_count) F(trial_count) F(milliseconds)
                    F(tuning_seconds) LIST(values, value_count) F(origin))
STRUCT(trial_info, F(candidate) F(dropped) LIST(values, value_count) F(milliseconds) F(samples))
STRUCT(choose_options, F(selector) F(queue) CALLBACK(run, user) LIST(outputs, output_count) MAYBE(tolerance))
STRUCT(tunable_parameter, F(name) LIST(values, value_count))
STRUCT(tunable_options, F(kernel) F(name) LIST(parameters, parameter_count) LIST(constraints, constraint_count)
                        F(block) F(tile) F(shared_bytes) F(compile) F(selector) MAYBE(tolerance) MAYBE(size_class))

STRUCT(groups_info, F(count) F(units_each) F(rest))
STRUCT(split_options, LIST(units, count) LIST(shares, count) FLAG(finest))
STRUCT(partition_info, F(units) F(cores) LIST(cpus, units))
STRUCT(cuda_handles, F(stream) F(context) F(green_context))

STRUCT(scenarios_options, F(selector) FLAG(finest) F(trial_frames) CALLBACK(progress, progress_user))
STRUCT(workload, F(name) F(period_ms) F(deadline_ms) F(offset_ms) F(source) CALLBACK(run, user) KEPT)
STRUCT(scenario, F(name) LIST(workloads, workload_count) LIST(units, partition_count) LIST(partitions, workload_count))
STRUCT(latency, F(frames) F(missed) F(median_ms) F(p99_ms) F(worst_ms))
STRUCT(curve_point, F(units) F(alone))
STRUCT(workload_info, F(latency) LIST(curve, curve_count))
STRUCT(assignment_info, F(partition) F(units) F(cores) F(origin) F(confirmed))

STRUCT(trace_info, F(record_count) F(dropped))
STRUCT(trace_record, F(name) F(device) F(track) F(candidate) F(start_us) F(duration_us) F(bytes) F(shared_bytes)
                     F(occupancy) F(kind) F(grid) F(block) F(units) F(registers) FLAG(is_estimated))
STRUCT(load, F(source) F(problem) F(busy) F(sm_activity) F(memory_used_bytes) F(memory_bytes) F(clock_mhz)
             F(memory_clock_mhz) F(watts))
// clang-format on

#undef STRUCT
#undef F
#undef FLAG
#undef LIST
#undef ROWS
#undef MAYBE
#undef CALLBACK
#undef KEPT

/// All zeros, but for its size.
template <class T>
T blank() {
    T value{};
    if constexpr (requires { value.size; }) {
        value.size = sizeof value;
    }
    return value;
}

}  // namespace heddle::python
