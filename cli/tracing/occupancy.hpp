#pragma once

#include <algorithm>
#include <cstdint>

#include "cupti/spool.hpp"

namespace heddle::cli {

/// The share of an SM's warps that blocks of this launch can fill, by the rules of NVIDIA's occupancy calculator. The
/// kernel's function is out of reach here, so the driver cannot be asked.
inline double theoretical_occupancy(const spool::Gpu& gpu, const spool::Work& launch) {
    constexpr std::uint64_t warp = 32;
    constexpr std::uint64_t register_step = 256;
    const auto rounded_up = [](std::uint64_t value, std::uint64_t step) { return (value + step - 1) / step * step; };

    const std::uint64_t threads = std::uint64_t{launch.block[0]} * launch.block[1] * launch.block[2];
    const std::uint64_t block_warps = std::max<std::uint64_t>(rounded_up(threads, warp) / warp, 1);
    const std::uint64_t unit_warps = gpu.unit_threads / warp;
    std::uint64_t blocks = std::min<std::uint64_t>(gpu.unit_blocks, unit_warps / block_warps);
    if (launch.registers != 0) {
        // A warp's registers all come from one scheduler's part of the file.
        const std::uint64_t schedulers = gpu.major == 6 && gpu.minor == 0 ? 2 : 4;
        const std::uint64_t warps =
            gpu.unit_registers / schedulers / rounded_up(launch.registers * warp, register_step);
        blocks = std::min(blocks, warps * schedulers / block_warps);
    }
    if (const std::uint64_t shared = launch.bytes + gpu.reserved_shared_bytes; shared != 0) {
        blocks = std::min(blocks, gpu.unit_shared_bytes / rounded_up(shared, gpu.major >= 8 ? 128 : 256));
    }
    return static_cast<double>(blocks * block_warps) / static_cast<double>(unit_warps);
}

}  // namespace heddle::cli
