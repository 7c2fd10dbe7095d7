/* The fields of the C interface's structs. Arrays and callbacks are filled in where the call is made. */
#include "fields.h"

static const char* const device_kinds[] = {"", "cpu", "gpu", NULL};
static const char* const methods[] = {"", "optimal", "lloyd", NULL};
static const char* const starts[] = {"", "even", "kmeans++", NULL};
static const char* const layouts[] = {"interleaved", "planar", NULL};
static const char* const policies[] = {"default", "fastest", "least_workspace", NULL};
static const char* const plan_modes[] = {"", "record", "replay", "prefer", NULL};
static const char* const origins[] = {"", "untimed", "timed", "replayed", NULL};
static const char* const trace_kinds[] = {"", "compile", "copy", "launch", "built_in", NULL};

const Field device_fields[] = {
    FIELD(heddle_device_info, id, FIELD_TEXT),
    FIELD(heddle_device_info, name, FIELD_TEXT),
    FIELD(heddle_device_info, architecture, FIELD_TEXT),
    FIELD(heddle_device_info, reason, FIELD_TEXT),
    FIELD(heddle_device_info, memory_bytes, FIELD_UINT64),
    FIELD(heddle_device_info, max_shared_bytes, FIELD_UINT64),
    FIELD(heddle_device_info, kind, FIELD_NAME, .names = device_kinds),
    FIELD(heddle_device_info, units, FIELD_UINT32),
    FIELD(heddle_device_info, max_block_threads, FIELD_UINT32),
    FIELD(heddle_device_info, max_block, FIELD_EXTENT),
    FIELD(heddle_device_info, max_grid, FIELD_EXTENT),
    {0},
};

const Field groups_fields[] = {
    FIELD(heddle_groups_info, count, FIELD_UINT32),
    FIELD(heddle_groups_info, units_each, FIELD_UINT32),
    FIELD(heddle_groups_info, rest, FIELD_UINT32),
    {0},
};

const Field split_fields[] = {
    FIELD(heddle_split_options, units, FIELD_UINT32S, .companion = offsetof(heddle_split_options, count)),
    FIELD(heddle_split_options, shares, FIELD_REALS, .companion = offsetof(heddle_split_options, count)),
    FIELD(heddle_split_options, finest, FIELD_FLAG),
    {0},
};

const Field partition_fields[] = {
    FIELD(heddle_partition_info, units, FIELD_UINT32),
    FIELD(heddle_partition_info, cores, FIELD_UINT32),
    {0},
};

const Field cuda_fields[] = {
    FIELD(heddle_cuda_handles, stream, FIELD_UINT64),
    FIELD(heddle_cuda_handles, context, FIELD_UINT64),
    FIELD(heddle_cuda_handles, green_context, FIELD_UINT64),
    {0},
};

const Field load_fields[] = {
    FIELD(heddle_load, source, FIELD_TEXT),
    FIELD(heddle_load, problem, FIELD_TEXT),
    FIELD(heddle_load, busy, FIELD_REAL),
    FIELD(heddle_load, sm_activity, FIELD_REAL),
    FIELD(heddle_load, memory_used_bytes, FIELD_REAL),
    FIELD(heddle_load, memory_bytes, FIELD_REAL),
    FIELD(heddle_load, clock_mhz, FIELD_REAL),
    FIELD(heddle_load, memory_clock_mhz, FIELD_REAL),
    FIELD(heddle_load, watts, FIELD_REAL),
    {0},
};

const Field queue_fields[] = {
    FIELD(heddle_queue_options, units, FIELD_UINT32),
    {0},
};

const Field buffer_fields[] = {
    FIELD(heddle_buffer_info, count, FIELD_UINT64),
    FIELD(heddle_buffer_info, element_size, FIELD_UINT64),
    FIELD(heddle_buffer_info, address, FIELD_UINT64),
    FIELD(heddle_buffer_info, type, FIELD_TYPE),
    {0},
};

const Field compile_fields[] = {
    FIELD(heddle_compile_options, name, FIELD_TEXT),
    FIELD(heddle_compile_options, defines, FIELD_TEXTS, .companion = offsetof(heddle_compile_options, define_count)),
    FIELD(heddle_compile_options, include_folders, FIELD_TEXTS,
          .companion = offsetof(heddle_compile_options, include_folder_count)),
    FIELD(heddle_compile_options, instances, FIELD_TEXTS,
          .companion = offsetof(heddle_compile_options, instance_count)),
    FIELD(heddle_compile_options, flags, FIELD_TEXTS, .companion = offsetof(heddle_compile_options, flag_count)),
    FIELD(heddle_compile_options, architecture, FIELD_TEXT),
    FIELD(heddle_compile_options, check, FIELD_FLAG),
    {0},
};

