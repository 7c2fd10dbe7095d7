#include "records.hpp"

namespace heddle::cupti {
namespace {

const char* name_of(const TransferRecord& transfer) {
    if (transfer.kind == Kind::fill) {
        return "fill";
    }
    switch (transfer.direction) {
        case host_to_device:
        case host_to_array: return "copy to the device";
        case device_to_host:
        case array_to_host: return "copy to the host";
        case array_to_array:
        case array_to_device:
        case device_to_array:
        case device_to_device: return "copy on the device";
        case host_to_host: return "copy on the host";
        case peer_to_peer: return "copy between devices";
        default: return "copy";
    }
}

spool::Work work_at(const Interval& interval, const Place& place, std::uint32_t name) {
    return {.start_ns = interval.start,
            .end_ns = interval.end,
            .name = name,
            .gpu = place.device,
            .context = place.context,
            .stream = place.stream};
}

spool::Work work_of(const KernelRecord& kernel, spool::Writer& writer) {
    spool::Work work =
        work_at(kernel.interval, kernel.place, writer.number_of(kernel.name != nullptr ? kernel.name : "(no name)"));
    work.is_launch = 1;
    work.bytes = std::uint64_t{kernel.static_shared_bytes} + kernel.dynamic_shared_bytes;
    work.grid = kernel.grid;
    work.block = kernel.block;
    work.cluster = kernel.cluster;
    work.registers = kernel.registers;
    work.graph = kernel.graph;
    return work;
}

spool::Work work_of(const TransferRecord& transfer, spool::Writer& writer) {
    spool::Work work = work_at(transfer.interval, transfer.place, writer.number_of(name_of(transfer)));
    work.bytes = transfer.bytes;
    return work;
}

}  // namespace

void add_records(const Library& cupti, std::span<std::uint8_t> buffer, spool::Writer& writer) {
    spool::Loss loss{};
    const auto add_work = [&](const auto* record) {
        if (record->interval.start == 0 || record->interval.end < record->interval.start) {
            ++loss.untimed;
        } else {
            writer.add(work_of(*record, writer));
        }
    };
    Record* record = nullptr;
    while (!buffer.empty()) {
        const Result result = cupti.cuptiActivityGetNextRecord(buffer.data(), buffer.size(), &record);
        if (result != success) {
            loss.dropped += result == no_more_records ? 0 : 1;  // A half-written record hides those after it.
            break;
        }
        if (record->kind == Kind::kernel) {
            add_work(reinterpret_cast<const KernelRecord*>(record));
        } else if (record->kind == Kind::copy || record->kind == Kind::peer_copy || record->kind == Kind::fill) {
            add_work(reinterpret_cast<const TransferRecord*>(record));
        } else if (record->kind == Kind::context && cupti.version >= first_version_with_green_units) {
            const auto* context = reinterpret_cast<const ContextRecord*>(record);
            if (context->is_green != 0 && context->units != 0) {
                writer.add(spool::GreenContext{context->context, context->units});
            }
        }
    }
    if (std::size_t dropped = 0; cupti.cuptiActivityGetNumDroppedRecords(nullptr, 0, &dropped) == success) {
        loss.dropped += dropped;
    }
    if (loss.dropped != 0 || loss.untimed != 0) {
        writer.add(loss);
    }
}

std::vector<std::pair<spool::Gpu, std::string>> describe_gpus(const DriverFunctions& driver) {
    std::vector<std::pair<spool::Gpu, std::string>> gpus;
    int count = 0;
    bool answers = driver.cuDeviceGetCount(&count) == success;
    for (int ordinal = 0; answers && ordinal < count; ++ordinal) {
        int device = 0;
        std::array<char, 256> name{};
        answers = driver.cuDeviceGet(&device, ordinal) == success &&
                  driver.cuDeviceGetName(name.data(), name.size() - 1, device) == success;
        const auto attribute = [&](int which) {
            int value = 0;
            answers = answers && driver.cuDeviceGetAttribute(&value, which, device) == success;
            return static_cast<std::uint32_t>(value);
        };
        spool::Gpu gpu{.ordinal = static_cast<std::uint32_t>(ordinal)};
#define HEDDLE_ASK(field, vendor_name, which) gpu.field = attribute(which);
        HEDDLE_CUPTI_GPU_ATTRIBUTES(HEDDLE_ASK)
#undef HEDDLE_ASK
        gpus.emplace_back(gpu, name.data());
    }
    if (!answers) {
        gpus.clear();
    }
    return gpus;
}

}  // namespace heddle::cupti
