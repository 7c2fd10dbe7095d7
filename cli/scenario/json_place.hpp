// Reading JSON that a person typed: every refusal names the place and the cause.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/json.hpp"

namespace heddle::cli {

/// Takes comments and a byte-order mark, and refuses a key that is given twice.
Json parse_typed_json(std::string_view text);

/// A value, and the way to it, such as workloads[1].period_ms. The JSON must outlive it.
class JsonPlace {
public:
    explicit JsonPlace(const Json& value, std::string path = "") : value_(&value), path_(std::move(path)) {}

    const Json& value() const { return *value_; }
    std::string name() const;
    [[noreturn]] void expected(std::string_view what) const;

    /// These three are for an object.
    void allow_only(std::initializer_list<std::string_view> keys) const;
    std::optional<JsonPlace> find(const std::string& key) const;
    JsonPlace at(const std::string& key) const;

    std::vector<JsonPlace> items() const;
    std::string text() const;
    std::vector<std::string> texts() const;
    double number() const;
    std::uint64_t count(std::uint64_t least = 0, std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;

private:
    const Json& object() const;

    const Json* value_;
    std::string path_;
};

}  // namespace heddle::cli