const Field module_fields[] = {
    FIELD(heddle_module_info, architecture, FIELD_TEXT),
    FIELD(heddle_module_info, log, FIELD_TEXT),
    FIELD(heddle_module_info, kernel_count, FIELD_UINT64),
    FIELD(heddle_module_info, from_cache, FIELD_FLAG),
    FIELD(heddle_module_info, is_checked, FIELD_FLAG),
    FIELD(heddle_module_info, fingerprint, FIELD_TEXT),
    {0},
};

const Field kernel_fields[] = {
    FIELD(heddle_kernel_info, name, FIELD_TEXT),
    FIELD(heddle_kernel_info, signature, FIELD_TEXT),
    FIELD(heddle_kernel_info, path, FIELD_TEXT),
    FIELD(heddle_kernel_info, path_reason, FIELD_TEXT),
    {0},
};

const Field parameter_fields[] = {
    FIELD(heddle_parameter_info, name, FIELD_TEXT),           FIELD(heddle_parameter_info, spelling, FIELD_TEXT),
    FIELD(heddle_parameter_info, element_size, FIELD_UINT64), FIELD(heddle_parameter_info, type, FIELD_TYPE),
    FIELD(heddle_parameter_info, lanes, FIELD_UINT32),        FIELD(heddle_parameter_info, is_pointer, FIELD_FLAG),
    FIELD(heddle_parameter_info, is_const, FIELD_FLAG),       {0},
};

const Field placement_fields[] = {
    FIELD(heddle_placement, device, FIELD_TEXT),
    FIELD(heddle_placement, reason, FIELD_TEXT),
    FIELD(heddle_placement, candidate, FIELD_TEXT),
    FIELD(heddle_placement, units, FIELD_UINT32),
    {0},
};

const Field cells_fields[] = {
    FIELD(heddle_cells, nodata, FIELD_REAL, .companion = offsetof(heddle_cells, has_nodata)),
    {0},
};

const Field layer_fields[] = {
    FIELD(heddle_layer, bands, FIELD_UINT32),
    FIELD(heddle_layer, layout, FIELD_NAME, .names = layouts),
    FIELD(heddle_layer, nodata, FIELD_REAL, .companion = offsetof(heddle_layer, has_nodata)),
    FIELD(heddle_layer, scale, FIELD_REAL),
    FIELD(heddle_layer, offset, FIELD_REAL),
    {0},
};

const Field layer_shape_fields[] = {
    FIELD(heddle_layer, bands, FIELD_UINT32),
    FIELD(heddle_layer, layout, FIELD_NAME, .names = layouts),
    {0},
};

const Field kmeans_fields[] = {
    FIELD(heddle_kmeans_options, k, FIELD_UINT32),
    FIELD(heddle_kmeans_options, method, FIELD_NAME, .names = methods),
    FIELD(heddle_kmeans_options, scale, FIELD_REAL),
    FIELD(heddle_kmeans_options, offset, FIELD_REAL),
    FIELD(heddle_kmeans_options, initial_centres, FIELD_REALS,
          .companion = offsetof(heddle_kmeans_options, initial_centre_count)),
    FIELD(heddle_kmeans_options, precision, FIELD_REAL),
    FIELD(heddle_kmeans_options, max_iterations, FIELD_UINT32),
    FIELD(heddle_kmeans_options, seed, FIELD_UINT64),
    FIELD(heddle_kmeans_options, start, FIELD_NAME, .names = starts),
    FIELD(heddle_kmeans_options, restarts, FIELD_UINT32),
    FIELD(heddle_kmeans_options, standardize, FIELD_FLAG),
    FIELD(heddle_kmeans_options, trim, FIELD_REAL),
    FIELD(heddle_kmeans_options, memory_bytes, FIELD_UINT64),
    FIELD(heddle_kmeans_options, band_names, FIELD_TEXTS,
          .companion = offsetof(heddle_kmeans_options, band_name_count)),
    {0},
};

