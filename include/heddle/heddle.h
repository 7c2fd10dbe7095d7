/* Heddle's C interface: the one way into the library, for every language.
 *
 * - A call that can fail returns a status; heddle_last_error() then says why. Results are written only on success.
 * - Any call works from any thread. Handles may be released in any order, also while work is in flight, and
 *   releasing NULL does nothing.
 * - Strings are UTF-8. A string or table that a handle gives out lives as long as that handle.
 * - A struct that begins with `size` may grow at its end. Zero it and set `size` to its sizeof: zero is the default
 *   of every field, and a NULL pointer to options stands for all defaults.
 */
#ifndef HEDDLE_HEDDLE_H
#define HEDDLE_HEDDLE_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HEDDLE_API __attribute__((visibility("default")))

/* Changes only when a program built against an earlier header would break. */
#define HEDDLE_ABI_VERSION 1

typedef struct heddle_device heddle_device;
typedef struct heddle_queue heddle_queue;
typedef struct heddle_event heddle_event;
typedef struct heddle_buffer heddle_buffer;
typedef struct heddle_module heddle_module;
typedef struct heddle_kernel heddle_kernel;
typedef struct heddle_clusters heddle_clusters;
typedef struct heddle_feed heddle_feed;
typedef struct heddle_statistics heddle_statistics;
typedef struct heddle_selector heddle_selector;
typedef struct heddle_choice heddle_choice;
typedef struct heddle_tunable heddle_tunable;
typedef struct heddle_partition heddle_partition;
typedef struct heddle_scenarios heddle_scenarios;
typedef struct heddle_trace heddle_trace;
typedef struct heddle_monitor heddle_monitor;
typedef struct heddle_text heddle_text;
typedef struct heddle_bytes heddle_bytes;

/* ---- Errors and notices ---- */

typedef int32_t heddle_status;
enum {
    HEDDLE_OK = 0,
    HEDDLE_ERROR_ARGUMENT = 1,      /* The call itself is wrong, and nothing was done. */
    HEDDLE_ERROR_NO_DEVICE = 2,     /* The device is absent, or cannot be used in this process. */
    HEDDLE_ERROR_NO_COMPILER = 3,   /* The compiler for the device is absent or does not suit it. */
    HEDDLE_ERROR_COMPILE = 4,       /* The source is wrong: see heddle_last_error_log(). */
    HEDDLE_ERROR_NOT_FOUND = 5,     /* No such file, kernel or variable. */
    HEDDLE_ERROR_OUT_OF_MEMORY = 6, /* On the host or on the device. */
    HEDDLE_ERROR_DEVICE = 7,        /* The driver refused a call; the device is still usable. */
    HEDDLE_ERROR_FAULT = 8,         /* A kernel faulted. A GPU then needs a new process; the CPU does not. */
    HEDDLE_ERROR_NO_DATA = 9,       /* No cell is valid. */
    HEDDLE_ERROR_CANCELLED = 10,    /* A callback asked to stop. */
    HEDDLE_ERROR_UNSUPPORTED = 11,  /* This device cannot do that. */
    HEDDLE_ERROR_INTERNAL = 12,     /* A fault in Heddle. */
    HEDDLE_ERROR_PLAN = 13,         /* A plan cannot be read, written or followed. */
    HEDDLE_ERROR_DEADLINE = 14,     /* No partition lets a workload hold its deadline. */
    HEDDLE_ERROR_FILE = 15          /* The system would not read or write a model or a trace. */
};

/* The release, such as "1.2.3". */
HEDDLE_API const char* heddle_version(void);

/* The message and the compiler's log ("" if none) of this thread's latest failure, valid until its next one. */
HEDDLE_API const char* heddle_last_error(void);
HEDDLE_API const char* heddle_last_error_log(void);

/* Notices tell of what did not stop a call, such as an unwritable cache. NULL turns them off, as at the start. */
typedef void (*heddle_notice_callback)(void* user, const char* message);
HEDDLE_API void heddle_set_notice_callback(heddle_notice_callback callback, void* user);

/* Called on the thread that made the call, with the share of `stage` that is done. Non-zero cancels the call. */
typedef int32_t (*heddle_progress_callback)(void* user, const char* stage, double done);

HEDDLE_API const char* heddle_text_get(const heddle_text* text);
HEDDLE_API void heddle_text_release(heddle_text* text);

/* ---- Arrays ---- */

typedef int32_t heddle_type;
enum {
    HEDDLE_TYPE_NONE = 0,
    HEDDLE_TYPE_INT8 = 1,
    HEDDLE_TYPE_UINT8 = 2,
    HEDDLE_TYPE_INT16 = 3,
    HEDDLE_TYPE_UINT16 = 4,
    HEDDLE_TYPE_INT32 = 5,
    HEDDLE_TYPE_UINT32 = 6,
    HEDDLE_TYPE_INT64 = 7,
    HEDDLE_TYPE_UINT64 = 8,
    HEDDLE_TYPE_FLOAT16 = 9,
    HEDDLE_TYPE_BFLOAT16 = 10,
    HEDDLE_TYPE_FLOAT32 = 11,
    HEDDLE_TYPE_FLOAT64 = 12,
    HEDDLE_TYPE_BOOL = 13,
    HEDDLE_TYPE_STRUCT = 14 /* Known by its size alone. */
};

/* "float32" and so on; "unknown" for a value that is no type. */
HEDDLE_API const char* heddle_type_name(heddle_type type);
/* In bytes; 0 for a struct and for a value that is no type. */
HEDDLE_API uint64_t heddle_type_size(heddle_type type);

enum {
    HEDDLE_ARRAY_READ_ONLY = 1, /* Refused wherever it would be written. */
    HEDDLE_ARRAY_STRIDED = 2    /* Its elements are not adjacent and in order: refused everywhere. */
};

/* Host memory, or a buffer. With `buffer` set, only `flags` is read beside it. All zeros stands for no array. */
typedef struct heddle_array {
    heddle_buffer* buffer;
    void* host;
    uint64_t count;
    uint64_t struct_size; /* The size of one element of HEDDLE_TYPE_STRUCT. */
    heddle_type type;
    uint32_t flags;
} heddle_array;

/* Copies the numbers of one host array into another of the same count and any type, each converted as a kernel's
 * argument is. A refusal names the element, and leaves those before it written. The two must not overlap. */
HEDDLE_API heddle_status heddle_array_convert(const heddle_array* source, const heddle_array* destination);

/* ---- Devices ---- */

typedef int32_t heddle_device_kind;
enum { HEDDLE_DEVICE_CPU = 1, HEDDLE_DEVICE_GPU = 2 };

