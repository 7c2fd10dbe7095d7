#include "core/source/c_headers.hpp"

#include <algorithm>
#include <array>

#include "core/cache.hpp"
#include "core/source/tokens.hpp"

namespace heddle::core {
namespace {

// In these files each definition has one line, so that it can be left out alone.
constexpr std::string_view float_text =
#include "embedded/core/source/headers/float.cuh.inc"
    ;
constexpr std::string_view inttypes_text =
#include "embedded/core/source/headers/inttypes.cuh.inc"
    ;
constexpr std::string_view library_text =
#include "embedded/core/source/headers/library.cuh.inc"
    ;
constexpr std::string_view limits_with_long32 =
#include "embedded/core/source/headers/limits.cuh.inc"
#include "embedded/core/source/headers/long32.cuh.inc"
    ;
constexpr std::string_view limits_with_long64 =
#include "embedded/core/source/headers/limits.cuh.inc"  // NOLINT(readability-duplicate-include)
#include "embedded/core/source/headers/long64.cuh.inc"
    ;
constexpr std::string_view limits_text = sizeof(long) == 8 ? limits_with_long64 : limits_with_long32;
constexpr std::string_view math_text =
#include "embedded/core/source/headers/math.cuh.inc"
    ;
constexpr std::string_view runtime_text =
#include "embedded/core/source/headers/runtime.cuh.inc"
    ;
constexpr std::string_view stddef_text =
#include "embedded/core/source/headers/stddef.cuh.inc"
    ;
constexpr std::string_view stdint_text =
#include "embedded/core/source/headers/stdint.cuh.inc"
    ;

struct Header {
    std::string_view name;
    std::string_view text;
};

constexpr auto headers = std::to_array<Header>({
    {"assert.h", ""},
    {"cassert", ""},
    {"float.h", float_text},
    {"cfloat", float_text},
    {"limits.h", limits_text},
    {"climits", limits_text},
    {"math.h", math_text},
    {"cmath", math_text},
    {"stdbool.h", ""},
    {"cstdbool", ""},
    {"stddef.h", stddef_text},
    {"cstddef", stddef_text},
    {"stdint.h", stdint_text},
    {"cstdint", stdint_text},
    {"stdio.h", library_text},
    {"cstdio", library_text},
    {"stdlib.h", library_text},
    {"cstdlib", library_text},
    {"string.h", library_text},
    {"cstring", library_text},
    {"inttypes.h", inttypes_text},
    {"cinttypes", inttypes_text},
    {"cuda.h", runtime_text},
    {"cuda_runtime.h", runtime_text},
    {"cuda_runtime_api.h", runtime_text},
    {"device_launch_parameters.h", runtime_text},
    {"device_functions.h", runtime_text},
});

// Of "#define NAME ...", "typedef ... NAME;" or "using ::NAME;".
std::string_view name_defined_by(std::string_view line) {
    constexpr std::string_view define = "#define ";
    if (line.starts_with(define)) {
        line.remove_prefix(define.size());
        return {line.begin(), std::ranges::find_if_not(line, is_word_character)};
    }
    line = line.substr(0, line.find(';'));
    return line.substr(line.find_last_of(" :") + 1);
}

template <class Predicate>
std::string lines_where(std::string_view text, Predicate keep) {
    std::string kept;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
        if (keep(line)) {
            kept += line;
        }
        text.remove_prefix(line.size());
    }
    return kept;
}

}  // namespace

bool is_c_header(std::string_view name) {
    return std::ranges::find(headers, name, &Header::name) != headers.end();
}

std::string c_header_alias(std::string_view name) {
    return std::string("heddle/c/").append(name);
}

NamedTexts c_headers(const Declarations& declared, const NameSet& taken) {
    NamedTexts texts;
    for (const Header& header : headers) {
        const std::string alias = c_header_alias(header.name);
        if (!taken.contains(header.name)) {
            texts.emplace_back(header.name, "#include <" + alias + ">\n");
        }
        texts.emplace_back(alias, lines_where(header.text, [&](std::string_view line) {
                               return !declared.certain_aliases.contains(name_defined_by(line));
                           }));
    }
    return texts;
}

std::string implicit_definitions(const Declarations& declared) {
    std::string definitions;
    for (const std::string_view text : {stdint_text, limits_text, float_text, math_text}) {
        definitions += lines_where(text, [&](std::string_view line) {
            return (line.starts_with("#define ") || line.starts_with("typedef ")) &&
                   !declared.own_names.contains(name_defined_by(line));
        });
    }
    return definitions;
}

std::string c_headers_digest() {
    std::string all;
    for (const Header& header : headers) {
        all.append(header.name).append(header.text);
    }
    return digest(all);
}

}  // namespace heddle::core