const Field clusters_fields[] = {
    FIELD(heddle_clusters_info, valid, FIELD_UINT64),
    FIELD(heddle_clusters_info, inertia, FIELD_REAL),
    FIELD(heddle_clusters_info, method, FIELD_NAME, .names = methods),
    FIELD(heddle_clusters_info, iterations, FIELD_UINT32),
    FIELD(heddle_clusters_info, converged, FIELD_FLAG),
    FIELD(heddle_clusters_info, bands, FIELD_UINT32),
    FIELD(heddle_clusters_info, trimmed, FIELD_UINT64),
    FIELD(heddle_clusters_info, explained, FIELD_REAL),
    FIELD(heddle_clusters_info, calinski_harabasz, FIELD_REAL),
    {0},
};

const Field simplify_fields[] = {
    FIELD(heddle_simplify_options, width, FIELD_UINT64),
    FIELD(heddle_simplify_options, smoothing, FIELD_UINT32),
    FIELD(heddle_simplify_options, least_patch, FIELD_UINT64),
    {0},
};

const Field statistics_fields[] = {
    FIELD(heddle_statistics_info, bands, FIELD_UINT32),
    {0},
};

const Field point_fields[] = {
    FIELD(heddle_choice_point, name, FIELD_TEXT),    FIELD(heddle_choice_point, kind, FIELD_TEXT),
    FIELD(heddle_choice_point, inputs, FIELD_TEXT),  FIELD(heddle_choice_point, outputs, FIELD_TEXT),
    FIELD(heddle_choice_point, source, FIELD_TEXT),  FIELD(heddle_choice_point, size_class, FIELD_UINT32),
    FIELD(heddle_choice_point, units, FIELD_UINT32), {0},
};

const Field candidate_fields[] = {
    FIELD(heddle_candidate, implementation, FIELD_TEXT),
    FIELD(heddle_candidate, tactic, FIELD_TEXT),
    FIELD(heddle_candidate, inputs, FIELD_TEXT),
    FIELD(heddle_candidate, outputs, FIELD_TEXT),
    FIELD(heddle_candidate, workspace_bytes, FIELD_UINT64),
    {0},
};

const Field selector_fields[] = {
    FIELD(heddle_selector_options, policy, FIELD_NAME, .names = policies),
    FIELD(heddle_selector_options, workspace_limit, FIELD_UINT64,
          .companion = offsetof(heddle_selector_options, has_workspace_limit)),
    FIELD(heddle_selector_options, plan, FIELD_TEXT),
    FIELD(heddle_selector_options, plan_mode, FIELD_NAME, .names = plan_modes),
    FIELD(heddle_selector_options, exhaustive, FIELD_FLAG),
    FIELD(heddle_selector_options, budget_seconds, FIELD_REAL),
    {0},
};

const Field choice_fields[] = {
    FIELD(heddle_choice_info, point, FIELD_POINTER, .fields = point_fields),
    FIELD(heddle_choice_info, candidate, FIELD_POINTER, .fields = candidate_fields),
    FIELD(heddle_choice_info, index, FIELD_UINT64),
    FIELD(heddle_choice_info, candidate_count, FIELD_UINT64),
    FIELD(heddle_choice_info, milliseconds, FIELD_REAL),
    FIELD(heddle_choice_info, tuning_seconds, FIELD_REAL),
    FIELD(heddle_choice_info, values, FIELD_TEXTS, .companion = offsetof(heddle_choice_info, value_count)),
    FIELD(heddle_choice_info, origin, FIELD_NAME, .names = origins),
    {0},
};

const Field trial_fields[] = {
    FIELD(heddle_trial_info, candidate, FIELD_POINTER, .fields = candidate_fields),
    FIELD(heddle_trial_info, dropped, FIELD_TEXT),
    FIELD(heddle_trial_info, values, FIELD_TEXTS, .companion = offsetof(heddle_trial_info, value_count)),
    FIELD(heddle_trial_info, milliseconds, FIELD_REAL),
    FIELD(heddle_trial_info, samples, FIELD_UINT32),
    {0},
};

const Field choose_fields[] = {
    FIELD(heddle_choose_options, selector, FIELD_HANDLE, .class = &selector_class),
    FIELD(heddle_choose_options, queue, FIELD_HANDLE, .class = &queue_class),
    FIELD(heddle_choose_options, tolerance, FIELD_REAL, .companion = offsetof(heddle_choose_options, has_tolerance)),
    {0},
};

