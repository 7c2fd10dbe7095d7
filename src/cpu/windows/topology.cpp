#include "cpu/topology.hpp"

#include <windows.h>

#include <algorithm>
#include <tuple>

#include "core/os/threads.hpp"

namespace heddle::cpu {

std::vector<std::uint32_t> allowed_cpus() {
    core::CpuSet allowed{};
    std::ignore = core::get_affinity(allowed);
    // These are of the calling thread's processor group, as its affinity is.
    DWORD bytes = 0;
    GetLogicalProcessorInformation(nullptr, &bytes);
    std::vector<SYSTEM_LOGICAL_PROCESSOR_INFORMATION> parts(bytes / sizeof(SYSTEM_LOGICAL_PROCESSOR_INFORMATION));
    GetLogicalProcessorInformation(parts.data(), &bytes);
    const auto core_of = [&](std::uint32_t cpu) {
        const auto found = std::ranges::find_if(parts, [&](const auto& part) {
            return part.Relationship == RelationProcessorCore && (part.ProcessorMask >> (cpu % 64) & 1) != 0;
        });
        return static_cast<std::uint32_t>(found - parts.begin());
    };
    std::vector<std::uint32_t> cpus;
    for (std::uint32_t cpu = 0; cpu < core::CpuSet::capacity; ++cpu) {
        if (allowed.has(cpu)) {
            cpus.push_back(cpu);
        }
    }
    const std::uint32_t present = core_of(GetCurrentProcessorNumber());
    std::ranges::stable_sort(cpus, {}, [&](std::uint32_t cpu) { return core_of(cpu) - present; });
    return cpus;
}

}  // namespace heddle::cpu