typedef struct heddle_device_info {
    uint64_t size;
    const char* id;           /* "cpu" or "gpu:N", as heddle_device_open takes it. */
    const char* name;         /* The model. */
    const char* architecture; /* "sm_90", or the CPU's SIMD level: "avx512", "avx2", "neon" or "baseline". */
    const char* reason;       /* Why this handle is this device. */
    uint64_t memory_bytes;
    uint64_t max_shared_bytes; /* In one block, static and dynamic together. */
    heddle_device_kind kind;
    uint32_t units; /* SMs, or CPU threads. */
    uint32_t max_block_threads;
    uint32_t max_block[3];
    uint32_t max_grid[3];
} heddle_device_info;

/* 0 where there is no usable driver: heddle_device_open("gpu") then says why. */
HEDDLE_API heddle_status heddle_gpu_count(uint32_t* count);

/* `name` is "cpu", "gpu", "gpu:N" or "auto" (also NULL). "gpu" never falls back. "auto" is what HEDDLE_DEVICE names,
 * else the CPU if HEDDLE_CHECK is on, else a GPU if there is one, else the CPU. */
HEDDLE_API heddle_status heddle_device_open(const char* name, heddle_device** device);
/* For kernels that will be compiled with `check`: it chooses as if HEDDLE_CHECK were on. */
HEDDLE_API heddle_status heddle_device_open_for_checking(const char* name, heddle_device** device);
HEDDLE_API heddle_status heddle_device_get_info(const heddle_device* device, heddle_device_info* info);
/* Gives back the released memory that is kept for reuse, after waiting for any work that still uses it. */
HEDDLE_API heddle_status heddle_device_trim(heddle_device* device);
HEDDLE_API void heddle_device_release(heddle_device* device);

/* JSON on the driver, NVRTC, NVIDIA's headers, the cache and the CPU's compiler: what was found, the places tried,
 * and the remedies. */
HEDDLE_API heddle_status heddle_diagnose(heddle_text** json);

/* JSON: the pip `packages` that suit a driver, and the user's `folder` in which Heddle looks for them.
 * `cuda_version` is 1000 * major + 10 * minor, or 0 for that of the installed driver. */
HEDDLE_API heddle_status heddle_nvrtc_wheels(uint32_t cuda_version, heddle_text** json);

/* ---- Queues and events ---- */

typedef struct heddle_queue_options {
    uint64_t size;
    /* 0 for the whole device. Fewer are any of the CPU's threads, or a GPU's first partition of at least so many.
     * Queues that must share no unit come from heddle_device_split. */
    uint32_t units;
} heddle_queue_options;

/* Work on one queue runs in order. Each device has one default queue; heddle_queue_create makes another. */
HEDDLE_API heddle_status heddle_device_get_queue(heddle_device* device, heddle_queue** queue);
HEDDLE_API heddle_status heddle_queue_create(heddle_device* device, const heddle_queue_options* options,
                                             heddle_queue** queue);
HEDDLE_API heddle_status heddle_queue_get_device(const heddle_queue* queue, heddle_device** device);
HEDDLE_API heddle_status heddle_queue_get_units(const heddle_queue* queue, uint32_t* units);
/* Returns when all that was queued is done, and reports a fault in it. */
HEDDLE_API heddle_status heddle_queue_wait(heddle_queue* queue);
/* Marks the work queued so far. */
HEDDLE_API heddle_status heddle_queue_record(heddle_queue* queue, heddle_event** event);
/* Work queued from now on starts after `event`. */
HEDDLE_API heddle_status heddle_queue_after(heddle_queue* queue, heddle_event* event);
/* Queued work goes on, but results that HEDDLE_LAUNCH_ASYNC still owes to host arrays are dropped: wait first. */
HEDDLE_API void heddle_queue_release(heddle_queue* queue);

HEDDLE_API heddle_status heddle_event_wait(heddle_event* event);
HEDDLE_API heddle_status heddle_event_is_done(heddle_event* event, int32_t* done);
/* Waits for both events, which belong to one device. */
HEDDLE_API heddle_status heddle_event_elapsed_ms(heddle_event* start, heddle_event* end, double* milliseconds);
HEDDLE_API void heddle_event_release(heddle_event* event);

/* ---- Buffers ---- */

typedef struct heddle_buffer_info {
    uint64_t size;
    uint64_t count;
    uint64_t element_size;
    uint64_t address; /* On the device. */
    heddle_type type;
} heddle_buffer_info;

/* A buffer's copies and fills run on the queue that made it. Its contents start undefined. */
HEDDLE_API heddle_status heddle_buffer_create(heddle_queue* queue, heddle_type type, uint64_t struct_size,
                                              uint64_t count, heddle_buffer** buffer);
/* Elements [first, first + count) of `buffer`, sharing its memory and keeping it alive. */
HEDDLE_API heddle_status heddle_buffer_view(heddle_buffer* buffer, uint64_t first, uint64_t count,
                                            heddle_buffer** view);
HEDDLE_API heddle_status heddle_buffer_get_info(const heddle_buffer* buffer, heddle_buffer_info* info);
HEDDLE_API heddle_status heddle_buffer_get_queue(const heddle_buffer* buffer, heddle_queue** queue);
/* The host array has the buffer's type and count, and is the caller's again when the call returns. */
HEDDLE_API heddle_status heddle_buffer_upload(heddle_buffer* buffer, const heddle_array* source);
HEDDLE_API heddle_status heddle_buffer_download(heddle_buffer* buffer, const heddle_array* destination);

/* ---- Values for kernels ---- */

typedef int32_t heddle_value_kind;
enum {
    HEDDLE_VALUE_INTEGER = 1,
    HEDDLE_VALUE_UNSIGNED = 2,
    HEDDLE_VALUE_REAL = 3,
    HEDDLE_VALUE_ARRAY = 4,  /* For a pointer. */
    HEDDLE_VALUE_STRUCT = 5, /* By value: all the bytes of a host `array`. */
    HEDDLE_VALUE_NULL = 6,   /* A null pointer. */
    HEDDLE_VALUE_OTHER = 7   /* What no kernel takes; the refusal quotes `description`, such as "a string". */
};

typedef struct heddle_value {
    heddle_value_kind kind;
    union {
        int64_t integer;
        uint64_t unsigned_integer;
        double real;
        heddle_array array;
        const char* description;
    } as;
} heddle_value;

/* Sets every element to `value`, which is converted as a kernel's argument is. */
HEDDLE_API heddle_status heddle_buffer_fill(heddle_buffer* buffer, const heddle_value* value);
HEDDLE_API void heddle_buffer_release(heddle_buffer* buffer);

/* ---- Modules and kernels ---- */

