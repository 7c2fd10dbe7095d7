// Entry points for devices, queues and events.
#include "tuning/devices.hpp"

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "cuda/backend.hpp"

using namespace heddle;
using namespace heddle::abi;

namespace {

void require_same_device(const core::Device& first, const core::Device& second, const char* attempt) {
    if (&first != &second) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot {}: they must be on one device, but are on {} and {}.", attempt,
                   first.info().id, second.info().id);
    }
}

heddle_device* open_device(const char* name, bool for_checking) {
    tuning::OpenedDevice opened = tuning::open_device(name == nullptr ? "auto" : name, for_checking);
    return new heddle_device{opened.device, std::move(opened.reason)};
}

}  // namespace

heddle_status heddle_gpu_count(uint32_t* count) {
    return guarded([&] {
        uint32_t& result = required(count, "heddle_gpu_count: count");
        result = cuda::device_count();
    });
}

heddle_status heddle_device_open(const char* name, heddle_device** device) {
    return guarded([&] {
        heddle_device*& result = required(device, "heddle_device_open: device");
        result = open_device(name, false);
    });
}

heddle_status heddle_device_open_for_checking(const char* name, heddle_device** device) {
    return guarded([&] {
        heddle_device*& result = required(device, "heddle_device_open_for_checking: device");
        result = open_device(name, true);
    });
}

heddle_status heddle_device_get_info(const heddle_device* device, heddle_device_info* info) {
    return guarded([&] {
        const core::DeviceInfo& known = required(device, "heddle_device_get_info: device").device->info();
        write_sized(info,
                    {.id = known.id.c_str(),
                     .name = known.name.c_str(),
                     .architecture = known.architecture.c_str(),
                     .reason = device->reason.c_str(),
                     .memory_bytes = known.memory_bytes,
                     .max_shared_bytes = known.max_shared_bytes,
                     .kind = known.kind,
                     .units = known.units,
                     .max_block_threads = known.max_block_threads,
                     .max_block = {known.max_block[0], known.max_block[1], known.max_block[2]},
                     .max_grid = {known.max_grid[0], known.max_grid[1], known.max_grid[2]}},
                    "heddle_device_get_info: info");
    });
}

heddle_status heddle_device_trim(heddle_device* device) {
    return guarded([&] { required(device, "heddle_device_trim: device").device->trim(); });
}

void heddle_device_release(heddle_device* device) {
    delete device;
}

heddle_status heddle_device_get_queue(heddle_device* device, heddle_queue** queue) {
    return guarded([&] {
        heddle_queue*& result = required(queue, "heddle_device_get_queue: queue");
        result = new heddle_queue{required(device, "heddle_device_get_queue: device").device->default_queue()};
    });
}

heddle_status heddle_queue_create(heddle_device* device, const heddle_queue_options* options, heddle_queue** queue) {
    return guarded([&] {
        heddle_queue*& result = required(queue, "heddle_queue_create: queue");
        const auto given = read_sized(options, "heddle_queue_options");
        result = new heddle_queue{required(device, "heddle_queue_create: device").device->create_queue(given.units)};
    });
}

heddle_status heddle_queue_get_device(const heddle_queue* queue, heddle_device** device) {
    return guarded([&] {
        heddle_device*& result = required(device, "heddle_queue_get_device: device");
        result =
            new heddle_device{&required(queue, "heddle_queue_get_device: queue").queue->device(), "the queue is on it"};
    });
}

heddle_status heddle_queue_get_units(const heddle_queue* queue, uint32_t* units) {
    return guarded([&] {
        required(units, "heddle_queue_get_units: units") =
            required(queue, "heddle_queue_get_units: queue").queue->units();
    });
}

heddle_status heddle_queue_wait(heddle_queue* queue) {
    return guarded([&] { required(queue, "heddle_queue_wait: queue").queue->wait(); });
}

heddle_status heddle_queue_record(heddle_queue* queue, heddle_event** event) {
    return guarded([&] {
        heddle_event*& result = required(event, "heddle_queue_record: event");
        result = new heddle_event{required(queue, "heddle_queue_record: queue").queue->record()};
    });
}

heddle_status heddle_queue_after(heddle_queue* queue, heddle_event* event) {
    return guarded([&] {
        core::Queue& waiting = *required(queue, "heddle_queue_after: queue").queue;
        core::Event& awaited = *required(event, "heddle_queue_after: event").event;
        require_same_device(waiting.device(), awaited.device(), "order a queue after an event");
        waiting.after(awaited);
    });
}

void heddle_queue_release(heddle_queue* queue) {
    delete queue;
}

heddle_status heddle_event_wait(heddle_event* event) {
    return guarded([&] { required(event, "heddle_event_wait: event").event->wait(); });
}

heddle_status heddle_event_is_done(heddle_event* event, int32_t* done) {
    return guarded([&] {
        int32_t& result = required(done, "heddle_event_is_done: done");
        result = required(event, "heddle_event_is_done: event").event->is_done() ? 1 : 0;
    });
}

heddle_status heddle_event_elapsed_ms(heddle_event* start, heddle_event* end, double* milliseconds) {
    return guarded([&] {
        double& result = required(milliseconds, "heddle_event_elapsed_ms: milliseconds");
        core::Event& first = *required(start, "heddle_event_elapsed_ms: start").event;
        core::Event& last = *required(end, "heddle_event_elapsed_ms: end").event;
        require_same_device(first.device(), last.device(), "time two events");
        result = last.milliseconds_since(first);
    });
}

void heddle_event_release(heddle_event* event) {
    delete event;
}
