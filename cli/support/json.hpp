#pragma once

#include <nlohmann/json.hpp>

#include "support/console.hpp"

namespace heddle::cli {

using Json = nlohmann::ordered_json;

inline void print_json(const Json& json) {
    // A file's name need not be UTF-8.
    print(json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace heddle::cli