typedef struct heddle_compile_options {
    uint64_t size;
    const char* name;           /* What messages call a source that is given as a string. */
    const char* const* defines; /* "NAME" or "NAME=VALUE". */
    uint64_t define_count;
    const char* const* include_folders;
    uint64_t include_folder_count;
    const char* const* instances; /* Template kernels to compile at once, such as "scale<float>". */
    uint64_t instance_count;
    const char* const* flags; /* For the compiler, such as "--use_fast_math". */
    uint64_t flag_count;
    /* "cpu", "sm_90" and so on, with a NULL device: the module can be inspected but not run, and needs no GPU. */
    const char* architecture;
    /* Checked mode: a launch stops with HEDDLE_ERROR_FAULT at a bad access, a race in shared memory, a divergent
     * barrier or an integer division by zero. HEDDLE_CHECK turns it on for every compile. A GPU refuses it. */
    int32_t check;
} heddle_compile_options;

typedef struct heddle_module_info {
    uint64_t size;
    const char* architecture;
    const char* log; /* The compiler's warnings. */
    uint64_t kernel_count;
    int32_t from_cache;
    int32_t is_checked;
    /* It changes with the source, its headers, macros and flags, but not with the files' places or line ends. */
    const char* fingerprint;
} heddle_module_info;

HEDDLE_API heddle_status heddle_compile(heddle_device* device, const char* source,
                                        const heddle_compile_options* options, heddle_module** module);
HEDDLE_API heddle_status heddle_compile_file(heddle_device* device, const char* path,
                                             const heddle_compile_options* options, heddle_module** module);
HEDDLE_API heddle_status heddle_module_get_info(const heddle_module* module, heddle_module_info* info);
/* By the name in the source: "saxpy", "image::blur", or "scale<float>", which is compiled if need be. */
HEDDLE_API heddle_status heddle_module_get_kernel(heddle_module* module, const char* name, heddle_kernel** kernel);
HEDDLE_API heddle_status heddle_module_get_kernel_at(heddle_module* module, uint64_t index, heddle_kernel** kernel);
/* A __device__ or __constant__ variable, as a buffer of its own element type on the device's default queue. */
HEDDLE_API heddle_status heddle_module_get_variable(heddle_module* module, const char* name, heddle_buffer** buffer);
HEDDLE_API void heddle_module_release(heddle_module* module);

typedef struct heddle_kernel_info {
    uint64_t size;
    const char* name;
    const char* signature; /* "saxpy(float a, const float* x, float* y, int n)" */
    uint64_t parameter_count;
    const char* path;        /* How the CPU runs it: "vector" or "scalar". "" for a GPU. */
    const char* path_reason; /* Why it takes that path. */
} heddle_kernel_info;

typedef struct heddle_parameter_info {
    uint64_t size;
    const char* name;      /* "" where it is not known. */
    const char* spelling;  /* The type in C++, such as "const float4*". */
    uint64_t element_size; /* Of the value, or of what a pointer points to; 0 for void. */
    heddle_type type;      /* Likewise. For a vector such as float4, the type of its lanes. */
    uint32_t lanes;
    int32_t is_pointer;
    int32_t is_const; /* A pointer to const. */
} heddle_parameter_info;

HEDDLE_API heddle_status heddle_kernel_get_info(const heddle_kernel* kernel, heddle_kernel_info* info);
HEDDLE_API heddle_status heddle_kernel_get_parameter(const heddle_kernel* kernel, uint64_t index,
                                                     heddle_parameter_info* info);
HEDDLE_API void heddle_kernel_release(heddle_kernel* kernel);

enum {
    /* `grid` counts threads, and is rounded up to whole blocks. A block of all zeros is then 256 threads: 256 x 1,
     * or 16 x 16 for a grid with a second dimension. A size of 0 is refused, as in any grid. */
    HEDDLE_LAUNCH_COVER = 1,
    /* Return once queued, even with host arrays. They must stay alive and untouched until heddle_queue_wait. */
    HEDDLE_LAUNCH_ASYNC = 2,
    /* Check the launch and run nothing. The CPU makes a kernel's machine code for a shape of block at its first launch;
     * this makes it now, so that a launch can be timed without it. */
    HEDDLE_LAUNCH_PREPARE = 4
};

typedef struct heddle_launch_options {
    uint64_t size;
    heddle_queue* queue; /* NULL for the queue of the first buffer among the arguments, else the default one. */
    uint64_t grid[3];    /* Unused dimensions are 1. */
    uint64_t block[3];
    uint64_t shared_bytes; /* Dynamic shared memory. */
    uint32_t flags;
} heddle_launch_options;

/* Checks the arguments against the kernel's signature, and the shape against the device. A host array is copied in,
 * and back unless its parameter points to const; the call then returns when the results are back. With buffers alone
 * it returns once queued, and a fault shows at the next wait. It keeps the order of each buffer's own queue, except
 * that with `queue` set, a buffer for a pointer to const is left to the caller's events. An unchecked kernel on the
 * CPU uses aligned host arrays in place, so a launch that faults may have written part of them. */
HEDDLE_API heddle_status heddle_launch(heddle_kernel* kernel, const heddle_launch_options* options,
                                       const heddle_value* arguments, uint64_t argument_count);

/* ---- Built-ins ----
 * Each takes a NULL queue for `auto`: the queue of its buffers, else what HEDDLE_DEVICE names, else the device that
 * should finish first. Each returns when its result is ready, and gives the same bytes on every device. */

/* Where a built-in ran. The strings are never freed. */
typedef struct heddle_placement {
    uint64_t size;
    const char* device; /* "cpu" or "gpu:N" */
    const char* reason;
    const char* candidate; /* The implementation that ran. */
    uint32_t units;
} heddle_placement;

/* 8-, 16- or 32-bit integers, float32 or float64. A cell is valid if it is finite, differs from `nodata` in the
 * cells' own type, and its mask is not 0. */
typedef struct heddle_cells {
    uint64_t size;
    heddle_array values;
    heddle_array mask; /* Optional: uint8 or bool, one for each cell. */
    double nodata;
    int32_t has_nodata;
} heddle_cells;

/* Of two float32 or two float64 arrays, accumulated in float64. `placement` may be NULL. */
HEDDLE_API heddle_status heddle_dot(heddle_queue* queue, const heddle_array* x, const heddle_array* y, double* result,
                                    heddle_placement* placement);

typedef int32_t heddle_reduction;
enum { HEDDLE_REDUCE_SUM = 1, HEDDLE_REDUCE_MIN = 2, HEDDLE_REDUCE_MAX = 3, HEDDLE_REDUCE_COUNT = 4 };

/* With a no-data value (NaN will do) or a mask, only valid cells count. With neither, all do, and a NaN among them is
 * the result. The min or max of no cells is HEDDLE_ERROR_NO_DATA. */
HEDDLE_API heddle_status heddle_reduce(heddle_queue* queue, heddle_reduction reduction, const heddle_cells* cells,
                                       double* result, heddle_placement* placement);

typedef int32_t heddle_kmeans_method;
enum { HEDDLE_KMEANS_DEFAULT = 0, HEDDLE_KMEANS_OPTIMAL = 1, HEDDLE_KMEANS_LLOYD = 2 };

