#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <mutex>

#include "core/trace/trace.hpp"

namespace heddle::core::trace {

/// One trace, from when it is made until it is stopped. Any thread may use it.
class Session {
public:
    Session();
    ~Session();
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    // Each of these stops it.
    /// By their starts, which count from its own.
    const std::deque<Record>& records();
    std::uint64_t dropped();
    void write(const std::filesystem::path& path);

private:
    friend void add(const Record& record) noexcept;

    void leave();

    std::int64_t start_ns_ = now_ns();
    std::deque<Record> records_;
    std::uint64_t dropped_ = 0;
    std::once_flag stopped_;
};

}  // namespace heddle::core::trace
