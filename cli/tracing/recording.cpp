#include "tracing/recording.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "tracing/kernel_names.hpp"

namespace heddle::cli {
namespace {

/// Moves the beginning of `bytes` into `value`, if there is enough.
template <class T>
bool take(std::string_view& bytes, T& value) {
    if (bytes.size() < sizeof value) {
        return false;
    }
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    bytes.remove_prefix(sizeof value);
    return true;
}

template <class T>
T take(std::string_view& bytes) {
    T value{};
    if (!take(bytes, value)) {
        fail("The trace's temporary files are damaged.");
    }
    return value;
}

void add_entry(TracedProcess& process, spool::Tag tag, std::string_view entry) {
    switch (tag) {
        case spool::Tag::start: {
            const auto start = take<spool::Start>(entry);
            if (start.format != spool::format) {
                fail("The CUPTI plug-in is from another release. Install Heddle again.");
            }
            process.pid = start.pid;
            process.program = entry;
            break;
        }
        case spool::Tag::gpu: {
            const auto gpu = take<spool::Gpu>(entry);
            process.gpus[gpu.ordinal] = {gpu, std::string(entry)};
            break;
        }
        case spool::Tag::green_context: {
            const auto green = take<spool::GreenContext>(entry);
            process.green_units[green.context] = green.units;
            break;
        }
        case spool::Tag::loss: {
            const auto loss = take<spool::Loss>(entry);
            process.loss.dropped += loss.dropped;
            process.loss.untimed += loss.untimed;
            break;
        }
        case spool::Tag::problem: process.problem = entry; break;
        case spool::Tag::name: process.names.push_back(demangled(std::string(entry))); break;
        case spool::Tag::work: process.work.push_back(take<spool::Work>(entry)); break;
        case spool::Tag::end: process.is_complete = true; break;
    }
}

TracedProcess read_process(const Path& file) {
    const os::Memory contents = os::Memory::of_file(file);
    std::string_view rest(reinterpret_cast<const char*>(contents.data()), contents.size());
    TracedProcess process;
    // A process that was killed may have written part of its last entry.
    for (spool::Header header{}; take(rest, header) && header.size <= rest.size(); rest.remove_prefix(header.size)) {
        add_entry(process, header.tag, rest.substr(0, header.size));
    }
    std::ranges::sort(process.work, {}, &spool::Work::start_ns);
    return process;
}

}  // namespace

const TracedGpu* TracedProcess::gpu_of(const spool::Work& launch) const {
    const auto gpu = gpus.find(launch.gpu);
    return gpu == gpus.end() ? nullptr : &gpu->second;
}

std::optional<std::uint32_t> TracedProcess::units_of(const spool::Work& launch) const {
    if (const auto green = green_units.find(launch.context); green != green_units.end()) {
        return green->second;
    }
    const TracedGpu* gpu = gpu_of(launch);
    return gpu == nullptr ? std::nullopt : std::optional(gpu->limits.units);
}

std::vector<TracedProcess> read_spool(const Path& folder) {
    std::vector<TracedProcess> processes;
    for (const Path& file : std::filesystem::directory_iterator(folder)) {
        processes.push_back(read_process(file));
    }
    std::ranges::sort(processes, {}, &TracedProcess::pid);
    return processes;
}

}  // namespace heddle::cli