typedef int32_t heddle_kmeans_start;
enum {
    HEDDLE_START_DEFAULT = 0, /* The initial centres if given. Else even for one plain band, and otherwise k-means++. */
    HEDDLE_START_EVEN = 1,    /* Evenly spaced from each band's least value to its greatest. */
    HEDDLE_START_PLUS_PLUS = 2 /* Greedy k-means++, drawn from `seed`. */
};

#define HEDDLE_KMEANS_DEFAULT_ITERATIONS 300
#define HEDDLE_KMEANS_MAX_BANDS 4096
#define HEDDLE_KMEANS_MAX_CLUSTERS 65536

typedef struct heddle_kmeans_options {
    uint64_t size;
    uint32_t k; /* 1 to HEDDLE_KMEANS_MAX_CLUSTERS; for the optimum, to 255. */
    /* The default is the optimum for one band with no weights, k up to 255 and no option of Lloyd's. Else Lloyd's. */
    heddle_kmeans_method method;
    /* Optional, one for each cell: int32 (-1 for no-data), or uint8 (255 for no-data) if k is 255 at most. */
    heddle_array labels;
    /* For heddle_kmeans alone, since a layer has its own. A cell stands for stored * scale + offset. Centres, ranges
     * and inertia are in those units. A scale of 0 is 1. */
    double scale;
    double offset;
    const double* initial_centres; /* Lloyd's: k rows of one value for each band, in the data's units. */
    uint64_t initial_centre_count; /* Of values. */
    double precision;              /* Lloyd's: stop once the centres move by at most this share of their magnitudes. */
    uint32_t max_iterations;       /* Lloyd's: 0 is HEDDLE_KMEANS_DEFAULT_ITERATIONS. */
    heddle_progress_callback progress;
    void* progress_user;
    uint64_t seed;             /* Lloyd's, for k-means++. */
    heddle_kmeans_start start; /* Lloyd's. */
    uint32_t restarts;         /* Lloyd's: so many fits from k-means++, of which the best is kept. 0 is 1. */
    /* Measure each band in its standard deviations. Inertia is then in those; centres stay in the data's units. */
    int32_t standardize;
    /* Leave a cell out of the fit if, in any band, it lies more than so many median absolute deviations from the
     * median. It still gets a label. 0 leaves none out. */
    double trim;
    /* The most that copies of the cells may take on the device. More cells stream through. 0 is a share of what is
     * free. */
    uint64_t memory_bytes;
    const char* const* band_names; /* Optional, one for each band: a model keeps them. */
    uint64_t band_name_count;
} heddle_kmeans_options;

typedef struct heddle_clusters_info {
    uint64_t size;
    uint32_t count; /* Below k if the cells have fewer distinct values; a notice says so. */
    uint32_t bands;
    /* `count` rows of `bands`, ascending by the first band. With several bands, given centres keep their order. */
    const double* centres;
    const double* minima; /* Each cluster's least and greatest value, laid out likewise. */
    const double* maxima;
    const uint64_t* counts;
    uint64_t valid; /* The cells that were fitted: the sum of the counts. */
    double inertia;
    heddle_kmeans_method method; /* The one that ran. */
    uint32_t iterations;         /* Lloyd's iterations; for the optimum, the histograms that it took. */
    int32_t converged;           /* 0 if Lloyd's stopped at max_iterations. */
    int32_t outlier_cluster;     /* One that is only a few cells far from the rest, which `trim` would mend; else -1. */
    uint64_t trimmed;            /* Cells that have data, but that `trim` left out. */
    double explained;            /* The share of the variance that lies between the clusters. */
    double calinski_harabasz;    /* NaN for one cluster, and infinite for no inertia. */
    const double* factors;       /* What each band's differences are multiplied by: 1 unless it was standardized. */
    const char* const* band_names; /* One for each band; "" where none was given. */
} heddle_clusters_info;

/* On one band. */
HEDDLE_API heddle_status heddle_kmeans(heddle_queue* queue, const heddle_cells* cells,
                                       const heddle_kmeans_options* options, heddle_clusters** clusters,
                                       heddle_placement* placement);
HEDDLE_API heddle_status heddle_clusters_get_info(const heddle_clusters* clusters, heddle_clusters_info* info);
HEDDLE_API void heddle_clusters_release(heddle_clusters* clusters);

/* ---- K-means on several bands, and models ---- */

typedef int32_t heddle_layout;
enum {
    HEDDLE_LAYOUT_INTERLEAVED = 0, /* All the bands of one cell, and then those of the next: a row for each cell. */
    HEDDLE_LAYOUT_PLANAR = 1       /* All the cells of one band, and then those of the next. */
};

/* Bands that share an array. Types, `mask` and `nodata` are as in heddle_cells. */
typedef struct heddle_layer {
    uint64_t size;
    heddle_array values;
    heddle_array mask; /* One for each cell, whatever the bands. */
    double nodata;
    int32_t has_nodata;
    uint32_t bands; /* 0 is 1. */
    double scale;   /* A value stands for stored * scale + offset. 0 is 1. */
    double offset;
    heddle_layout layout;
} heddle_layer;

/* Layers of the same cells, whose bands follow one another. A cell is valid if it is so in every band. */
typedef struct heddle_stack {
    uint64_t size;
    const heddle_layer* const* layers;
    uint64_t layer_count;
    heddle_array weights; /* Optional, one for each cell: numbers of any type that a layer can have, 0 or more. */
} heddle_stack;

HEDDLE_API heddle_status heddle_kmeans_stack(heddle_queue* queue, const heddle_stack* stack,
                                             const heddle_kmeans_options* options, heddle_clusters** clusters,
                                             heddle_placement* placement);

/* Labels each cell with its nearest centre, the first of equals. `labels` is as in heddle_kmeans_options. */
HEDDLE_API heddle_status heddle_clusters_predict(heddle_queue* queue, const heddle_clusters* clusters,
                                                 const heddle_stack* stack, const heddle_array* labels,
                                                 heddle_placement* placement);

/* For cells whose bands have names, before they are predicted. Bands are matched by their order, so this refuses the
 * fit's own names in another order, and gives a notice if only some have moved. Other names are allowed. */
HEDDLE_API heddle_status heddle_clusters_check_bands(const heddle_clusters* clusters, const char* const* names,
                                                     uint64_t count);

/* A model is clusters as versioned JSON, which every later release reads. */
HEDDLE_API heddle_status heddle_clusters_to_json(const heddle_clusters* clusters, heddle_text** json);
HEDDLE_API heddle_status heddle_clusters_from_json(const char* json, heddle_clusters** clusters);
/* Writes that JSON. A file that is there stays whole until the new one is. */
HEDDLE_API heddle_status heddle_clusters_save(const heddle_clusters* clusters, const char* path);
HEDDLE_API heddle_status heddle_clusters_load(const char* path, heddle_clusters** clusters);

