#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <filesystem>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/module.hpp>
#include <vector>

namespace heddle {

/// The compiles, copies and launches of every thread. Reading or writing it stops it.
class Trace : public detail::Handle<heddle_trace, heddle_trace_release> {
public:
    using Handle::Handle;

    static Trace start() { return Trace(detail::result_of<heddle_trace*>(heddle_trace_start)); }
    /// Waits for the work that it has recorded.
    void stop() const { check(heddle_trace_stop(handle())); }

    std::vector<heddle_trace_record> records() const {
        std::vector<heddle_trace_record> all(info().record_count);
        for (std::uint64_t index = 0; index < all.size(); ++index) {
            all[index] = detail::result_of<heddle_trace_record>(heddle_trace_get_record, handle(), index);
        }
        return all;
    }
    std::uint64_t dropped() const { return info().dropped; }
    /// As Chrome trace JSON.
    void write(const std::filesystem::path& path) const {
        check(heddle_trace_write(handle(), detail::c_string(detail::utf8(path))));
    }

private:
    heddle_trace_info info() const { return detail::result_of<heddle_trace_info>(heddle_trace_get_info, handle()); }
};

}  // namespace heddle
