#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "cuda/driver_api.hpp"

namespace heddle::cuda {

/// The SMs that a stream's work may run on.
struct Reach {
    ContextHandle context = nullptr;
    GreenHandle green = nullptr;  ///< Null for all of them.
    std::uint32_t units = 0;

    bool operator==(const Reach&) const = default;
};

/// Counts a driver stream's work, so that Heddle knows what has finished without asking the driver.
/// A stream is never destroyed: its context lends it to one queue after another.
class Stream {
public:
    Stream(StreamHandle handle, const Reach& reach) : handle_(handle), reach_(reach) {}

    StreamHandle handle() const { return handle_; }
    /// For the driver to fill.
    StreamHandle* place_of_handle() { return &handle_; }
    const Reach& reach() const { return reach_; }

    /// Call it after the driver has taken the work. `kernel` is never freed, and is null for a copy or a fill.
    void count_work(const std::string* kernel = nullptr) {
        recent_[queued_.fetch_add(1) % recent_.size()].store(kernel, std::memory_order_release);
    }

    std::uint64_t queued() const { return queued_; }
    bool has_finished(std::uint64_t count) const { return finished_ >= count; }

    void set_finished(std::uint64_t count) {
        std::uint64_t known = finished_;
        while (known < count && !finished_.compare_exchange_weak(known, count)) {
        }
    }

    /// Adds the kernels that are not known to have finished. False if there may be more than it remembers.
    bool list_unfinished(std::vector<std::string>& kernels) const {
        const std::uint64_t first = finished_;
        const std::uint64_t end = queued_;
        const bool remembers_all = end - first <= recent_.size();
        for (std::uint64_t work = remembers_all ? first : end - recent_.size(); work < end; ++work) {
            if (const std::string* kernel = recent_[work % recent_.size()]) {
                kernels.push_back(*kernel);
            }
        }
        return remembers_all;
    }

private:
    StreamHandle handle_;
    Reach reach_;
    std::atomic<std::uint64_t> queued_ = 0;
    std::atomic<std::uint64_t> finished_ = 0;
    std::array<std::atomic<const std::string*>, 256> recent_{};
};

/// All the work that a stream had been given at some moment.
struct Mark {
    Stream* stream = nullptr;
    std::uint64_t count = 0;

    static Mark end_of(Stream& stream) { return {&stream, stream.queued()}; }

    bool is_known_finished() const { return stream == nullptr || stream->has_finished(count); }
    void set_finished() const {
        if (stream != nullptr) {
            stream->set_finished(count);
        }
    }
};

}  // namespace heddle::cuda
