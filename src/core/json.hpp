// The JSON that the library reads and writes.
#pragma once

#include <heddle/heddle.h>

#include <nlohmann/json.hpp>
#include <string_view>

namespace heddle::core {

/// Only makes Json a type of Heddle's own.
template <class T, class Enable = void>
struct JsonSerializer : nlohmann::adl_serializer<T, Enable> {};

using Json = nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, std::int64_t, std::uint64_t,
                                  double, std::allocator, JsonSerializer>;

}  // namespace heddle::core

/// nlohmann's own allocates a stack, and so ends the process where memory is short. Ours nest too little to need one.
template <>
inline void heddle::core::Json::json_value::destroy(value_t t) {
    switch (t) {
        case value_t::object: delete object; break;
        case value_t::array: delete array; break;
        case value_t::string: delete string; break;
        case value_t::binary: delete binary; break;
        default: break;
    }
}

namespace heddle::core {

/// In place of nlohmann's braces, which leak the object where memory is short.
Json object_of(std::initializer_list<std::pair<const char*, Json>> fields);

/// In place of ==, which allocates and may not throw.
bool is_text(const Json& json, std::string_view text);

/// For what users store and edit. It also refuses what the parser would lose without a word, and what would take it
/// long. A refusal has `status`, and gives the cause alone, as the end of a sentence about the file.
Json parse_stored_json(std::string_view text, heddle_status status);

}  // namespace heddle::core
