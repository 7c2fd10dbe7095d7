#include "core/value.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/reals.hpp"

namespace heddle::core {
namespace {

static_assert(std::endian::native == std::endian::little, "A narrow number is the first bytes of a wide one.");

bool is_number(const Value& value) {
    return value.kind == HEDDLE_VALUE_INTEGER || value.kind == HEDDLE_VALUE_UNSIGNED || value.kind == HEDDLE_VALUE_REAL;
}

/// Needs a StandardFloatMode.
long double exact_number(const Value& value) {
    static_assert(std::numeric_limits<long double>::digits >= 64, "It must hold every 64-bit integer.");
    switch (value.kind) {
        case HEDDLE_VALUE_INTEGER: return static_cast<long double>(static_cast<std::int64_t>(value.bits));
        case HEDDLE_VALUE_UNSIGNED: return static_cast<long double>(value.bits);
        default: return std::bit_cast<double>(value.bits);
    }
}

template <class Integer>
std::uint64_t integer_bits(const Value& value, heddle_type type) {
    using Limits = std::numeric_limits<Integer>;
    const long double number = exact_number(value);
    if (!(number >= Limits::min() && number <= Limits::max()) || static_cast<Integer>(number) != number) {
        fail(HEDDLE_ERROR_ARGUMENT, "Expected {}, a whole number from {} to {}, but received {}.", type_name(type),
             +Limits::min(), +Limits::max(), value.describe());
    }
    return static_cast<std::uint64_t>(static_cast<Integer>(number));
}

[[noreturn]] void refuse_overflow(const Value& value, heddle_type type, double largest) {
    fail(HEDDLE_ERROR_ARGUMENT, "Expected {}, which reaches {:.5g}, but received {}.", type_name(type), largest,
         value.describe());
}

std::uint64_t float32_bits(const Value& value) {
    const long double number = exact_number(value);
    const auto rounded = static_cast<float>(number);
    if (std::isinf(rounded) && !std::isinf(number)) {
        refuse_overflow(value, HEDDLE_TYPE_FLOAT32, std::numeric_limits<float>::max());
    }
    return std::bit_cast<std::uint32_t>(rounded);
}

/// Rounds once, with ties to even. Going through float32 would round twice.
std::uint64_t half_bits(const Value& value, heddle_type type, int fraction_bits) {
    const int bias = (1 << (14 - fraction_bits)) - 1;
    const long double number = exact_number(value);
    const std::uint64_t sign = std::signbit(number) ? 0x8000 : 0;
    const std::uint64_t infinity = 0x7FFF >> fraction_bits << fraction_bits;
    const long double magnitude = std::fabs(number);
    if (!std::isfinite(magnitude)) {
        return std::isnan(magnitude) ? 0x7FFF : sign | infinity;
    }
    const int exponent = magnitude == 0 ? 1 - bias : std::max(std::ilogb(magnitude), 1 - bias);
    // The significand's leading bit, and a carry out of it, each add one to the exponent's field.
    const auto significand = static_cast<std::uint64_t>(std::llrint(std::ldexp(magnitude, fraction_bits - exponent)));
    const std::uint64_t bits = (static_cast<std::uint64_t>(exponent + bias - 1) << fraction_bits) + significand;
    if (bits >= infinity) {
        refuse_overflow(value, type, std::ldexp(2 - std::ldexp(1.0, -fraction_bits), bias));
    }
    return sign | bits;
}

std::uint64_t number_bits(const Value& value, heddle_type type) {
    switch (type) {
        case HEDDLE_TYPE_INT8: return integer_bits<std::int8_t>(value, type);
        case HEDDLE_TYPE_UINT8: return integer_bits<std::uint8_t>(value, type);
        case HEDDLE_TYPE_INT16: return integer_bits<std::int16_t>(value, type);
        case HEDDLE_TYPE_UINT16: return integer_bits<std::uint16_t>(value, type);
        case HEDDLE_TYPE_INT32: return integer_bits<std::int32_t>(value, type);
        case HEDDLE_TYPE_UINT32: return integer_bits<std::uint32_t>(value, type);
        case HEDDLE_TYPE_INT64: return integer_bits<std::int64_t>(value, type);
        case HEDDLE_TYPE_UINT64: return integer_bits<std::uint64_t>(value, type);
        case HEDDLE_TYPE_BOOL: return integer_bits<bool>(value, type);
        case HEDDLE_TYPE_FLOAT16: return half_bits(value, type, 10);
        case HEDDLE_TYPE_BFLOAT16: return half_bits(value, type, 7);
        case HEDDLE_TYPE_FLOAT32: return float32_bits(value);
        case HEDDLE_TYPE_FLOAT64: return std::bit_cast<std::uint64_t>(static_cast<double>(exact_number(value)));
        default: fail(HEDDLE_ERROR_INTERNAL, "A number cannot become {}.", type_name(type));
    }
}

void read_number(const std::byte* bytes, heddle_type type, Value& number) {
    const auto hold = [&]<class T>(T stored) {
        if constexpr (std::floating_point<T>) {
            number.kind = HEDDLE_VALUE_REAL;
            number.bits = std::bit_cast<std::uint64_t>(stored);
        } else {
            number.kind = std::is_signed_v<T> ? HEDDLE_VALUE_INTEGER : HEDDLE_VALUE_UNSIGNED;
            number.bits = static_cast<std::uint64_t>(+stored);
        }
    };
    switch (type) {
        case HEDDLE_TYPE_INT8: hold(stored_at<std::int8_t>(bytes)); break;
        case HEDDLE_TYPE_INT16: hold(stored_at<std::int16_t>(bytes)); break;
        case HEDDLE_TYPE_UINT16: hold(stored_at<std::uint16_t>(bytes)); break;
        case HEDDLE_TYPE_INT32: hold(stored_at<std::int32_t>(bytes)); break;
        case HEDDLE_TYPE_UINT32: hold(stored_at<std::uint32_t>(bytes)); break;
        case HEDDLE_TYPE_INT64: hold(stored_at<std::int64_t>(bytes)); break;
        case HEDDLE_TYPE_UINT64: hold(stored_at<std::uint64_t>(bytes)); break;
        case HEDDLE_TYPE_FLOAT16:
        case HEDDLE_TYPE_BFLOAT16:
        case HEDDLE_TYPE_FLOAT32:
        case HEDDLE_TYPE_FLOAT64: hold(real_at(type, bytes)); break;
        default: hold(stored_at<std::uint8_t>(bytes)); break;
    }
}

/// A struct is known by its size alone. Numbers are never taken for numbers of another type.
bool has_layout(const Array& given, Element lane, std::uint32_t lanes) {
    return given.buffer == nullptr && given.bytes() == lane.size * lanes &&
           (lane.type == HEDDLE_TYPE_STRUCT || given.element == lane ||
            (lanes > 1 && given.element.type == HEDDLE_TYPE_STRUCT));
}

}  // namespace

std::string Value::describe() const {
    switch (kind) {
        case HEDDLE_VALUE_INTEGER: return fmt::format("the number {}", static_cast<std::int64_t>(bits));
        case HEDDLE_VALUE_UNSIGNED: return fmt::format("the number {}", bits);
        case HEDDLE_VALUE_REAL: return fmt::format("the number {}", std::bit_cast<double>(bits));
        case HEDDLE_VALUE_NULL: return "a null pointer";
        case HEDDLE_VALUE_ARRAY:
        case HEDDLE_VALUE_STRUCT: break;
        default: return description;
    }
    if (kind == HEDDLE_VALUE_STRUCT && array.buffer == nullptr) {
        return array.element.type == HEDDLE_TYPE_STRUCT
                   ? fmt::format("a {}-byte struct", array.bytes())
                   : fmt::format("{} {} by value", array.count, array.element.name());
    }
    return fmt::format("{} of {} {}", array.buffer == nullptr ? "an array" : "a buffer", array.count,
                       array.element.name());
}

std::span<const std::byte> convert(const Value& value, Element lane, std::uint32_t lanes, std::uint64_t& scratch) {
    const bool takes_number = lanes == 1 && lane.type != HEDDLE_TYPE_STRUCT;
    if (takes_number && is_number(value)) {
        const StandardFloatMode float_mode;
        scratch = number_bits(value, lane.type);
        return std::as_bytes(std::span(&scratch, 1)).first(lane.size);
    }
    if (value.kind == HEDDLE_VALUE_STRUCT && has_layout(value.array, lane, lanes)) {
        return {value.array.host, value.array.bytes()};
    }
    if (takes_number) {
        fail(HEDDLE_ERROR_ARGUMENT, "Expected a number ({}), but received {}.", lane.name(), value.describe());
    }
    fail(HEDDLE_ERROR_ARGUMENT, "Expected a {}-byte struct{} by value, but received {}.", lane.size * lanes,
         lanes > 1 ? fmt::format(" or {} {}", lanes, lane.name()) : "", value.describe());
}

void convert_array(const Array& source, const Array& destination) {
    const auto describe = [](const Array& array) {
        return Value{.kind = HEDDLE_VALUE_ARRAY, .array = array}.describe();
    };
    const auto holds_numbers = [](const Array& array) {
        return array.buffer == nullptr && array.element.type != HEDDLE_TYPE_STRUCT;
    };
    if (!holds_numbers(source) || !holds_numbers(destination) || source.count != destination.count ||
        destination.read_only) {
        fail(HEDDLE_ERROR_ARGUMENT,
             "Cannot convert {} into {}{}. Expected two host arrays of equally many numbers, the second writable.",
             describe(source), describe(destination), destination.read_only ? " that is read-only" : "");
    }
    const StandardFloatMode float_mode;
    Value number;
    std::uint64_t index = 0;
    try {
        for (; index < source.count; ++index) {
            read_number(source.host + (index * source.element.size), source.element.type, number);
            const std::uint64_t bits = number_bits(number, destination.element.type);
            std::memcpy(destination.host + (index * destination.element.size), &bits, destination.element.size);
        }
    } catch (const Error& error) {
        fail(error.status(), "Cannot convert element {}. {}", index, error.what());
    }
}

}  // namespace heddle::core
