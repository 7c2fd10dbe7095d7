#include "scenario/json_place.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

std::string path_of(const std::string& parent, const std::string& key) {
    return parent.empty() ? key : parent + '.' + key;
}

std::string path_of(const std::string& parent, std::size_t index) {
    return fmt::format("{}[{}]", parent, index);
}

/// Follows the parser, which would keep the last of two equal keys without a word.
class KeyWatcher {
public:
    bool operator()(int /*depth*/, Json::parse_event_t event, const Json& parsed) {
        switch (event) {
            case Json::parse_event_t::object_start:
            case Json::parse_event_t::array_start: open(); break;
            case Json::parse_event_t::object_end:
            case Json::parse_event_t::array_end: levels_.pop_back(); break;
            case Json::parse_event_t::key: take_key(parsed.get<std::string>()); break;
            case Json::parse_event_t::value: next_path(); break;
        }
        return true;
    }

private:
    struct Level {
        std::string path;
        std::set<std::string> keys;
        std::string key;
        std::size_t items = 0;
    };

    std::string next_path() {
        if (levels_.empty()) {
            return "";
        }
        constexpr std::size_t most_items = 1024;  // The parser takes time in the square of their number.
        Level& level = levels_.back();
        if (++level.items > most_items) {
            fail("{} has more than {} items.", level.path.empty() ? "it" : level.path, most_items);
        }
        return level.keys.empty() ? path_of(level.path, level.items - 1) : path_of(level.path, level.key);
    }

    void open() {
        constexpr std::size_t most_depth = 32;  // Copying a value recurses.
        if (levels_.size() == most_depth) {
            fail("it is nested more than {} deep.", most_depth);
        }
        levels_.push_back({.path = next_path()});
    }

    void take_key(const std::string& key) {
        Level& level = levels_.back();
        if (!level.keys.insert(key).second) {
            fail("{} is given twice.", path_of(level.path, key));
        }
        level.key = key;
    }

    std::vector<Level> levels_;
};

}  // namespace

Json parse_typed_json(std::string_view text) {
    if (text.size() > std::size_t{1} << 20) {
        fail("it has over 1 MiB.");
    }
    if (text.find('\0') != std::string_view::npos) {
        fail("it has a NUL byte, so it is not UTF-8 text. If it is UTF-16, save it as UTF-8.");
    }
    try {
        return Json::parse(text, KeyWatcher(), /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        fail("it is not valid JSON: {}.", message.substr(message.find(' ') + 1));  // After the exception's number.
    }
}

std::string JsonPlace::name() const {
    return path_.empty() ? "it" : path_;
}

void JsonPlace::expected(std::string_view what) const {
    const std::string shown = value_->dump();
    const bool is_long = shown.size() > 40 && value_->is_structured();
    fail("{} must be {}, but is {}.", name(), what, is_long ? (value_->is_array() ? "a list" : "an object") : shown);
}

const Json& JsonPlace::object() const {
    if (!value_->is_object()) {
        expected("an object");
    }
    return *value_;
}

void JsonPlace::allow_only(std::initializer_list<std::string_view> keys) const {
    for (const auto& entry : object().items()) {
        if (std::ranges::count(keys, entry.key()) == 0) {
            fail("{} has the unknown key \"{}\". It may have: {}.", name(), entry.key(), fmt::join(keys, ", "));
        }
    }
}

std::optional<JsonPlace> JsonPlace::find(const std::string& key) const {
    return object().contains(key) ? std::optional(JsonPlace(value_->at(key), path_of(path_, key))) : std::nullopt;
}

JsonPlace JsonPlace::at(const std::string& key) const {
    const std::optional<JsonPlace> found = find(key);
    if (!found) {
        fail("{} needs the key \"{}\".", name(), key);
    }
    return *found;
}

std::vector<JsonPlace> JsonPlace::items() const {
    if (!value_->is_array()) {
        expected("a list");
    }
    std::vector<JsonPlace> places;
    for (const Json& item : *value_) {
        places.emplace_back(item, path_of(path_, places.size()));
    }
    return places;
}

std::string JsonPlace::text() const {
    if (!value_->is_string()) {
        expected("text in quotes");
    }
    auto text = value_->get<std::string>();
    if (text.empty() || text.find('\0') != std::string::npos) {
        expected(text.empty() ? "text that is not empty" : "text with no NUL character");
    }
    return text;
}

std::vector<std::string> JsonPlace::texts() const {
    std::vector<std::string> all;
    std::ranges::transform(items(), std::back_inserter(all), &JsonPlace::text);
    return all;
}

double JsonPlace::number() const {
    if (!value_->is_number()) {
        expected("a number");
    }
    return value_->get<double>();
}

std::uint64_t JsonPlace::count(std::uint64_t least, std::uint64_t most) const {
    if (!value_->is_number()) {
        expected("a whole number");
    }
    return parse_count(value_->dump(), name(), least, most);
}

}  // namespace heddle::cli
