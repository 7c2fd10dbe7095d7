#pragma once

#include <heddle/heddle.h>

#include "abi/handles.hpp"
#include "core/error.hpp"
#include "core/value.hpp"

namespace heddle::abi {

inline core::Value read_value(const heddle_value& value) {
    const heddle_value_kind kind = value.kind;
    switch (kind) {
        case HEDDLE_VALUE_INTEGER: return {.kind = kind, .number = static_cast<long double>(value.as.integer)};
        case HEDDLE_VALUE_UNSIGNED:
            return {.kind = kind, .number = static_cast<long double>(value.as.unsigned_integer)};
        case HEDDLE_VALUE_REAL: return {.kind = kind, .number = value.as.real};
        case HEDDLE_VALUE_ARRAY:
        case HEDDLE_VALUE_STRUCT: return {.kind = kind, .array = read_array(value.as.array, "The array")};
        case HEDDLE_VALUE_NULL: return {.kind = kind};
        case HEDDLE_VALUE_OTHER:
            return {.kind = kind, .description = value.as.description == nullptr ? "an object" : value.as.description};
        default:
            core::fail(HEDDLE_ERROR_ARGUMENT, "A value needs one of HEDDLE_VALUE_* as its kind, but has {}.", kind);
    }
}

}  // namespace heddle::abi
