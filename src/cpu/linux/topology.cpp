#include "cpu/topology.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace heddle::cpu {
namespace {

/// The first thread of its core.
std::uint32_t core_of(std::uint32_t cpu) {
    std::uint32_t first = 0;
    std::ifstream siblings(fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
    return siblings >> first ? first : cpu;
}

}  // namespace

std::vector<std::uint32_t> allowed_cpus() {
    cpu_set_t allowed{};
    sched_getaffinity(0, sizeof allowed, &allowed);
    const std::uint32_t present = core_of(static_cast<std::uint32_t>(sched_getcpu()));
    std::multimap<std::uint32_t, std::uint32_t> by_core;
    for (std::uint32_t cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
        if (CPU_ISSET(cpu, &allowed)) {
            by_core.emplace(core_of(cpu) - present, cpu);
        }
    }
    std::vector<std::uint32_t> cpus(by_core.size());
    std::ranges::transform(by_core, cpus.begin(), [](const auto& entry) { return entry.second; });
    return cpus;
}

}  // namespace heddle::cpu
