#include "algorithms/kmeans/chunks/wire.hpp"

#include <concepts>
#include <cstring>
#include <type_traits>

#include "core/cache.hpp"
#include "core/error.hpp"

namespace heddle::algorithms::kmeans {
namespace {

constexpr std::size_t digest_size = 32;

template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

/// Gives `visit` the fields of a struct that has padding or holds memory.
template <class T, class Visit>
void visit_fields(T& value, const Visit& visit) {
    if constexpr (Is<T, Validity>) {
        visit(value.first_key, value.span, value.nodata_key, value.has_nodata);
    } else if constexpr (Is<T, Form>) {
        visit(value.format, value.has_rows, value.type, value.bands, value.is_weighted, value.least, value.greatest,
              value.validity);
    } else if constexpr (Is<T, Grid>) {
        visit(value.exponents, value.places, value.has_float32_terms);
    } else if constexpr (Is<T, Pass>) {
        visit(value.question, value.form, value.cell_count, value.windows, value.centres, value.most_centres,
              value.lineage, value.factors, value.least, value.greatest, value.grid, value.grid_of_squares, value.races,
              value.candidates, value.units_per_mass);
    } else if constexpr (Is<T, Pick>) {
        visit(value.leader, value.row);
    } else {
        visit(value.pass, value.summary.coverage, value.summary.sums, value.summary.peaks, value.summary.picks);
    }
}

template <class T>
concept Flat = std::is_trivially_copyable_v<T> && !Is<T, Validity>;

/// `stream` has copy(address, bytes) and fit(sequence), which carries a sequence's length.
template <class Stream, class T>
void transfer(Stream& stream, T& value) {
    if constexpr (Flat<T>) {
        stream.copy(&value, sizeof value);
    } else if constexpr (requires { value.data(); }) {
        stream.fit(value);
        if constexpr (Flat<typename T::value_type>) {
            stream.copy(value.data(), value.size() * sizeof(typename T::value_type));
        } else {
            for (auto& item : value) {
                transfer(stream, item);
            }
        }
    } else {
        visit_fields(value, [&](auto&... fields) { (transfer(stream, fields), ...); });
    }
}

struct Writer {
    std::string bytes;

    void copy(const void* from, std::size_t size) {
        if (size != 0) {
            bytes.append(static_cast<const char*>(from), size);
        }
    }
    void fit(const auto& sequence) {
        const std::uint64_t length = sequence.size();
        copy(&length, sizeof length);
    }
};

[[noreturn]] void refuse_bytes(const char* kind) {
    core::fail(HEDDLE_ERROR_ARGUMENT,
               "Expected a {} from Heddle {}, but these bytes are damaged, something else, or from another release. "
               "Pass them on whole, and give every process the same release.",
               kind, heddle_version());
}

struct Reader {
    std::string_view bytes;
    const char* kind;

    void copy(void* to, std::size_t size) {
        if (size > bytes.size()) {
            refuse_bytes(kind);
        }
        bytes.remove_prefix(size == 0 ? 0 : bytes.copy(static_cast<char*>(to), size));
    }
    void fit(auto& sequence) {
        std::uint64_t length = 0;
        copy(&length, sizeof length);
        if (length > bytes.size()) {
            refuse_bytes(kind);
        }
        sequence.resize(length);
    }
};

std::string heading_for(const char* kind) {
    return fmt::format("heddle {} {}\n", heddle_version(), kind);
}

template <class T>
std::string encoded(const T& value, const char* kind) {
    Writer writer{heading_for(kind)};
    transfer(writer, value);
    return writer.bytes + core::digest(writer.bytes);
}

template <class T>
T decoded(std::string_view bytes, const char* kind) {
    const std::string heading = heading_for(kind);
    const std::string_view body = bytes.substr(0, bytes.size() - std::min(bytes.size(), digest_size));
    if (!body.starts_with(heading) || !bytes.ends_with(core::digest(body))) {
        refuse_bytes(kind);
    }
    T value;
    Reader reader{body.substr(heading.size()), kind};
    transfer(reader, value);
    return value;
}

}  // namespace

void Answer::merge(const Answer& other) {
    if (pass != other.pass) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "Summaries must be of one pass, but one is of another. Run each pass on every chunk anew.");
    }
    summary.merge(other.summary);
}

std::string encode(const Pass& pass) {
    return encoded(pass, "pass");
}

std::string encode(const Answer& answer) {
    return encoded(answer, "summary");
}

Pass decode_pass(std::string_view bytes) {
    return decoded<Pass>(bytes, "pass");
}

Answer decode_answer(std::string_view bytes) {
    return decoded<Answer>(bytes, "summary");
}

}  // namespace heddle::algorithms::kmeans
