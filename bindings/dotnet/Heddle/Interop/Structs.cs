// The types of heddle.h, under their C names. A callback is an IntPtr.
using System.Runtime.InteropServices;

#pragma warning disable CS0649 // The native library writes these fields.

namespace Heddle.Interop;

internal struct heddle_device;
internal struct heddle_queue;
internal struct heddle_event;
internal struct heddle_buffer;
internal struct heddle_module;
internal struct heddle_kernel;
internal struct heddle_clusters;
internal struct heddle_feed;
internal struct heddle_statistics;
internal struct heddle_selector;
internal struct heddle_choice;
internal struct heddle_tunable;
internal struct heddle_partition;
internal struct heddle_scenarios;
internal struct heddle_trace;
internal struct heddle_monitor;
internal struct heddle_text;
internal struct heddle_bytes;

internal unsafe struct heddle_array
{
    public heddle_buffer* buffer;
    public void* host;
    public ulong count;
    public ulong struct_size;
    public ElementType type;
    public ArrayFlags flags;
}

internal unsafe struct heddle_device_info
{
    public ulong size;
    public byte* id;
    public byte* name;
    public byte* architecture;
    public byte* reason;
    public ulong memory_bytes;
    public ulong max_shared_bytes;
    public DeviceKind kind;
    public uint units;
    public uint max_block_threads;
    public fixed uint max_block[3];
    public fixed uint max_grid[3];
}

internal struct heddle_queue_options
{
    public ulong size;
    public uint units;
}

internal struct heddle_buffer_info
{
    public ulong size;
    public ulong count;
    public ulong element_size;
    public ulong address;
    public ElementType type;
}

[StructLayout(LayoutKind.Explicit)]
internal unsafe struct heddle_value
{
    [FieldOffset(0)] public ValueKind kind;
    [FieldOffset(8)] public long integer;
    [FieldOffset(8)] public ulong unsigned_integer;
    [FieldOffset(8)] public double real;
    [FieldOffset(8)] public heddle_array array;
    [FieldOffset(8)] public byte* description;
}

internal unsafe struct heddle_compile_options
{
    public ulong size;
    public byte* name;
    public byte** defines;
    public ulong define_count;
    public byte** include_folders;
    public ulong include_folder_count;
    public byte** instances;
    public ulong instance_count;
    public byte** flags;
    public ulong flag_count;
    public byte* architecture;
    public int check;
}

internal unsafe struct heddle_module_info
{
    public ulong size;
    public byte* architecture;
    public byte* log;
    public ulong kernel_count;
    public int from_cache;
    public int is_checked;
    public byte* fingerprint;
}

internal unsafe struct heddle_kernel_info
{
    public ulong size;
    public byte* name;
    public byte* signature;
    public ulong parameter_count;
    public byte* path;
    public byte* path_reason;
}

internal unsafe struct heddle_parameter_info
{
    public ulong size;
    public byte* name;
    public byte* spelling;
    public ulong element_size;
    public ElementType type;
    public uint lanes;
    public int is_pointer;
    public int is_const;
}

internal unsafe struct heddle_launch_options
{
    public ulong size;
    public heddle_queue* queue;
    public fixed ulong grid[3];
    public fixed ulong block[3];
    public ulong shared_bytes;
    public LaunchFlags flags;
}

internal unsafe struct heddle_placement
{
    public ulong size;
    public byte* device;
    public byte* reason;
    public byte* candidate;
    public uint units;
}

internal struct heddle_cells
{
    public ulong size;
    public heddle_array values;
    public heddle_array mask;
    public double nodata;
    public int has_nodata;
}

internal unsafe struct heddle_kmeans_options
{
    public ulong size;
    public uint k;
    public KMeansMethod method;
    public heddle_array labels;
    public double scale;
    public double offset;
    public double* initial_centres;
    public ulong initial_centre_count;
    public double precision;
    public uint max_iterations;
    public IntPtr progress;
    public void* progress_user;
    public ulong seed;
    public KMeansStart start;
    public uint restarts;
    public int standardize;
    public double trim;
    public ulong memory_bytes;
    public byte** band_names;
    public ulong band_name_count;
}

internal unsafe struct heddle_clusters_info
{
    public ulong size;
    public uint count;
    public uint bands;
    public double* centres;
    public double* minima;
    public double* maxima;
    public ulong* counts;
    public ulong valid;
    public double inertia;
    public KMeansMethod method;
    public uint iterations;
    public int converged;
    public int outlier_cluster;
    public ulong trimmed;
    public double explained;
    public double calinski_harabasz;
    public double* factors;
    public byte** band_names;
}

internal struct heddle_layer
{
    public ulong size;
    public heddle_array values;
    public heddle_array mask;
    public double nodata;
    public int has_nodata;
    public uint bands;
    public double scale;
    public double offset;
    public BandLayout layout;
}

internal unsafe struct heddle_stack
{
    public ulong size;
    public heddle_layer** layers;
    public ulong layer_count;
    public heddle_array weights;
}

internal unsafe struct heddle_simplify_options
{
    public ulong size;
    public ulong width;
    public uint smoothing;
    public ulong least_patch;
    public IntPtr progress;
    public void* progress_user;
}

