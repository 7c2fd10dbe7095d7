#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/element.hpp"

namespace heddle::core {

/// One parameter of a kernel, as the compiler sees it.
struct Parameter {
    std::string name;      ///< Empty where it is not known.
    std::string spelling;  ///< "const float4*"
    /// The value, or what a pointer points to. A float4 is float32 with 4 lanes, and an enum is its underlying type.
    /// void is HEDDLE_TYPE_NONE; an incomplete struct has size 0; a pointer to a pointer points to uint64.
    Element lane;
    std::uint32_t lanes = 1;
    bool is_pointer = false;
    bool is_const = false;  ///< A pointer to const.

    std::uint64_t element_size() const { return lane.size * lanes; }
    /// The bytes that a launch passes.
    std::uint64_t size() const { return is_pointer ? sizeof(std::uint64_t) : element_size(); }
};

struct Signature {
    std::string name;  ///< As in the source: "image::blur", "scale<float>".
    std::string text;  ///< "saxpy(float a, const float* x, float* y, int n)"
    std::vector<Parameter> parameters;
};

/// How the CPU runs a kernel. Empty for a GPU.
struct Path {
    std::string name;  ///< "vector" or "scalar".
    std::string reason;
};

}  // namespace heddle::core
