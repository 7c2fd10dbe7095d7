#pragma once

#include <array>

#include "algorithms/cells/resident.hpp"
#include "cpu/simd_level.hpp"
#include "tuning/choice.hpp"

namespace heddle::algorithms {

/// On the CPU, a built-in's candidates are the processor's SIMD levels. On a GPU it has its portable kernels.
inline tuning::Candidate choose_kernels(const tuning::ChoicePoint& point) {
    std::array<tuning::Candidate, 3> candidates{};
    std::size_t count = 0;
    if (is_cpu(point.queue)) {
        for (const cpu::SimdLevel level : cpu::simd_levels()) {
            candidates[count++] = {cpu::name_of(level), static_cast<std::int64_t>(level)};
        }
    } else {
        candidates[count++] = {"cuda", 0};
    }
    return tuning::choose(point, std::span(candidates).first(count));
}

inline cpu::SimdLevel simd_level_of(const tuning::Candidate& candidate) {
    return static_cast<cpu::SimdLevel>(candidate.tactic);
}

}  // namespace heddle::algorithms