internal unsafe struct heddle_statistics_info
{
    public ulong size;
    public uint count;
    public uint bands;
    public ulong* counts;
    public double* areas;
    public double* means;
    public double* deviations;
    public double* minima;
    public double* maxima;
}

internal unsafe struct heddle_choice_point
{
    public ulong size;
    public byte* name;
    public byte* kind;
    public byte* inputs;
    public byte* outputs;
    public byte* source;
    public uint size_class;
    public uint units;
}

internal unsafe struct heddle_candidate
{
    public ulong size;
    public byte* implementation;
    public byte* tactic;
    public byte* inputs;
    public byte* outputs;
    public ulong workspace_bytes;
}

internal unsafe struct heddle_selector_options
{
    public ulong size;
    public Policy policy;
    public int has_workspace_limit;
    public ulong workspace_limit;
    public byte* plan;
    public PlanMode plan_mode;
    public int exhaustive;
    public double budget_seconds;
    public IntPtr select;
    public IntPtr report;
    public IntPtr progress;
    public void* user;
    public IntPtr release_user;
}

internal unsafe struct heddle_choice_info
{
    public ulong size;
    public heddle_choice_point* point;
    public heddle_candidate* candidate;
    public ulong index;
    public ulong candidate_count;
    public ulong trial_count;
    public double milliseconds;
    public double tuning_seconds;
    public byte** values;
    public ulong value_count;
    public ChoiceOrigin origin;
}

internal unsafe struct heddle_trial_info
{
    public ulong size;
    public heddle_candidate* candidate;
    public byte* dropped;
    public byte** values;
    public ulong value_count;
    public double milliseconds;
    public uint samples;
}

internal unsafe struct heddle_choose_options
{
    public ulong size;
    public heddle_selector* selector;
    public heddle_queue* queue;
    public IntPtr run;
    public void* user;
    public heddle_array* outputs;
    public ulong output_count;
    public double tolerance;
    public int has_tolerance;
}

internal unsafe struct heddle_tunable_parameter
{
    public byte* name;
    public byte** values;
    public ulong value_count;
}

internal unsafe struct heddle_tunable_options
{
    public ulong size;
    public byte* kernel;
    public byte* name;
    public heddle_tunable_parameter* parameters;
    public ulong parameter_count;
    public byte** constraints;
    public ulong constraint_count;
    public byte* block;
    public byte* tile;
    public byte* shared_bytes;
    public heddle_compile_options* compile;
    public heddle_selector* selector;
    public double tolerance;
    public int has_tolerance;
    public int has_size_class;
    public uint size_class;
}

internal struct heddle_groups_info
{
    public ulong size;
    public uint count;
    public uint units_each;
    public uint rest;
}

internal unsafe struct heddle_split_options
{
    public ulong size;
    public uint* units;
    public double* shares;
    public ulong count;
    public int finest;
}

internal unsafe struct heddle_partition_info
{
    public ulong size;
    public uint units;
    public uint cores;
    public uint* cpus;
}

internal unsafe struct heddle_cuda_handles
{
    public ulong size;
    public void* stream;
    public void* context;
    public void* green_context;
}

internal unsafe struct heddle_scenarios_options
{
    public ulong size;
    public heddle_selector* selector;
    public int finest;
    public uint trial_frames;
    public IntPtr progress;
    public void* progress_user;
}

internal unsafe struct heddle_workload
{
    public ulong size;
    public byte* name;
    public double period_ms;
    public double deadline_ms;
    public double offset_ms;
    public byte* source;
    public IntPtr run;
    public void* user;
    public IntPtr release_user;
}

internal unsafe struct heddle_scenario
{
    public ulong size;
    public byte* name;
    public byte** workloads;
    public ulong workload_count;
    public uint* units;
    public ulong partition_count;
    public uint* partitions;
}

internal struct heddle_latency
{
    public ulong frames;
    public ulong missed;
    public double median_ms;
    public double p99_ms;
    public double worst_ms;
}

internal struct heddle_curve_point
{
    public uint units;
    public heddle_latency alone;
}

internal unsafe struct heddle_workload_info
{
    public ulong size;
    public heddle_latency latency;
    public heddle_curve_point* curve;
    public ulong curve_count;
}

internal struct heddle_assignment_info
{
    public ulong size;
    public uint partition;
    public uint units;
    public uint cores;
    public ChoiceOrigin origin;
    public heddle_latency confirmed;
}

internal unsafe struct heddle_trace_record
{
    public ulong size;
    public byte* name;
    public byte* device;
    public byte* track;
    public byte* candidate;
    public double start_us;
    public double duration_us;
    public ulong bytes;
    public ulong shared_bytes;
    public double occupancy;
    public TraceKind kind;
    public fixed uint grid[3];
    public fixed uint block[3];
    public uint units;
    public uint registers;
    public int is_estimated;
}

internal struct heddle_trace_info
{
    public ulong size;
    public ulong record_count;
    public ulong dropped;
}

internal unsafe struct heddle_load
{
    public ulong size;
    public byte* source;
    public byte* problem;
    public double busy;
    public double sm_activity;
    public double memory_used_bytes;
    public double memory_bytes;
    public double clock_mhz;
    public double memory_clock_mhz;
    public double watts;
}
