#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <filesystem>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/module.hpp>
#include <heddle/cpp/partition.hpp>
#include <heddle/cpp/queue.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace heddle {

/// Its strings live as long as it does. What it made may outlive it.
class Device : public detail::Handle<heddle_device, heddle_device_release> {
public:
    using Handle::Handle;

    /// "auto", "cpu", "gpu" or "gpu:N".
    static Device open(const std::string& name) {
        return Device(detail::result_of<heddle_device*>(heddle_device_open, detail::c_string(name)));
    }
    /// For kernels that will be compiled with `check`: "auto" is then what HEDDLE_DEVICE names, else the CPU.
    static Device open_for_checking(const std::string& name = "auto") {
        return Device(detail::result_of<heddle_device*>(heddle_device_open_for_checking, detail::c_string(name)));
    }
    /// What HEDDLE_DEVICE names, else a GPU if there is one and HEDDLE_CHECK is off, else the CPU.
    static Device best() { return open("auto"); }
    static Device cpu() { return open("cpu"); }
    /// Never falls back.
    static Device gpu(std::uint32_t ordinal = 0) { return open("gpu:" + std::to_string(ordinal)); }

    heddle_device_info info() const { return detail::result_of<heddle_device_info>(heddle_device_get_info, handle()); }
    std::string_view id() const { return info().id; }
    std::string_view name() const { return info().name; }
    bool is_gpu() const { return info().kind == HEDDLE_DEVICE_GPU; }

    /// The default queue.
    Queue queue() const { return Queue(detail::result_of<heddle_queue*>(heddle_device_get_queue, handle())); }
    operator Queue() const { return queue(); }  // NOLINT(*-explicit-*)

    /// `units` is 0 for the whole device.
    Queue create_queue(std::uint32_t units = 0) const {
        const heddle_queue_options options{.size = sizeof options, .units = units};
        return Queue(detail::result_of<heddle_queue*>(heddle_queue_create, handle(), &options));
    }

    heddle_groups_info groups(Step step = Step::usual) const {
        return detail::result_of<heddle_groups_info>(heddle_device_get_groups, handle(), step == Step::finest ? 1 : 0);
    }
    /// Partitions that share no unit. Each number is rounded up, and one may be 0 for all that is left.
    std::vector<Partition> split(const std::vector<std::uint32_t>& units, Step step = Step::usual) const {
        return detail::split(handle(), units.data(), nullptr, units.size(), step);
    }
    std::vector<Partition> split_by_share(const std::vector<double>& shares, Step step = Step::usual) const {
        return detail::split(handle(), nullptr, shares.data(), shares.size(), step);
    }

    /// A queue on a CUstream or cudaStream_t, which must outlive it and its buffers.
    Queue wrap(void* stream) const {
        return Queue(detail::result_of<heddle_queue*>(heddle_queue_wrap, handle(), stream));
    }

    /// Gives back the released memory that is kept for reuse.
    void trim() const { check(heddle_device_trim(handle())); }

    Module compile(const std::string& source, const CompileOptions& options = {}) const {
        return detail::compile(heddle_compile, handle(), nullptr, source, options);
    }
    Module compile_file(const std::filesystem::path& path, const CompileOptions& options = {}) const {
        return detail::compile(heddle_compile_file, handle(), nullptr, detail::utf8(path), options);
    }
};

inline Device Queue::device() const {
    return Device(detail::result_of<heddle_device*>(heddle_queue_get_device, handle()));
}

}  // namespace heddle
