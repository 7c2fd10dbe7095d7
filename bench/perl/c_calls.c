/* The bare C calls that the Perl benchmark stands beside. Inline::C binds the functions that are not static. */
#include <heddle/heddle.h>
#include <stdlib.h>

static heddle_queue* queue;
static heddle_kernel* kernel;
static heddle_buffer* buffers[2];

static void must(heddle_status status) {
    if (status != HEDDLE_OK) {
        abort();
    }
}

void c_open(const char* device_name, const char* source, int count) {
    heddle_device* device = NULL;
    heddle_module* module = NULL;
    must(heddle_device_open(device_name, &device));
    must(heddle_device_get_queue(device, &queue));
    must(heddle_compile(device, source, NULL, &module));
    must(heddle_module_get_kernel(module, "saxpy", &kernel));
    for (int index = 0; index < 2; ++index) {
        must(heddle_buffer_create(queue, HEDDLE_TYPE_FLOAT64, 0, count, &buffers[index]));
        must(heddle_buffer_fill(buffers[index], &(heddle_value){HEDDLE_VALUE_INTEGER, {.integer = 1}}));
    }
}

void c_launches(int launches, int count) {
    const heddle_launch_options options = {.size = sizeof options, .grid = {count, 1, 1}, .flags = HEDDLE_LAUNCH_COVER};
    const heddle_value values[] = {{HEDDLE_VALUE_REAL, {.real = 2}},
                                   {HEDDLE_VALUE_ARRAY, {.array = {buffers[0]}}},
                                   {HEDDLE_VALUE_ARRAY, {.array = {buffers[1]}}},
                                   {HEDDLE_VALUE_INTEGER, {.integer = count}}};
    for (int launch = 0; launch < launches; ++launch) {
        must(heddle_launch(kernel, &options, values, 4));
    }
}

double c_dot(char* x, char* y, int count) {
    const heddle_array left = {.host = x, .count = count, .type = HEDDLE_TYPE_FLOAT32};
    const heddle_array right = {.host = y, .count = count, .type = HEDDLE_TYPE_FLOAT32};
    double result = 0;
    must(heddle_dot(queue, &left, &right, &result, NULL));
    return result;
}

/* Gives the inertia. Like the binding, it allocates a byte for each label. */
double c_kmeans(char* values, int count, int k) {
    const heddle_cells cells = {.size = sizeof cells,
                                .values = {.host = values, .count = count, .type = HEDDLE_TYPE_FLOAT32}};
    const heddle_kmeans_options options = {
        .size = sizeof options, .k = k, .labels = {.host = malloc(count), .count = count, .type = HEDDLE_TYPE_UINT8}};
    heddle_clusters* clusters = NULL;
    heddle_clusters_info info = {.size = sizeof info};
    must(heddle_kmeans(queue, &cells, &options, &clusters, NULL));
    must(heddle_clusters_get_info(clusters, &info));
    heddle_clusters_release(clusters);
    free(options.labels.host);
    return info.inertia;
}
