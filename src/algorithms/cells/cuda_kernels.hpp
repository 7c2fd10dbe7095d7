#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/module.hpp"

namespace heddle::algorithms {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

using Defines = std::vector<std::string>;

/// `files` is a built-in's source and then its own headers. The macro CELL names `type`.
core::Source source_of(std::span<const EmbeddedFile> files, heddle_type type, Defines defines = {});

/// A built-in's CUDA kernels for one cell type and set of macros, which are compiled once for each device.
class CudaKernels {
public:
    /// `files` lives as long as the process.
    CudaKernels(core::Queue& queue, std::span<const EmbeddedFile> files, heddle_type cell_type,
                const Defines& defines = {});

    /// `used` is the memory, if not null, that the arguments refer to.
    template <class... Arguments>
    void launch(std::string_view name, const core::LaunchShape& shape, std::initializer_list<core::Memory*> used,
                Arguments... arguments) const {
        std::array<void*, sizeof...(Arguments)> parameters{static_cast<void*>(&arguments)...};
        launch_packed(name, shape, used, parameters.data(), {sizeof(Arguments)...});
    }

private:
    void launch_packed(std::string_view name, const core::LaunchShape& shape, std::initializer_list<core::Memory*> used,
                       void** parameters, std::initializer_list<std::uint64_t> sizes) const;

    core::Queue& queue_;
    core::Module& module_;
};

/// New memory on the queue's device.
std::shared_ptr<core::Memory> copy_of(core::Queue& queue, std::span<const std::byte> bytes);
std::shared_ptr<core::Memory> zeroed(core::Queue& queue, std::uint64_t bytes);

inline core::LaunchShape line_of_blocks(std::uint64_t blocks, std::uint32_t threads, std::uint64_t shared_bytes = 0) {
    return {{static_cast<std::uint32_t>(blocks), 1, 1}, {threads, 1, 1}, static_cast<std::uint32_t>(shared_bytes)};
}

/// A thread for each of `count` things, in whole blocks.
inline core::LaunchShape threads_for(std::uint64_t count, std::uint32_t threads) {
    return line_of_blocks((count + threads - 1) / threads, threads);
}

}  // namespace heddle::algorithms