/* Of fits to the same cells with ascending k: the peak of the Calinski-Harabasz index, or if that is the last, the fit
 * after which the explained variance gains least. */
HEDDLE_API heddle_status heddle_clusters_suggest(const heddle_clusters* const* fits, uint64_t count, uint64_t* index);

/* ---- K-means on chunks ----
 * A fit is a series of passes over all the cells. A pass over a chunk gives a summary, and summaries merge in any
 * order. However the cells are cut, the clusters are those that heddle_kmeans_stack gives. */

/* Is called for each pass, on the thread that made the call, and adds every cell to `feed` once, in any order. Where
 * the first pass's chunks fit in memory, they are kept and it is not called again. Every call on `feed` must end
 * before it returns. Non-zero cancels the call. */
typedef int32_t (*heddle_feed_callback)(void* user, heddle_feed* feed);

/* `like` has the layers of every chunk, with any number of cells, or none. `options` has no labels: predict them. */
HEDDLE_API heddle_status heddle_kmeans_chunks(heddle_queue* queue, const heddle_stack* like, uint64_t cell_count,
                                              heddle_feed_callback callback, void* user,
                                              const heddle_kmeans_options* options, heddle_clusters** clusters,
                                              heddle_placement* placement);

/* Adds the cells from `first_cell` on. It returns when the arrays may be reused, while the work on them goes on.
 * It may call the fit's progress callback, which must not use the feed. A chunk that is refused ends the fit. */
HEDDLE_API heddle_status heddle_feed_add(heddle_feed* feed, const heddle_stack* chunk, uint64_t first_cell);

/* For chunks that lie in other processes. Passes and summaries are bytes that only the same release reads. */
HEDDLE_API heddle_status heddle_feed_get_pass(const heddle_feed* feed, heddle_bytes** pass);
HEDDLE_API heddle_status heddle_pass_run(heddle_queue* queue, const void* pass, uint64_t pass_size,
                                         const heddle_stack* chunk, uint64_t first_cell, heddle_bytes** summary,
                                         heddle_placement* placement);
HEDDLE_API heddle_status heddle_summary_merge(const void* one, uint64_t one_size, const void* other,
                                              uint64_t other_size, heddle_bytes** merged);
HEDDLE_API heddle_status heddle_feed_add_summary(heddle_feed* feed, const void* summary, uint64_t summary_size);

HEDDLE_API const void* heddle_bytes_get(const heddle_bytes* bytes);
HEDDLE_API uint64_t heddle_bytes_size(const heddle_bytes* bytes);
HEDDLE_API void heddle_bytes_release(heddle_bytes* bytes);

/* ---- Zones ----
 * Labels are a host array, of a type and with a no-data value as in heddle_kmeans_options. These run on the CPU. */

typedef struct heddle_simplify_options {
    uint64_t size;
    uint64_t width; /* Of the map, whose labels lie row after row. */
    /* Each cell takes the commonest label within so many cells of it. 0 does not smooth. */
    uint32_t smoothing;
    /* Then each patch of fewer cells, joined by their edges, takes the label of a neighbour. */
    uint64_t least_patch;
    heddle_progress_callback progress;
    void* progress_user;
} heddle_simplify_options;

/* Makes a map that a machine can drive, in place. No-data stays as it is. `changed`, the cells that have another label
 * afterwards, may be NULL. */
HEDDLE_API heddle_status heddle_zones_simplify(const heddle_array* labels, const heddle_simplify_options* options,
                                               uint64_t* changed);

/* Its pointers live until the next add. */
typedef struct heddle_statistics_info {
    uint64_t size;
    uint32_t count;
    uint32_t bands;
    const uint64_t* counts; /* Of each zone's valid cells. */
    const double* areas;
    const double* means;      /* `count` rows of `bands`, in the data's units. NaN for an empty zone. */
    const double* deviations; /* Standard deviations, of the population. */
    const double* minima;
    const double* maxima;
} heddle_statistics_info;

/* What lies in each zone, added up over chunks. Weights play no part. */
HEDDLE_API heddle_status heddle_statistics_create(uint32_t zone_count, uint32_t bands, heddle_statistics** statistics);
/* `cell_areas` is float64: one for each cell, one for all, or NULL for 1. */
HEDDLE_API heddle_status heddle_statistics_add(heddle_statistics* statistics, const heddle_stack* chunk,
                                               const heddle_array* labels, const heddle_array* cell_areas);
HEDDLE_API heddle_status heddle_statistics_get_info(heddle_statistics* statistics, heddle_statistics_info* info);
HEDDLE_API void heddle_statistics_release(heddle_statistics* statistics);

/* ---- Choices and selectors ----
 * A choice point is a place where one of several candidates must be taken: in a built-in, in a tunable kernel, or in
 * the program's own code. A selector decides. It asks about each choice point once, and then keeps to its choice. */

typedef struct heddle_choice_point {
    uint64_t size;
    const char* name;
    const char* kind;   /* A device's `architecture`. */
    const char* inputs; /* Their formats, such as "float32, float32". */
    const char* outputs;
    const char* source;  /* Any text that changes when the candidates' code does. */
    uint32_t size_class; /* See heddle_size_class. */
    uint32_t units;
} heddle_choice_point;

/* Two candidates are the same exactly when implementation, tactic and formats agree. NULL strings are "", but NULL
 * formats are the choice point's. */
typedef struct heddle_candidate {
    uint64_t size;
    const char* implementation;
    const char* tactic;
    const char* inputs;
    const char* outputs;
    uint64_t workspace_bytes;
} heddle_candidate;

/* ceil(log2 n), and 0 for 0. */
HEDDLE_API uint32_t heddle_size_class(uint64_t n);

typedef int32_t heddle_policy;
enum {
    /* The first candidate that works, with no timing: candidates are listed best first. When a plan is recorded or
     * preferred, it stands for HEDDLE_POLICY_FASTEST. */
    HEDDLE_POLICY_DEFAULT = 0,
    HEDDLE_POLICY_FASTEST = 1,
    HEDDLE_POLICY_LEAST_WORKSPACE = 2 /* With no timing. Of equals, the first. */
};

typedef int32_t heddle_plan_mode;
enum {
    HEDDLE_PLAN_DEFAULT = 0, /* What HEDDLE_PLAN_MODE names, else HEDDLE_PLAN_PREFER. */
    HEDDLE_PLAN_RECORD = 1,  /* Choose anew, and add to the file. */
    HEDDLE_PLAN_REPLAY = 2,  /* Take exactly what is recorded, or fail with HEDDLE_ERROR_PLAN. */
    HEDDLE_PLAN_PREFER = 3   /* Replay what can be, and record the rest. A notice says which. */
};

/* Writes the indices of the candidates that it permits to `permitted`, which has room for all, best first, and their
 * number to `permitted_count`. A replayed choice does not come here. Non-zero cancels the call. */
