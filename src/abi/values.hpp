#pragma once

#include <heddle/heddle.h>

#include <new>

#include "abi/handles.hpp"
#include "core/error.hpp"
#include "core/value.hpp"

namespace heddle::abi {

/// Fills a new Value in place: copying one that was just written takes longer than all of a launch's checks.
inline void read_value(const heddle_value& value, core::Value& read) {
    read.kind = value.kind;
    switch (value.kind) {
        case HEDDLE_VALUE_INTEGER: read.number = static_cast<long double>(value.as.integer); break;
        case HEDDLE_VALUE_UNSIGNED: read.number = static_cast<long double>(value.as.unsigned_integer); break;
        case HEDDLE_VALUE_REAL: read.number = value.as.real; break;
        case HEDDLE_VALUE_ARRAY:
        case HEDDLE_VALUE_STRUCT: ::new (&read.array) core::Array(read_array(value.as.array, "The array")); break;
        case HEDDLE_VALUE_NULL: break;
        case HEDDLE_VALUE_OTHER:
            read.description = value.as.description == nullptr ? "an object" : value.as.description;
            break;
        default:
            core::fail(HEDDLE_ERROR_ARGUMENT, "A value needs one of HEDDLE_VALUE_* as its kind, but has {}.",
                       value.kind);
    }
}

}  // namespace heddle::abi
