#include "core/source/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "core/source/symbols.hpp"

namespace heddle::core {
namespace {

constexpr std::string_view prelude =
#include "embedded/core/source/probe.cuh.inc"
    ;

// How the mangled name of a heddle_probe::fact begins, up to its template arguments.
constexpr std::string_view fact_name = "12heddle_probe4factI";

// As in probe.cuh.
enum class Kind : std::uint8_t { end, none, boolean, signed_integer, unsigned_integer, real, structure };
constexpr std::uint64_t pointer_flag = 1;
constexpr std::uint64_t const_flag = 2;

struct NamedType {
    std::string_view name;
    heddle_type type;
};

// The types that CUDA declares as structs. One of the source's own by such a name must have their size too.
constexpr auto vector_stems = std::to_array<NamedType>({
    {"char", HEDDLE_TYPE_INT8},
    {"uchar", HEDDLE_TYPE_UINT8},
    {"short", HEDDLE_TYPE_INT16},
    {"ushort", HEDDLE_TYPE_UINT16},
    {"int", HEDDLE_TYPE_INT32},
    {"uint", HEDDLE_TYPE_UINT32},
    {"dim", HEDDLE_TYPE_UINT32},
    {"long", sizeof(long) == 8 ? HEDDLE_TYPE_INT64 : HEDDLE_TYPE_INT32},  // A kernel's is the host's.
    {"ulong", sizeof(long) == 8 ? HEDDLE_TYPE_UINT64 : HEDDLE_TYPE_UINT32},
    {"longlong", HEDDLE_TYPE_INT64},
    {"ulonglong", HEDDLE_TYPE_UINT64},
    {"float", HEDDLE_TYPE_FLOAT32},
    {"double", HEDDLE_TYPE_FLOAT64},
    {"__half", HEDDLE_TYPE_FLOAT16},
    {"__nv_bfloat16", HEDDLE_TYPE_BFLOAT16},
});

void recognise_vector(Parameter& parameter, std::string_view demangled) {
    const std::string_view name = demangled.substr(0, demangled.find_first_of(" *&"));
    for (const auto& [stem, type] : vector_stems) {
        const std::uint64_t lanes = parameter.lane.size / type_size(type);
        const std::string vector = fmt::format("{}{}", stem, lanes);
        const bool is_lone_half = name == stem && lanes == 1;
        const bool is_vector = name == vector || name == vector + "_16a" || name == vector + "_32a";
        const bool is_own_name = stem == "dim" ? lanes != 3 : lanes > (stem.starts_with("__") ? 2 : 4);
        if ((is_lone_half || is_vector) && !is_own_name && lanes * type_size(type) == parameter.lane.size) {
            parameter.lane = Element::of(type);
            parameter.lanes = static_cast<std::uint32_t>(lanes);
            return;
        }
    }
}

Element element_of(Kind kind, std::uint64_t size) {
    const auto with_size = [&](std::initializer_list<heddle_type> types) {
        const auto* type = std::ranges::find(types, size, type_size);
        return Element{type == types.end() ? heddle_type{HEDDLE_TYPE_STRUCT} : *type, size};
    };
    switch (kind) {
        case Kind::none: return {};
        case Kind::boolean: return with_size({HEDDLE_TYPE_BOOL});
        case Kind::signed_integer:
            return with_size({HEDDLE_TYPE_INT8, HEDDLE_TYPE_INT16, HEDDLE_TYPE_INT32, HEDDLE_TYPE_INT64});
        case Kind::unsigned_integer:
            return with_size({HEDDLE_TYPE_UINT8, HEDDLE_TYPE_UINT16, HEDDLE_TYPE_UINT32, HEDDLE_TYPE_UINT64});
        case Kind::real: return with_size({HEDDLE_TYPE_FLOAT32, HEDDLE_TYPE_FLOAT64});
        default: return {HEDDLE_TYPE_STRUCT, size};
    }
}

// The last template argument of a fact. Empty for a symbol that is too long for the demangler.
std::string type_in(const std::string& symbol) {
    const std::string text = demangle(symbol);
    std::size_t start = 0;
    for (int numbers = 0; numbers < 5; ++numbers) {
        start = text.find(", ", start);
        if (start == std::string::npos) {
            return {};
        }
        start += 2;
    }
    return text.substr(start, text.find_last_not_of(' ', text.size() - 2) + 1 - start);
}

// "const float*" for "float const*".
std::string with_leading_const(std::string type) {
    constexpr std::string_view trailing = " const";
    const std::size_t arguments_end = type.rfind('>') + 1;
    if (const std::size_t at = type.find(trailing, arguments_end); at < type.find_first_of("*&(", arguments_end)) {
        return "const " + type.erase(at, trailing.size());
    }
    return type;
}

// By index. The mark that ends a kernel's parameters is null.
std::map<std::uint64_t, std::optional<Parameter>> facts_for(const Translation& translation, std::uint64_t question) {
    std::map<std::uint64_t, std::optional<Parameter>> facts;
    const std::string opening = fmt::format("{}Ly{}E", fact_name, question);
    for (const auto& [symbol, in_constant_memory] : translation.variables) {
        std::size_t at = symbol.find(opening);
        if (at == std::string::npos) {
            continue;
        }
        at += fact_name.size();
        std::array<std::uint64_t, 4> numbers{};
        for (std::uint64_t& number : numbers) {
            at = symbol.find("ELy", at) + 3;
            std::from_chars(symbol.data() + at, symbol.data() + symbol.size(), number);
        }
        const auto [index, kind, size, flags] = numbers;
        std::optional<Parameter>& fact = facts[index];
        if (static_cast<Kind>(kind) == Kind::end) {
            continue;
        }
        fact = Parameter{.lane = element_of(static_cast<Kind>(kind), size),
                         .is_pointer = (flags & pointer_flag) != 0,
                         .is_const = (flags & const_flag) != 0};
        const std::string type = type_in(symbol);
        if (fact->lane.type == HEDDLE_TYPE_STRUCT) {
            recognise_vector(*fact, type);
        }
        fact->spelling = type.empty() ? fact->lane.name() + (fact->is_pointer ? "*" : "") : with_leading_const(type);
    }
    return facts;
}

}  // namespace

std::string_view probe_prelude() {
    return prelude;
}

bool is_probe_symbol(const std::string& symbol) {
    return symbol.find(fact_name) != std::string::npos;
}

std::uint64_t Probe::ask_kernel(std::string_view expression) {
    text_ += fmt::format("static_assert(sizeof(heddle_probe::heddle_kernel<{}>({})), \"\");\n", questions_, expression);
    return questions_++;
}

std::uint64_t Probe::ask_variable(std::string_view name) {
    text_ += fmt::format("static_assert(sizeof(heddle_probe::HeddleVariable<{}, decltype(::{})>), \"\");\n", questions_,
                         name);
    return questions_++;
}

// A qualified name follows a using-directive only if the namespace has no such member itself. An unnamed namespace
// is reached by such a directive too, so there the name would be ambiguous.
void Probe::allow_absence(const Declaration& declaration) {
    if (declaration.in_unnamed_namespace) {
        return;
    }
    std::string closing;
    for (std::string_view scope = declaration.scope; !scope.empty(); scope.remove_prefix(scope.find(':') + 2)) {
        text_ += fmt::format("namespace {} {{ ", scope.substr(0, scope.find(':')));
        closing += " }";
    }
    text_ += fmt::format("namespace heddle_absent_{0} {{ enum {{ {1} }}; }} using namespace heddle_absent_{0};{2}\n",
                         questions_, declaration.name, closing);
}

std::optional<std::vector<Parameter>> kernel_answer(const Translation& translation, std::uint64_t question) {
    std::vector<Parameter> parameters;
    for (auto& [index, fact] : facts_for(translation, question)) {
        if (index != parameters.size()) {
            break;
        }
        if (!fact) {
            return parameters;
        }
        parameters.push_back(std::move(*fact));
    }
    return std::nullopt;
}

std::optional<Parameter> variable_answer(const Translation& translation, std::uint64_t question) {
    return facts_for(translation, question)[0];
}

}  // namespace heddle::core