typedef int32_t (*heddle_select_callback)(void* user, const heddle_choice_point* point,
                                          const heddle_candidate* const* candidates, uint64_t count,
                                          uint64_t* permitted, uint64_t* permitted_count);
/* Told what was chosen, before it is used. `choice` lives until the callback returns. Non-zero cancels the call. */
typedef int32_t (*heddle_report_callback)(void* user, const heddle_choice* choice);

/* The workspace limit narrows the candidates, then `select` does, and the policy picks among the rest. Callbacks are
 * called on the thread that comes to the choice point. */
typedef struct heddle_selector_options {
    uint64_t size;
    heddle_policy policy;
    int32_t has_workspace_limit;
    uint64_t workspace_limit;
    const char* plan; /* A file. NULL is what HEDDLE_PLAN names, if anything; "" is no plan. */
    heddle_plan_mode plan_mode;
    int32_t exhaustive;    /* Time every candidate, however many there are. */
    double budget_seconds; /* For each choice point: no new candidate is tried after it, but up to 64 while none has
                              worked. 0 is 60 s, or none if exhaustive. */
    heddle_select_callback select;
    heddle_report_callback report;
    heddle_progress_callback progress;
    void* user;
    void (*release_user)(void* user); /* Called once, when nothing uses the selector any more or its creation fails. */
} heddle_selector_options;

/* Reads the plan, if there is one. */
HEDDLE_API heddle_status heddle_selector_create(const heddle_selector_options* options, heddle_selector** selector);
/* Makes it the process's selector, which serves the built-ins, `auto`, and every call that is given a NULL one. NULL
 * brings back the one that all defaults give. */
HEDDLE_API heddle_status heddle_use_selector(heddle_selector* selector);
HEDDLE_API void heddle_selector_release(heddle_selector* selector);

typedef int32_t heddle_choice_origin;
enum { HEDDLE_CHOICE_UNTIMED = 1, HEDDLE_CHOICE_TIMED = 2, HEDDLE_CHOICE_REPLAYED = 3 };

typedef struct heddle_choice_info {
    uint64_t size;
    const heddle_choice_point* point;
    const heddle_candidate* candidate;
    uint64_t index; /* Of the candidate, among all that were offered. */
    uint64_t candidate_count;
    uint64_t trial_count;      /* The candidates that were timed or dropped. */
    double milliseconds;       /* The candidate's median; NaN if it was not timed. */
    double tuning_seconds;     /* That the choice took. */
    const char* const* values; /* Of a tunable kernel's parameters, in their order. */
    uint64_t value_count;
    heddle_choice_origin origin;
} heddle_choice_info;

typedef struct heddle_trial_info {
    uint64_t size;
    const heddle_candidate* candidate;
    const char* dropped;       /* Why it cannot be chosen; "" if it can. */
    const char* const* values; /* As in heddle_choice_info. */
    uint64_t value_count;
    double milliseconds; /* The median; NaN if it was dropped. */
    uint32_t samples;
} heddle_trial_info;

HEDDLE_API heddle_status heddle_choice_get_info(const heddle_choice* choice, heddle_choice_info* info);
/* In the order in which the candidates were offered. */
HEDDLE_API heddle_status heddle_choice_get_trial(const heddle_choice* choice, uint64_t index, heddle_trial_info* info);
HEDDLE_API void heddle_choice_release(heddle_choice* choice);

/* Runs one candidate to its end, and gives NULL; or gives why it cannot, in text that lives until the next call. */
typedef const char* (*heddle_run_callback)(void* user, uint64_t index);

typedef struct heddle_choose_options {
    uint64_t size;
    heddle_selector* selector;
    /* Gives the kind and the units where the choice point has none, and is waited for after each run. NULL is the
     * CPU's. */
    heddle_queue* queue;
    heddle_run_callback run; /* Called only for trials. */
    void* user;
    /* What a run writes. Each run starts from their present contents, which they have again at the end. */
    const heddle_array* outputs;
    uint64_t output_count;
    /* A candidate is dropped if a float of its outputs is further from the first candidate's than this share of that
     * value's magnitude plus the median of the array's distinct ones. Integers and structs must be equal. Without it:
     * 1e-9 for float64, 1e-4 for float32, and 2e-2 for 16 bits. */
    double tolerance;
    int32_t has_tolerance;
} heddle_choose_options;

/* Chooses among the program's own candidates. The program then runs the one that is chosen. */
HEDDLE_API heddle_status heddle_choose(const heddle_choice_point* point, const heddle_candidate* const* candidates,
                                       uint64_t count, const heddle_choose_options* options, heddle_choice** choice);

/* ---- Tunable kernels ---- */

/* The name "block" sets the block, with values such as "128" or "16x16". A name among the kernel's template arguments
 * is replaced there. Any other is a macro. */
typedef struct heddle_tunable_parameter {
    const char* name;
    const char* const* values;
    uint64_t value_count;
} heddle_tunable_parameter;

/* Expressions are of whole numbers, parameters, block.x, block.y and block.z, with C's arithmetic, comparisons and
 * logic. `block` alone is its number of threads. */
typedef struct heddle_tunable_options {
    uint64_t size;
    const char* kernel; /* "saxpy", or "scale<float, UNROLL>". */
    const char* name;   /* Of the choice point. NULL is the kernel's, with any defines. */
    const heddle_tunable_parameter* parameters;
    uint64_t parameter_count;
    const char* const* constraints; /* Expressions that a candidate must make true. */
    uint64_t constraint_count;
    /* Optional expressions in place of the launch's own; the first two have up to three, with commas between. */
    const char* block;
    const char* tile; /* How much of HEDDLE_LAUNCH_COVER's extent one block covers, if not a cell for each thread. */
    const char* shared_bytes;
    const heddle_compile_options* compile;
    heddle_selector* selector; /* NULL is the process's, as it is now. */
    double tolerance;          /* As in heddle_choose_options. */
    int32_t has_tolerance;
    /* Without it, the size class is that of the extent that a launch covers, else of its longest array. */
    int32_t has_size_class;
    uint32_t size_class;
} heddle_tunable_options;

/* Compiles nothing yet. Each combination of values is a candidate, and the first value of each makes the first. */
HEDDLE_API heddle_status heddle_tunable_create(heddle_device* device, const char* source,
                                               const heddle_tunable_options* options, heddle_tunable** tunable);
HEDDLE_API heddle_status heddle_tunable_create_from_file(heddle_device* device, const char* path,
                                                         const heddle_tunable_options* options,
                                                         heddle_tunable** tunable);
