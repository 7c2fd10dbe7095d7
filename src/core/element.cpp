#include "core/element.hpp"

#include <array>

#include "core/error.hpp"

namespace heddle::core {
namespace {

struct TypeFacts {
    const char* name;
    std::uint64_t size;
};

// Indexed by heddle_type.
constexpr auto type_facts = std::to_array<TypeFacts>({
    {"unknown", 0},
    {"int8", 1},
    {"uint8", 1},
    {"int16", 2},
    {"uint16", 2},
    {"int32", 4},
    {"uint32", 4},
    {"int64", 8},
    {"uint64", 8},
    {"float16", 2},
    {"bfloat16", 2},
    {"float32", 4},
    {"float64", 8},
    {"bool", 1},
    {"struct", 0},
});

const TypeFacts& facts_of(heddle_type type) {
    const auto index = static_cast<std::size_t>(type);
    return type_facts[index < type_facts.size() ? index : 0];
}

}  // namespace

const char* type_name(heddle_type type) {
    return facts_of(type).name;
}

std::uint64_t type_size(heddle_type type) {
    return facts_of(type).size;
}

Element Element::of(heddle_type type, std::uint64_t struct_size) {
    if (type == HEDDLE_TYPE_STRUCT) {
        if (struct_size == 0) {
            fail(HEDDLE_ERROR_ARGUMENT, "An array of structs needs the size of one, but struct_size is 0.");
        }
        return {type, struct_size};
    }
    if (type_size(type) == 0) {
        fail(HEDDLE_ERROR_ARGUMENT, "An array needs one of the HEDDLE_TYPE_* values as its type, but has {}.", type);
    }
    return {type, type_size(type)};
}

std::string Element::name() const {
    return type == HEDDLE_TYPE_STRUCT ? fmt::format("{}-byte struct", size) : type_name(type);
}

}  // namespace heddle::core
