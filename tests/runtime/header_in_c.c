/* Compiled as strict C99. */
#include <heddle/heddle.h>

/* Fills three cells on the CPU and adds them up, or gives -1. */
int32_t fill_and_add_in_c(int32_t number) {
    int32_t cells[3] = {0};
    heddle_device* device = 0;
    heddle_queue* queue = 0;
    heddle_buffer* buffer = 0;
    const heddle_value value = {.kind = HEDDLE_VALUE_INTEGER, .as.integer = number};
    const heddle_array array = {.host = cells, .count = 3, .type = HEDDLE_TYPE_INT32};
    const int failed = heddle_device_open("cpu", &device) || heddle_device_get_queue(device, &queue) ||
                       heddle_buffer_create(queue, HEDDLE_TYPE_INT32, 0, 3, &buffer) ||
                       heddle_buffer_fill(buffer, &value) || heddle_buffer_download(buffer, &array);
    heddle_device_release(device);
    heddle_queue_release(queue);
    heddle_buffer_release(buffer);
    return failed ? -1 : cells[0] + cells[1] + cells[2];
}