/* A candidate that compiles, to learn the parameters from: the first that does, and with no choice made. */
HEDDLE_API heddle_status heddle_tunable_get_sample(heddle_tunable* tunable, heddle_kernel** kernel);
/* That candidate's module, for its log. */
HEDDLE_API heddle_status heddle_tunable_get_sample_module(heddle_tunable* tunable, heddle_module** module);
/* Gives a __device__ or __constant__ variable these contents in every candidate, from now on. */
HEDDLE_API heddle_status heddle_tunable_set_variable(heddle_tunable* tunable, const char* name,
                                                     const heddle_array* contents);
/* As heddle_launch, with the candidate that is chosen at the first launch of each size class, queue size and set of
 * array types. Trials leave the arrays as they found them. With HEDDLE_LAUNCH_PREPARE it only chooses. `choice` may be
 * NULL. */
HEDDLE_API heddle_status heddle_tunable_launch(heddle_tunable* tunable, const heddle_launch_options* options,
                                               const heddle_value* arguments, uint64_t argument_count,
                                               heddle_choice** choice);
HEDDLE_API void heddle_tunable_release(heddle_tunable* tunable);

/* ---- Plans ---- */

/* JSON: the plan, checked and in the present version of the format. */
HEDDLE_API heddle_status heddle_plan_read(const char* path, heddle_text** json);
/* JSON: a list with the `first` and the `second` plan's entry, or null, for each choice point at which they differ.
 * Timings play no part. */
HEDDLE_API heddle_status heddle_plan_diff(const char* first, const char* second, heddle_text** json);

typedef int32_t heddle_merge_rule;
enum { HEDDLE_MERGE_REFUSE_CONFLICTS = 0, HEDDLE_MERGE_KEEP_FIRST = 1, HEDDLE_MERGE_KEEP_LAST = 2 };

/* Adds the entries of `inputs` to the plan `output`, which is made if need be. The rule settles where they disagree,
 * with an output that exists, and is not an input, counted first. */
HEDDLE_API heddle_status heddle_plan_merge(const char* const* inputs, uint64_t input_count, const char* output,
                                           heddle_merge_rule rule);

/* ---- Partitions ---- */

/* The CUDA cores in one SM of an architecture such as "sm_90". 0 for a CPU, and for a GPU that Heddle does not know. */
HEDDLE_API uint32_t heddle_cores_per_unit(const char* architecture);

/* A partition is a whole number of groups, and one partition may have the rest as well. */
typedef struct heddle_groups_info {
    uint64_t size;
    uint32_t count;
    uint32_t units_each;
    uint32_t rest;
} heddle_groups_info;

/* With `finest`, a GPU's groups are as small as they can be, and kernels in them cannot use large clusters. */
HEDDLE_API heddle_status heddle_device_get_groups(heddle_device* device, int32_t finest, heddle_groups_info* info);

/* Either `units` or `shares` has `count` numbers. */
typedef struct heddle_split_options {
    uint64_t size;
    const uint32_t* units; /* Each is rounded up. One may be 0, for all that is left. */
    const double* shares;  /* Each is rounded down. If they add up to 1, the largest takes what that leaves. */
    uint64_t count;
    int32_t finest;
} heddle_split_options;

typedef struct heddle_partition_info {
    uint64_t size;
    uint32_t units;       /* The SMs or threads that were granted. */
    uint32_t cores;       /* CUDA cores: see heddle_cores_per_unit. */
    const uint32_t* cpus; /* The system's number for each of the CPU's threads. NULL on a GPU. */
} heddle_partition_info;

/* Writes `count` partitions that share no unit. Each call deals out the whole device anew, in the same order, so the
 * partitions of different calls overlap. */
HEDDLE_API heddle_status heddle_device_split(heddle_device* device, const heddle_split_options* options,
                                             heddle_partition** partitions);
HEDDLE_API heddle_status heddle_partition_get_info(const heddle_partition* partition, heddle_partition_info* info);
HEDDLE_API heddle_status heddle_partition_create_queue(heddle_partition* partition, heddle_queue** queue);
HEDDLE_API void heddle_partition_release(heddle_partition* partition);

/* ---- Other CUDA code ---- */

typedef struct heddle_cuda_handles {
    uint64_t size;
    void* stream;        /* A CUstream, which is also a cudaStream_t. Work on it runs on the queue's SMs. */
    void* context;       /* A CUcontext. Streams that are made while it is current have those SMs too. */
    void* green_context; /* A CUgreenCtx; NULL where the queue has the whole device. */
} heddle_cuda_handles;

/* They are the queue's for as long as it lives. Wait for the queue before releasing a buffer that other code uses. */
HEDDLE_API heddle_status heddle_queue_get_cuda_handles(const heddle_queue* queue, heddle_cuda_handles* handles);
/* `stream` is a CUstream of the device's primary context or of a green one, or NULL for the default stream. It must
 * outlive the queue and the queue's buffers, and the release of the last of those waits for it. */
HEDDLE_API heddle_status heddle_queue_wrap(heddle_device* device, void* stream, heddle_queue** queue);
/* A buffer on memory that other CUDA code has allocated on the queue's GPU, and keeps until the work on it is done. */
HEDDLE_API heddle_status heddle_buffer_wrap(heddle_queue* queue, heddle_type type, uint64_t struct_size, uint64_t count,
                                            uint64_t address, heddle_buffer** buffer);

/* ---- Scenarios ----
 * A workload is work that comes in frames. A scenario names the workloads that run, and maps them to partitions.
 * Add both, prepare, and then run frames and switch. */

/* The number of a frame that is run to measure or to warm up. */
#define HEDDLE_TRIAL_FRAME UINT64_MAX

/* Does or queues one frame's work on the workload's queue, and gives NULL; or gives why it cannot, in text that lives
 * until the next call. That failure is HEDDLE_ERROR_CANCELLED, unless the text is heddle_last_error() itself, which
 * keeps its status. A workload's frames count up from 0. */
typedef const char* (*heddle_frame_callback)(void* user, heddle_queue* queue, uint64_t frame);

typedef struct heddle_scenarios_options {
    uint64_t size;
    heddle_selector* selector; /* Whose plan holds the mappings. NULL is the process's, as it is now. */
    int32_t finest;            /* As in heddle_split_options. */
    /* How many frames the planner takes for a 99th percentile. 0 is 200, or as many as come in a few seconds. */
    uint32_t trial_frames;
    heddle_progress_callback progress; /* Called by heddle_scenarios_prepare. */
    void* progress_user;
} heddle_scenarios_options;

typedef struct heddle_workload {
    uint64_t size;
    const char* name;          /* With no comma, colon, semicolon or control character. */
    double period_ms;          /* 0 for background work: one frame follows another, with no deadline. */
    double deadline_ms;        /* From when a frame is due until its work is done. 0 is the period. */
    double offset_ms;          /* From the start to its first frame. */
    const char* source;        /* Any text that changes when its work does, such as a module's fingerprint. */
    heddle_frame_callback run; /* Needed for planning and for heddle_scenarios_start. */
    void* user;
    void (*release_user)(void* user); /* Called once, when `run` can no longer be called. */
} heddle_workload;

