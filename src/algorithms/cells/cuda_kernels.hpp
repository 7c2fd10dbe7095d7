#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>

#include "core/device.hpp"
#include "core/module.hpp"

namespace heddle::algorithms {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

/// `files` is a built-in's source and then its own headers.
core::Source source_of(std::span<const EmbeddedFile> files, heddle_type type);

/// A built-in's CUDA kernels for one cell type, which are compiled once for each device.
class CudaKernels {
public:
    /// `files` lives as long as the process.
    CudaKernels(core::Queue& queue, std::span<const EmbeddedFile> files, heddle_type cell_type);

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

inline core::LaunchShape line_of_blocks(std::uint64_t blocks, std::uint32_t threads, std::uint64_t shared_bytes = 0) {
    return {{static_cast<std::uint32_t>(blocks), 1, 1}, {threads, 1, 1}, static_cast<std::uint32_t>(shared_bytes)};
}

}  // namespace heddle::algorithms
