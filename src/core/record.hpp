// Values as bytes, for cache keys and entries. Lengths are written, so that no two records share an encoding.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace heddle::core {

/// A struct takes part by having `void record_fields(auto& record, T& value)` call record(field, ...).
class RecordWriter {
public:
    template <class... Values>
    RecordWriter& operator()(const Values&... values) {
        (write(values), ...);
        return *this;
    }

    const std::string& bytes() const { return bytes_; }

private:
    template <class T>
    void write(const T& value) {
        if constexpr (std::is_integral_v<T>) {
            const auto number = static_cast<std::uint64_t>(value);
            bytes_.resize(bytes_.size() + sizeof number);
            std::memcpy(&bytes_[bytes_.size() - sizeof number], &number, sizeof number);
        } else if constexpr (std::is_convertible_v<T, std::string_view>) {
            write(std::string_view(value).size());
            bytes_ += value;
        } else if constexpr (requires { value.second; }) {
            (*this)(value.first, value.second);
        } else if constexpr (requires { value.begin(); }) {
            write(value.size());
            for (const auto& item : value) {
                write(item);
            }
        } else {
            T copy = value;
            record_fields(*this, copy);
        }
    }

    std::string bytes_;
};

class RecordReader {
public:
    /// Thrown where the bytes end before the values do.
    struct TooShort : Error {
        using Error::Error;
    };

    explicit RecordReader(std::string_view bytes) : bytes_(bytes) {}

    template <class... Values>
    void operator()(Values&... values) {
        (read(values), ...);
    }

private:
    std::string_view take(std::uint64_t count) {
        if (count > bytes_.size()) {
            throw TooShort(HEDDLE_ERROR_INTERNAL, "Compiled code ends too soon. Empty the cache folder.");
        }
        return std::exchange(bytes_, bytes_.substr(count)).substr(0, count);
    }

    std::uint64_t number() {
        std::uint64_t value = 0;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    template <class T>
    void read(T& value) {
        if constexpr (std::is_integral_v<T>) {
            value = static_cast<T>(number());
        } else if constexpr (std::is_same_v<T, std::string>) {
            value = take(number());
        } else if constexpr (requires { value.second; }) {
            (*this)(value.first, value.second);
        } else if constexpr (requires { value.emplace_back(); }) {
            for (std::uint64_t left = number(); left > 0; --left) {
                read(value.emplace_back());
            }
        } else {
            record_fields(*this, value);
        }
    }

    std::string_view bytes_;
};

}  // namespace heddle::core
