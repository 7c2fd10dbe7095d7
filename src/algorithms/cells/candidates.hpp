#pragma once

#include <array>

#include "algorithms/cells/resident.hpp"
#include "cpu/simd_level.hpp"
#include "tuning/choice.hpp"

namespace heddle::algorithms {

/// On the CPU, a built-in's candidates are the processor's SIMD levels. On a GPU it has its portable kernels.

template <class Run>
const char* run_chosen(tuning::Task task, const core::Queue& queue, const Run& run) {
    std::array<tuning::Way, 3> ways{};
    const auto levels = cpu::simd_levels();
    const std::size_t count = is_cpu(queue) ? levels.size() : 1;
    for (std::size_t way = 0; way < count; ++way) {
        ways[way] = {is_cpu(queue) ? cpu::name_of(levels[way]) : "cuda", ""};
    }
    task.trial = [&](std::size_t way) {
        run(levels[way]);
        return std::string();
    };
    const std::size_t way = tuning::choose_way(task, queue, std::span(ways).first(count));
    run(levels[way]);
    return ways[way].implementation;
}

}  // namespace heddle::algorithms