typedef struct heddle_scenario {
    uint64_t size;
    const char* name;
    const char* const* workloads;
    uint64_t workload_count;
    /* The mapping: each partition's units as in heddle_split_options, and each workload's partition. With no
     * partitions, the planner finds it. */
    const uint32_t* units;
    uint64_t partition_count;
    const uint32_t* partitions;
} heddle_scenario;

HEDDLE_API heddle_status heddle_scenarios_create(heddle_device* device, const heddle_scenarios_options* options,
                                                 heddle_scenarios** scenarios);
/* `queue` moves with the workload from one partition to the next. Make the workload's buffers on it. */
HEDDLE_API heddle_status heddle_scenarios_add_workload(heddle_scenarios* scenarios, const heddle_workload* workload,
                                                       heddle_queue** queue);
HEDDLE_API heddle_status heddle_scenarios_add(heddle_scenarios* scenarios, const heddle_scenario* scenario);
/* Plans or replays each mapping that was not given, makes all partitions and queues, runs a trial frame in each, and
 * switches to the first scenario. Nothing can be added after it. */
HEDDLE_API heddle_status heddle_scenarios_prepare(heddle_scenarios* scenarios);

/* Returns when the last frame of the old mapping has ended. Meanwhile a frame waits only for those whose units it
 * needs. */
HEDDLE_API heddle_status heddle_scenarios_switch(heddle_scenarios* scenarios, const char* scenario);
/* Runs the workload's next frame on this thread, and waits for its queue. A NULL `run` is the workload's own. `has_run`
 * becomes 0 if the present scenario does not have the workload. */
HEDDLE_API heddle_status heddle_scenarios_run_frame(heddle_scenarios* scenarios, const char* workload,
                                                    heddle_frame_callback run, void* user, int32_t* has_run);
/* Clears the statistics, and gives each workload that has a callback a thread, which runs its frames as they come due.
 */
HEDDLE_API heddle_status heddle_scenarios_start(heddle_scenarios* scenarios);
/* Runs the frames that are due, ends those threads, and fails if a frame did. */
HEDDLE_API heddle_status heddle_scenarios_stop(heddle_scenarios* scenarios);

/* Times are NaN where there is no frame, and the two percentiles are up to 1% high. */
typedef struct heddle_latency {
    uint64_t frames;
    uint64_t missed; /* Frames that ended after their deadline. */
    double median_ms;
    double p99_ms;
    double worst_ms;
} heddle_latency;

typedef struct heddle_curve_point {
    uint32_t units;
    heddle_latency alone;
} heddle_curve_point;

typedef struct heddle_workload_info {
    uint64_t size;
    heddle_latency latency;          /* Of its frames so far, without the trials. */
    const heddle_curve_point* curve; /* What the planner measured, by ascending units. */
    uint64_t curve_count;
} heddle_workload_info;

typedef struct heddle_assignment_info {
    uint64_t size;
    uint32_t partition;
    uint32_t units;
    uint32_t cores;
    heddle_choice_origin origin; /* HEDDLE_CHOICE_UNTIMED for a mapping that was given. */
    heddle_latency confirmed;    /* By the planner, with all of the scenario running. */
} heddle_assignment_info;

HEDDLE_API heddle_status heddle_scenarios_get_workload(heddle_scenarios* scenarios, const char* workload,
                                                       heddle_workload_info* info);
HEDDLE_API heddle_status heddle_scenarios_get_assignment(heddle_scenarios* scenarios, const char* scenario,
                                                         const char* workload, heddle_assignment_info* info);
/* Waits for the frames on its own threads. No other call on it may be running, and no frame may make this one. */
HEDDLE_API void heddle_scenarios_release(heddle_scenarios* scenarios);

/* ---- The trace ---- */

typedef int32_t heddle_trace_kind;
enum {
    HEDDLE_TRACE_COMPILE = 1,
    HEDDLE_TRACE_COPY = 2, /* A fill too. */
    HEDDLE_TRACE_LAUNCH = 3,
    HEDDLE_TRACE_BUILT_IN = 4 /* On the CPU, where it launches no kernel. */
};

/* Its strings are never freed. What does not apply is "" or 0. */
typedef struct heddle_trace_record {
    uint64_t size;
    const char* name;
    const char* device;
    const char* track;     /* The queue's or its workload's name. */
    const char* candidate; /* That a selector chose. */
    double start_us;       /* From the start of the trace. */
    double duration_us;
    uint64_t bytes;        /* Of a copy. */
    uint64_t shared_bytes; /* Of a block, static and dynamic together. */
    double occupancy;      /* The share of an SM's warps that the launch can fill. NaN on the CPU. */
    heddle_trace_kind kind;
    uint32_t grid[3];
    uint32_t block[3];
    uint32_t units;
    uint32_t registers;   /* Of a thread. */
    int32_t is_estimated; /* Its times are a share of those of the work around it, which came too fast to time apart. */
} heddle_trace_record;

typedef struct heddle_trace_info {
    uint64_t size;
    uint64_t record_count;
    uint64_t dropped; /* Records past the limit of 2^20. */
} heddle_trace_info;

/* Records what every thread does from now on. Several traces may run at once. */
HEDDLE_API heddle_status heddle_trace_start(heddle_trace** trace);
/* Waits for the work that it has recorded. The three calls below stop it too. */
HEDDLE_API heddle_status heddle_trace_stop(heddle_trace* trace);
HEDDLE_API heddle_status heddle_trace_get_info(heddle_trace* trace, heddle_trace_info* info);
/* In the order of their starts. */
HEDDLE_API heddle_status heddle_trace_get_record(heddle_trace* trace, uint64_t index, heddle_trace_record* record);
/* As Chrome trace JSON. */
HEDDLE_API heddle_status heddle_trace_write(heddle_trace* trace, const char* path);
HEDDLE_API void heddle_trace_release(heddle_trace* trace);

/* ---- A device's load ---- */

/* Of the whole device, whoever uses it. A figure that the device does not report is NaN. */
typedef struct heddle_load {
    uint64_t size;
    const char* source;  /* What the figures come from. Both strings live as long as the monitor. */
    const char* problem; /* Why the device's usual source cannot be read, or empty. */
    double busy;         /* The share of the time in which any kernel ran, or the CPU's threads did. */
    double sm_activity;  /* The share of the SMs that had work, since the previous sample over 100 ms ago. */
    double memory_used_bytes;
    double memory_bytes;
    double clock_mhz;
    double memory_clock_mhz;
    double watts;
} heddle_load;

HEDDLE_API heddle_status heddle_monitor_create(heddle_device* device, heddle_monitor** monitor);
HEDDLE_API heddle_status heddle_monitor_sample(heddle_monitor* monitor, heddle_load* load);
HEDDLE_API void heddle_monitor_release(heddle_monitor* monitor);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
