#pragma once

#include <cstdint>
#include <functional>

namespace heddle::core {

/// The CPU threads that this process may run on, and has the quota to keep busy.
std::uint32_t hardware_threads();

/// Runs task(index, worker) for each index below `count`, on the caller and on pooled threads, `workers` in all at
/// most. Indices are handed out in ascending order. The caller is worker 0, and one worker runs one task at a time.
/// After a task throws, no more are started, and the first exception is rethrown here.
void parallel_for(std::uint64_t count, std::uint32_t workers,
                  const std::function<void(std::uint64_t index, std::uint32_t worker)>& task);

}  // namespace heddle::core
