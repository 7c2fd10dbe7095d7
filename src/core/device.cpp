#include "core/device.hpp"

#include <atomic>

#include "core/error.hpp"

namespace heddle::core {

Track Track::fresh(const char* name) {
    static std::atomic<std::uint32_t> latest = 0;
    return {++latest, name};
}

Groups Device::groups(bool /*finest*/) {
    fail(HEDDLE_ERROR_UNSUPPORTED, "Cannot split {}.", info().id);
}

std::shared_ptr<Partition> Device::partition(bool /*finest*/, const Range& /*range*/) {
    fail(HEDDLE_ERROR_UNSUPPORTED, "Cannot split {}.", info().id);
}

std::shared_ptr<Queue> Device::wrap(void* /*stream*/) {
    fail(HEDDLE_ERROR_UNSUPPORTED, "Cannot wrap a stream on {}: only a GPU has streams.", info().id);
}

std::shared_ptr<Memory> Device::wrap_memory(std::uint64_t /*address*/, std::uint64_t /*bytes*/) {
    fail(HEDDLE_ERROR_UNSUPPORTED, "Cannot wrap memory on {}: only a GPU needs that. Pass it as a host array.",
         info().id);
}

}  // namespace heddle::core
