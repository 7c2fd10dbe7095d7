#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/queue.hpp>
#include <span>
#include <vector>

namespace heddle {

/// The finest groups of a GPU cannot run large clusters.
enum class Step : std::uint8_t { usual, finest };

/// Some of a device's SMs or threads. Its queues may outlive it.
class Partition : public detail::Handle<heddle_partition, heddle_partition_release> {
public:
    using Handle::Handle;

    std::uint32_t units() const { return info().units; }
    /// CUDA cores. 0 on the CPU.
    std::uint32_t cores() const { return info().cores; }
    /// The system's numbers of its threads. Empty on a GPU.
    std::span<const std::uint32_t> cpus() const {
        const heddle_partition_info known = info();
        return {known.cpus, known.cpus == nullptr ? 0 : known.units};
    }
    Queue create_queue() const {
        return Queue(detail::result_of<heddle_queue*>(heddle_partition_create_queue, handle()));
    }

private:
    heddle_partition_info info() const {
        return detail::result_of<heddle_partition_info>(heddle_partition_get_info, handle());
    }
};

namespace detail {

inline std::vector<Partition> split(heddle_device* device, const std::uint32_t* units, const double* shares,
                                    std::uint64_t count, Step step) {
    const heddle_split_options options{sizeof options, units, shares, count, step == Step::finest ? 1 : 0};
    std::vector<heddle_partition*> handles(count);
    std::vector<Partition> partitions;
    partitions.reserve(count);
    check(heddle_device_split(device, &options, handles.data()));
    for (heddle_partition* handle : handles) {
        partitions.emplace_back(handle);
    }
    return partitions;
}

}  // namespace detail
}  // namespace heddle
