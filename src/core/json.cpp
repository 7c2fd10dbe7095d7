#include "core/json.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace heddle::core {
namespace {

constexpr std::size_t most_depth = 32;    ///< Copying a value recurses.
constexpr std::size_t most_fields = 256;  ///< An ordered object is searched from its start.

/// Reads the text once before it is parsed. The parser's own callback takes time in the square of a list's length.
class Inspector final : public nlohmann::json_sax<Json> {
public:
    Inspector(std::string_view text, heddle_status status) : text_(text), status_(status) {}

    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return open(); }
    bool start_array(std::size_t /*size*/) override { return open(); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool string(string_t& value) override {
        if (value.find('\0') != std::string::npos) {
            fail(status_, "it has text with a NUL character.");
        }
        return true;
    }

    /// Of a field that stands twice, as after a careless merge, the parser would keep the last.
    bool key(string_t& name) override {
        if (!fields_.back().insert(name).second) {
            fail(status_, "one object has the field {} twice.", Json(name).dump());
        }
        if (fields_.back().size() > most_fields) {
            fail(status_, "one object has more than {} fields.", most_fields);
        }
        return string(name);
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const Json::exception& error) override {
        if (dynamic_cast<const Json::out_of_range*>(&error) != nullptr) {
            fail(status_, "it has a number that is out of range.");
        }
        if (position > text_.size() && !fields_.empty()) {
            fail(status_, "it is truncated: the JSON ends too soon.");
        }
        fail(status_, "it is not JSON in UTF-8, from line {} on.",
             1 + std::ranges::count(text_.substr(0, position - 1), '\n'));
    }

private:
    bool open() {
        if (fields_.size() == most_depth) {
            fail(status_, "it is nested more than {} deep.", most_depth);
        }
        fields_.emplace_back();
        return true;
    }

    bool close() {
        fields_.pop_back();
        return true;
    }

    std::string_view text_;
    heddle_status status_;
    std::vector<std::set<std::string>> fields_;  ///< Of each object or list that is open.
};

}  // namespace

Json object_of(std::initializer_list<std::pair<const char*, Json>> fields) {
    Json object = Json::object();
    for (const auto& [name, value] : fields) {
        object[name] = value;
    }
    return object;
}

bool is_text(const Json& json, std::string_view text) {
    return json.is_string() && json.get_ref<const std::string&>() == text;
}

Json parse_stored_json(std::string_view text, heddle_status status) {
    // The parser would take it for the end, and a rewrite would lose the rest.
    if (text.find('\0') != std::string_view::npos) {
        fail(status, "it is not JSON in UTF-8: it has a NUL byte, as a damaged or UTF-16 file has.");
    }
    Inspector inspector(text, status);
    Json::sax_parse(text, &inspector);
    return Json::parse(text);
}

}  // namespace heddle::core
