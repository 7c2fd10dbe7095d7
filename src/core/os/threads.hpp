#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <system_error>

namespace heddle::core {

/// A bit for each of the processor's threads. On Windows, a word is a processor group.
struct CpuSet {
    static constexpr std::uint32_t capacity = 1024;

    void add(std::uint32_t cpu) { words.at(cpu / 64) |= std::uint64_t{1} << (cpu % 64); }
    bool has(std::uint32_t cpu) const { return (words.at(cpu / 64) >> (cpu % 64) & 1) != 0; }

    std::array<std::uint64_t, capacity / 64> words;
};

/// Those that the calling thread may run on.
std::error_code get_affinity(CpuSet& cpus);
std::error_code set_affinity(const CpuSet& cpus);

/// A detached thread that has the caller's affinity, and takes none of the program's signals.
void start_helper(std::function<void()> body);

/// Waits for `body` on a thread with a stack of `bytes`, and throws what it threw. Pages are taken only as they are
/// used.
void run_on_stack_of(std::size_t bytes, const std::function<void()>& body);

/// While it lives, this thread's timed waits end as near to their time as the system can manage.
class PunctualWakes {
public:
    PunctualWakes();
    PunctualWakes(const PunctualWakes&) = delete;
    PunctualWakes& operator=(const PunctualWakes&) = delete;
    ~PunctualWakes();
};

/// True in an exit handler on Windows. By then every other thread is killed, and a driver may have shut down.
bool is_last_thread_at_exit();

}  // namespace heddle::core