const Field tunable_fields[] = {
    FIELD(heddle_tunable_options, kernel, FIELD_TEXT),
    FIELD(heddle_tunable_options, name, FIELD_TEXT),
    FIELD(heddle_tunable_options, constraints, FIELD_TEXTS,
          .companion = offsetof(heddle_tunable_options, constraint_count)),
    FIELD(heddle_tunable_options, block, FIELD_TEXT),
    FIELD(heddle_tunable_options, tile, FIELD_TEXT),
    FIELD(heddle_tunable_options, shared_bytes, FIELD_TEXT),
    FIELD(heddle_tunable_options, selector, FIELD_HANDLE, .class = &selector_class),
    FIELD(heddle_tunable_options, tolerance, FIELD_REAL, .companion = offsetof(heddle_tunable_options, has_tolerance)),
    FIELD(heddle_tunable_options, size_class, FIELD_UINT32,
          .companion = offsetof(heddle_tunable_options, has_size_class)),
    {0},
};

const Field scenarios_fields[] = {
    FIELD(heddle_scenarios_options, selector, FIELD_HANDLE, .class = &selector_class),
    FIELD(heddle_scenarios_options, finest, FIELD_FLAG),
    FIELD(heddle_scenarios_options, trial_frames, FIELD_UINT32),
    {0},
};

const Field workload_fields[] = {
    FIELD(heddle_workload, name, FIELD_TEXT),        FIELD(heddle_workload, period_ms, FIELD_REAL),
    FIELD(heddle_workload, deadline_ms, FIELD_REAL), FIELD(heddle_workload, offset_ms, FIELD_REAL),
    FIELD(heddle_workload, source, FIELD_TEXT),      {0},
};

const Field scenario_fields[] = {
    FIELD(heddle_scenario, name, FIELD_TEXT),
    FIELD(heddle_scenario, workloads, FIELD_TEXTS, .companion = offsetof(heddle_scenario, workload_count)),
    FIELD(heddle_scenario, units, FIELD_UINT32S, .companion = offsetof(heddle_scenario, partition_count)),
    FIELD(heddle_scenario, partitions, FIELD_UINT32S, .companion = offsetof(heddle_scenario, workload_count)),
    {0},
};

const Field latency_fields[] = {
    FIELD(heddle_latency, frames, FIELD_UINT64),  FIELD(heddle_latency, missed, FIELD_UINT64),
    FIELD(heddle_latency, median_ms, FIELD_REAL), FIELD(heddle_latency, p99_ms, FIELD_REAL),
    FIELD(heddle_latency, worst_ms, FIELD_REAL),  {0},
};

const Field curve_fields[] = {
    FIELD(heddle_curve_point, units, FIELD_UINT32),
    FIELD(heddle_curve_point, alone, FIELD_STRUCT, .fields = latency_fields),
    {0},
};

const Field assignment_fields[] = {
    FIELD(heddle_assignment_info, partition, FIELD_UINT32),
    FIELD(heddle_assignment_info, units, FIELD_UINT32),
    FIELD(heddle_assignment_info, cores, FIELD_UINT32),
    FIELD(heddle_assignment_info, origin, FIELD_NAME, .names = origins),
    FIELD(heddle_assignment_info, confirmed, FIELD_STRUCT, .fields = latency_fields),
    {0},
};

const Field trace_fields[] = {
    FIELD(heddle_trace_info, record_count, FIELD_UINT64),
    FIELD(heddle_trace_info, dropped, FIELD_UINT64),
    {0},
};

const Field record_fields[] = {
    FIELD(heddle_trace_record, name, FIELD_TEXT),
    FIELD(heddle_trace_record, device, FIELD_TEXT),
    FIELD(heddle_trace_record, track, FIELD_TEXT),
    FIELD(heddle_trace_record, candidate, FIELD_TEXT),
    FIELD(heddle_trace_record, start_us, FIELD_REAL),
    FIELD(heddle_trace_record, duration_us, FIELD_REAL),
    FIELD(heddle_trace_record, bytes, FIELD_UINT64),
    FIELD(heddle_trace_record, shared_bytes, FIELD_UINT64),
    FIELD(heddle_trace_record, occupancy, FIELD_REAL),
    FIELD(heddle_trace_record, kind, FIELD_NAME, .names = trace_kinds),
    FIELD(heddle_trace_record, grid, FIELD_EXTENT),
    FIELD(heddle_trace_record, block, FIELD_EXTENT),
    FIELD(heddle_trace_record, units, FIELD_UINT32),
    FIELD(heddle_trace_record, registers, FIELD_UINT32),
    FIELD(heddle_trace_record, is_estimated, FIELD_FLAG),
    {0},
};
