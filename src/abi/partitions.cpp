// Entry points that split a device, and that share a queue with other CUDA code.
#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "core/dealing.hpp"
#include "core/thread_pool.hpp"
#include "cuda/cores.hpp"

using namespace heddle;
using namespace heddle::abi;

struct heddle_partition {
    const core::Device* device;
    std::shared_ptr<core::Partition> partition;
};

uint32_t heddle_cores_per_unit(const char* architecture) {
    return architecture == nullptr ? 0 : cuda::cores_per_sm(architecture);
}

heddle_status heddle_device_get_groups(heddle_device* device, int32_t finest, heddle_groups_info* info) {
    return guarded([&] {
        const core::Groups groups = required(device, "heddle_device_get_groups: device").device->groups(finest != 0);
        write_sized(info, {.count = groups.count, .units_each = groups.units_each, .rest = groups.rest},
                    "heddle_device_get_groups: info");
    });
}

heddle_status heddle_device_split(heddle_device* device, const heddle_split_options* options,
                                  heddle_partition** partitions) {
    return guarded([&] {
        core::Device& whole = *required(device, "heddle_device_split: device").device;
        const auto given = read_sized(&required(options, "heddle_device_split: options"), "heddle_split_options");
        required_span(partitions, given.count, "heddle_device_split: partitions");
        if (given.count != 0 && (given.units == nullptr) == (given.shares == nullptr)) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "A split needs either units or shares, but has {}.",
                       given.units == nullptr ? "neither" : "both");
        }
        const core::Groups groups = whole.groups(given.finest != 0);
        const std::vector<std::uint32_t> units = given.shares != nullptr
                                                     ? core::units_for_shares(groups, {given.shares, given.count})
                                                     : std::vector(given.units, given.units + given.count);
        std::vector<std::unique_ptr<heddle_partition>> made;
        for (const core::Range& range : core::deal(whole.info(), groups, units)) {
            made.push_back(std::make_unique<heddle_partition>(&whole, whole.partition(given.finest != 0, range)));
        }
        std::ranges::transform(made, partitions, [](auto& one) { return one.release(); });
    });
}

heddle_status heddle_partition_get_info(const heddle_partition* partition, heddle_partition_info* info) {
    return guarded([&] {
        const core::Partition& known = *required(partition, "heddle_partition_get_info: partition").partition;
        write_sized(info,
                    {.units = known.units(),
                     .cores = known.units() * cuda::cores_per_sm(partition->device->info().architecture),
                     .cpus = known.team() != nullptr ? known.team()->cpus().data() : nullptr},
                    "heddle_partition_get_info: info");
    });
}

heddle_status heddle_partition_create_queue(heddle_partition* partition, heddle_queue** queue) {
    return guarded([&] {
        heddle_queue*& result = required(queue, "heddle_partition_create_queue: queue");
        result =
            new heddle_queue{required(partition, "heddle_partition_create_queue: partition").partition->create_queue()};
    });
}

void heddle_partition_release(heddle_partition* partition) {
    delete partition;
}

heddle_status heddle_queue_get_cuda_handles(const heddle_queue* queue, heddle_cuda_handles* handles) {
    return guarded([&] {
        const auto known = required(queue, "heddle_queue_get_cuda_handles: queue").queue->cuda_handles();
        if (!known) {
            core::fail(HEDDLE_ERROR_UNSUPPORTED, "A queue on the CPU has no CUDA stream or context.");
        }
        write_sized(handles,
                    {.stream = known->stream, .context = known->context, .green_context = known->green_context},
                    "heddle_queue_get_cuda_handles: handles");
    });
}

heddle_status heddle_queue_wrap(heddle_device* device, void* stream, heddle_queue** queue) {
    return guarded([&] {
        heddle_queue*& result = required(queue, "heddle_queue_wrap: queue");
        result = new heddle_queue{required(device, "heddle_queue_wrap: device").device->wrap(stream)};
    });
}
