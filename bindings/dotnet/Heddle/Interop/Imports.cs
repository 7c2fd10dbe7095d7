using System.Runtime.InteropServices;

namespace Heddle.Interop;

/// <summary>Every function of heddle.h. <see cref="Loader"/> fills each field with the export of the same name.</summary>
/// <remarks>
/// DllImport finds a library by its name alone, and on Windows "heddle" is also this assembly. Pointers work with any
/// path, in the same way on every runtime.
/// </remarks>
[StructLayout(LayoutKind.Sequential)]
internal readonly unsafe struct Imports
{
    // Mono 6.8 overflows its stack when it asks whether a function pointer is blittable. After a bool it stops asking.
    private readonly bool notBlittable;

    public readonly delegate* unmanaged[Cdecl]<byte*> heddle_version;
    public readonly delegate* unmanaged[Cdecl]<byte*> heddle_last_error;
    public readonly delegate* unmanaged[Cdecl]<byte*> heddle_last_error_log;
    public readonly delegate* unmanaged[Cdecl]<IntPtr, void*, void> heddle_set_notice_callback;
    public readonly delegate* unmanaged[Cdecl]<heddle_text*, byte*> heddle_text_get;
    public readonly delegate* unmanaged[Cdecl]<heddle_text*, void> heddle_text_release;
    public readonly delegate* unmanaged[Cdecl]<ElementType, byte*> heddle_type_name;
    public readonly delegate* unmanaged[Cdecl]<ElementType, ulong> heddle_type_size;
    public readonly delegate* unmanaged[Cdecl]<heddle_array*, heddle_array*, Status> heddle_array_convert;
    public readonly delegate* unmanaged[Cdecl]<uint*, Status> heddle_gpu_count;
    public readonly delegate* unmanaged[Cdecl]<byte*, heddle_device**, Status> heddle_device_open;
    public readonly delegate* unmanaged[Cdecl]<byte*, heddle_device**, Status> heddle_device_open_for_checking;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, heddle_device_info*, Status> heddle_device_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, Status> heddle_device_trim;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, void> heddle_device_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_text**, Status> heddle_diagnose;
    public readonly delegate* unmanaged[Cdecl]<uint, heddle_text**, Status> heddle_nvrtc_wheels;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, heddle_queue**, Status> heddle_device_get_queue;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, heddle_queue_options*, heddle_queue**, Status>
        heddle_queue_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_device**, Status> heddle_queue_get_device;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, uint*, Status> heddle_queue_get_units;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, Status> heddle_queue_wait;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_event**, Status> heddle_queue_record;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_event*, Status> heddle_queue_after;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, void> heddle_queue_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_event*, Status> heddle_event_wait;
    public readonly delegate* unmanaged[Cdecl]<heddle_event*, int*, Status> heddle_event_is_done;
    public readonly delegate* unmanaged[Cdecl]<heddle_event*, heddle_event*, double*, Status> heddle_event_elapsed_ms;
    public readonly delegate* unmanaged[Cdecl]<heddle_event*, void> heddle_event_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, ElementType, ulong, ulong, heddle_buffer**, Status>
        heddle_buffer_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, ElementType, ulong, ulong, ulong, heddle_buffer**, Status>
        heddle_buffer_wrap;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, ulong, ulong, heddle_buffer**, Status>
        heddle_buffer_view;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, heddle_buffer_info*, Status> heddle_buffer_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, heddle_queue**, Status> heddle_buffer_get_queue;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, heddle_array*, Status> heddle_buffer_upload;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, heddle_array*, Status> heddle_buffer_download;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, heddle_value*, Status> heddle_buffer_fill;
    public readonly delegate* unmanaged[Cdecl]<heddle_buffer*, void> heddle_buffer_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, byte*, heddle_compile_options*, heddle_module**, Status>
        heddle_compile;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, byte*, heddle_compile_options*, heddle_module**, Status>
        heddle_compile_file;
    public readonly delegate* unmanaged[Cdecl]<heddle_module*, heddle_module_info*, Status> heddle_module_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_module*, byte*, heddle_kernel**, Status> heddle_module_get_kernel;
    public readonly delegate* unmanaged[Cdecl]<heddle_module*, ulong, heddle_kernel**, Status>
        heddle_module_get_kernel_at;
    public readonly delegate* unmanaged[Cdecl]<heddle_module*, byte*, heddle_buffer**, Status>
        heddle_module_get_variable;
    public readonly delegate* unmanaged[Cdecl]<heddle_module*, void> heddle_module_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_kernel*, heddle_kernel_info*, Status> heddle_kernel_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_kernel*, ulong, heddle_parameter_info*, Status>
        heddle_kernel_get_parameter;
    public readonly delegate* unmanaged[Cdecl]<heddle_kernel*, void> heddle_kernel_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_kernel*, heddle_launch_options*, heddle_value*, ulong, Status>
        heddle_launch;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_array*, heddle_array*, double*, heddle_placement*,
        Status> heddle_dot;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, Reduction, heddle_cells*, double*, heddle_placement*,
        Status> heddle_reduce;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_cells*, heddle_kmeans_options*, heddle_clusters**,
        heddle_placement*, Status> heddle_kmeans;
    public readonly delegate* unmanaged[Cdecl]<heddle_clusters*, heddle_clusters_info*, Status>
        heddle_clusters_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_clusters*, void> heddle_clusters_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_stack*, heddle_kmeans_options*, heddle_clusters**,
        heddle_placement*, Status> heddle_kmeans_stack;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_clusters*, heddle_stack*, heddle_array*,
        heddle_placement*, Status> heddle_clusters_predict;
    public readonly delegate* unmanaged[Cdecl]<heddle_clusters*, heddle_text**, Status> heddle_clusters_to_json;
    public readonly delegate* unmanaged[Cdecl]<byte*, heddle_clusters**, Status> heddle_clusters_from_json;
    public readonly delegate* unmanaged[Cdecl]<heddle_clusters*, byte*, Status> heddle_clusters_save;
    public readonly delegate* unmanaged[Cdecl]<byte*, heddle_clusters**, Status> heddle_clusters_load;
    public readonly delegate* unmanaged[Cdecl]<heddle_clusters*, byte**, ulong, Status> heddle_clusters_check_bands;
    public readonly delegate* unmanaged[Cdecl]<heddle_clusters**, ulong, ulong*, Status> heddle_clusters_suggest;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_stack*, ulong, IntPtr, void*,
        heddle_kmeans_options*, heddle_clusters**, heddle_placement*, Status> heddle_kmeans_chunks;
    public readonly delegate* unmanaged[Cdecl]<heddle_feed*, heddle_stack*, ulong, Status> heddle_feed_add;
    public readonly delegate* unmanaged[Cdecl]<heddle_feed*, heddle_bytes**, Status> heddle_feed_get_pass;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, void*, ulong, heddle_stack*, ulong, heddle_bytes**,
        heddle_placement*, Status> heddle_pass_run;
    public readonly delegate* unmanaged[Cdecl]<void*, ulong, void*, ulong, heddle_bytes**, Status> heddle_summary_merge;
    public readonly delegate* unmanaged[Cdecl]<heddle_feed*, void*, ulong, Status> heddle_feed_add_summary;
    public readonly delegate* unmanaged[Cdecl]<heddle_bytes*, void*> heddle_bytes_get;
    public readonly delegate* unmanaged[Cdecl]<heddle_bytes*, ulong> heddle_bytes_size;
    public readonly delegate* unmanaged[Cdecl]<heddle_bytes*, void> heddle_bytes_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_array*, heddle_simplify_options*, ulong*, Status>
        heddle_zones_simplify;
    public readonly delegate* unmanaged[Cdecl]<uint, uint, heddle_statistics**, Status> heddle_statistics_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_statistics*, heddle_stack*, heddle_array*, heddle_array*, Status>
        heddle_statistics_add;
    public readonly delegate* unmanaged[Cdecl]<heddle_statistics*, heddle_statistics_info*, Status>
        heddle_statistics_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_statistics*, void> heddle_statistics_release;
    public readonly delegate* unmanaged[Cdecl]<ulong, uint> heddle_size_class;
    public readonly delegate* unmanaged[Cdecl]<heddle_selector_options*, heddle_selector**, Status>
        heddle_selector_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_selector*, Status> heddle_use_selector;
    public readonly delegate* unmanaged[Cdecl]<heddle_selector*, void> heddle_selector_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_choice*, heddle_choice_info*, Status> heddle_choice_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_choice*, ulong, heddle_trial_info*, Status>
        heddle_choice_get_trial;
    public readonly delegate* unmanaged[Cdecl]<heddle_choice*, void> heddle_choice_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_choice_point*, heddle_candidate**, ulong, heddle_choose_options*,
        heddle_choice**, Status> heddle_choose;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, byte*, heddle_tunable_options*, heddle_tunable**, Status>
        heddle_tunable_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, byte*, heddle_tunable_options*, heddle_tunable**, Status>
        heddle_tunable_create_from_file;
    public readonly delegate* unmanaged[Cdecl]<heddle_tunable*, heddle_kernel**, Status> heddle_tunable_get_sample;
    public readonly delegate* unmanaged[Cdecl]<heddle_tunable*, heddle_module**, Status>
        heddle_tunable_get_sample_module;
    public readonly delegate* unmanaged[Cdecl]<heddle_tunable*, byte*, heddle_array*, Status>
        heddle_tunable_set_variable;
    public readonly delegate* unmanaged[Cdecl]<heddle_tunable*, heddle_launch_options*, heddle_value*, ulong,
        heddle_choice**, Status> heddle_tunable_launch;
    public readonly delegate* unmanaged[Cdecl]<heddle_tunable*, void> heddle_tunable_release;
    public readonly delegate* unmanaged[Cdecl]<byte*, heddle_text**, Status> heddle_plan_read;
    public readonly delegate* unmanaged[Cdecl]<byte*, byte*, heddle_text**, Status> heddle_plan_diff;
    public readonly delegate* unmanaged[Cdecl]<byte**, ulong, byte*, MergeRule, Status> heddle_plan_merge;
    public readonly delegate* unmanaged[Cdecl]<byte*, uint> heddle_cores_per_unit;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, int, heddle_groups_info*, Status>
        heddle_device_get_groups;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, heddle_split_options*, heddle_partition**, Status>
        heddle_device_split;
    public readonly delegate* unmanaged[Cdecl]<heddle_partition*, heddle_partition_info*, Status>
        heddle_partition_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_partition*, heddle_queue**, Status> heddle_partition_create_queue;
    public readonly delegate* unmanaged[Cdecl]<heddle_partition*, void> heddle_partition_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_queue*, heddle_cuda_handles*, Status>
        heddle_queue_get_cuda_handles;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, void*, heddle_queue**, Status> heddle_queue_wrap;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, heddle_scenarios_options*, heddle_scenarios**, Status>
        heddle_scenarios_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, heddle_workload*, heddle_queue**, Status>
        heddle_scenarios_add_workload;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, heddle_scenario*, Status> heddle_scenarios_add;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, Status> heddle_scenarios_prepare;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, byte*, Status> heddle_scenarios_switch;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, byte*, IntPtr, void*, int*, Status>
        heddle_scenarios_run_frame;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, Status> heddle_scenarios_start;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, Status> heddle_scenarios_stop;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, byte*, heddle_workload_info*, Status>
        heddle_scenarios_get_workload;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, byte*, byte*, heddle_assignment_info*, Status>
        heddle_scenarios_get_assignment;
    public readonly delegate* unmanaged[Cdecl]<heddle_scenarios*, void> heddle_scenarios_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_trace**, Status> heddle_trace_start;
    public readonly delegate* unmanaged[Cdecl]<heddle_trace*, Status> heddle_trace_stop;
    public readonly delegate* unmanaged[Cdecl]<heddle_trace*, heddle_trace_info*, Status> heddle_trace_get_info;
    public readonly delegate* unmanaged[Cdecl]<heddle_trace*, ulong, heddle_trace_record*, Status>
        heddle_trace_get_record;
    public readonly delegate* unmanaged[Cdecl]<heddle_trace*, byte*, Status> heddle_trace_write;
    public readonly delegate* unmanaged[Cdecl]<heddle_trace*, void> heddle_trace_release;
    public readonly delegate* unmanaged[Cdecl]<heddle_device*, heddle_monitor**, Status> heddle_monitor_create;
    public readonly delegate* unmanaged[Cdecl]<heddle_monitor*, heddle_load*, Status> heddle_monitor_sample;
    public readonly delegate* unmanaged[Cdecl]<heddle_monitor*, void> heddle_monitor_release;
}
