#include "core/utf8.hpp"

#include "core/json.hpp"

namespace heddle::core {

bool is_utf8(const std::string& text) {
    try {
        return !Json(text).dump().empty();
    } catch (const Json::type_error&) {
        return false;
    }
}

}  // namespace heddle::core
