#include "core/source/declarations.hpp"

#include <algorithm>
#include <initializer_list>
#include <optional>
#include <span>

#include "core/source/tokens.hpp"

namespace heddle::core {
namespace {

using Tokens = std::span<const Token>;
using Words = std::initializer_list<std::string_view>;

bool is_one_of(const Token& token, Words words) {
    return std::ranges::find(words, token.text) != words.end();
}

bool has_any(Tokens tokens, Words words) {
    return std::ranges::any_of(tokens, [&](const Token& token) { return is_one_of(token, words); });
}

// The index of the bracket that closes tokens[open], or the number of tokens.
std::size_t closing(Tokens tokens, std::size_t open) {
    const bool is_angle = tokens[open] == "<";
    int depth = 0;
    for (std::size_t i = open; i < tokens.size(); ++i) {
        depth += is_one_of(tokens[i], {"(", "[", "{"}) || (is_angle && tokens[i] == "<") ? 1 : 0;
        depth -= is_one_of(tokens[i], {")", "]", "}"}) || (is_angle && tokens[i] == ">") ? 1 : 0;
        if (depth == 0) {
            return i;
        }
    }
    return tokens.size();
}

std::vector<Tokens> split_at_commas(Tokens tokens) {
    std::vector<Tokens> parts;
    std::size_t start = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        if (is_one_of(tokens[i], {"(", "[", "<"})) {
            i = closing(tokens, i);
        } else if (tokens[i] == ",") {
            parts.push_back(tokens.subspan(start, i - start));
            start = i + 1;
        }
    }
    if (start < tokens.size()) {
        parts.push_back(tokens.subspan(start));
    }
    return parts;
}

bool takes_arguments_but_is_no_name(const Token& token) {
    return is_one_of(token, {"__launch_bounds__", "__maxnreg__", "__cluster_dims__", "__attribute__", "__align__",
                             "alignas", "decltype", "noexcept"});
}

struct Declarator {
    std::string_view name;
    bool is_function = false;
};

// Of "const float* __restrict__ x = 0", "int table[4]" or "float (*rows)[4]". The name is empty if there is only a
// type.
Declarator read_declarator(Tokens tokens, bool has_type) {
    Declarator found;
    for (std::size_t i = 0; i < tokens.size() && tokens[i] != "="; ++i) {
        const Token& token = tokens[i];
        const bool is_last = i + 1 == tokens.size();
        if (takes_arguments_but_is_no_name(token) && !is_last) {
            has_type = has_type || token == "decltype";
            i = closing(tokens, i + 1);
        } else if (token == "(" && (is_last || !is_one_of(tokens[i + 1], {"*", "&"}))) {
            found.is_function = i == 0 || tokens[i - 1] != ")";
            break;
        } else if (is_one_of(token, {"<", "["})) {
            i = closing(tokens, i);
        } else if (token == "::") {
            found.name = {};
            has_type = false;
        } else if (is_one_of(token, {"signed", "unsigned", "char", "short", "int", "long", "float", "double"})) {
            has_type = true;
        } else if (token.is_word() &&
                   !is_one_of(token, {"const", "volatile", "__restrict__", "__restrict", "__grid_constant__", "struct",
                                      "class", "enum", "union", "typename", "typedef"})) {
            found.name = has_type ? token.text : std::string_view();
            has_type = true;
        }
    }
    return found;
}

class Scanner {
public:
    explicit Scanner(Declarations& found) : found_(found) {}

    void scan(Tokens all) {
        std::vector<Token> code;
        std::vector<bool> is_conditional;
        int open_ifs = 0;
        for (std::size_t i = 0; i < all.size(); ++i) {
            const auto ahead = [&](std::size_t by) { return i + by < all.size() ? all[i + by].text : ""; };
            if (all[i].directive == 0) {
                code.push_back(all[i]);
                is_conditional.push_back(open_ifs > 0);
                if (ahead(1) == "=" && ahead(2) != "=" && all[i].is_word()) {
                    found_.own_names.emplace(all[i].text);
                }
            } else if (all[i] == "#" && ahead(1) == "define") {
                found_.own_names.emplace(ahead(2));
            } else if (all[i] == "#") {
                open_ifs += ahead(1).starts_with("if") ? 1 : 0;
                open_ifs -= ahead(1) == "endif" ? 1 : 0;
            }
        }
        std::size_t start = 0;
        for (std::size_t i = 0; i < code.size(); ++i) {
            if (code[i] == "(") {
                i = closing(code, i);
            } else if (is_one_of(code[i], {";", "{", "}"})) {
                const Tokens statement = Tokens(code).subspan(start, i - start);
                if (code[i] == "}") {
                    leave_scope();
                } else if (code[i] == ";") {
                    read_alias(statement, is_conditional[i]);
                    read_variables(statement);
                } else if (!enter_scope(statement)) {
                    read_kernel(statement);
                    read_variables(statement);
                    i = closing(code, i);
                }
                start = i + 1;
            }
        }
    }

private:
    Declaration declare(std::string_view name) const {
        Declaration declaration = scopes_.back();
        declaration.name = name;
        return declaration;
    }

    bool enter_scope(Tokens statement) {
        Declaration scope = scopes_.back();
        if (const auto keyword = std::ranges::find(statement, "namespace", &Token::text); keyword != statement.end()) {
            const Tokens name(keyword + 1, statement.end());
            for (const Token& part : name) {
                scope.scope += part.is_word() ? std::string(part.text) + "::" : "";
            }
            scope.in_unnamed_namespace = scope.in_unnamed_namespace || name.empty();
            found_.scopes.insert(scope.scope);
        } else if (statement.size() < 2 || statement[statement.size() - 2] != "extern") {
            return false;
        }
        scopes_.push_back(scope);
        return true;
    }

    void leave_scope() {
        if (scopes_.size() > 1) {
            scopes_.pop_back();
        }
    }

    void read_alias(Tokens statement, bool is_conditional) {
        std::string_view name;
        if (has_any(statement, {"typedef"})) {
            name = read_declarator(statement, false).name;
        } else if (statement.size() > 2 && statement[0] == "using") {
            name = statement[2] == "=" ? statement[1].text : statement.back().text;
        }
        if (!name.empty() && scopes_.back().scope.empty()) {
            found_.own_names.emplace(name);
            if (!is_conditional) {
                found_.certain_aliases.emplace(name);
            }
        }
    }

    void read_kernel(Tokens statement) {
        if (!has_any(statement, {"__global__"})) {
            return;
        }
        // The last list wins, since a macro before it may have had no semicolon.
        std::optional<std::size_t> list;
        for (std::size_t i = 1; i < statement.size(); ++i) {
            if (statement[i] == "(") {
                list = takes_arguments_but_is_no_name(statement[i - 1]) ? list : i;
                i = closing(statement, i);
            }
        }
        if (!list || !statement[*list - 1].is_word()) {
            return;
        }
        Declaration kernel = declare(statement[*list - 1].text);
        kernel.is_template = has_any(statement, {"template"});
        for (const Tokens part : split_at_commas(statement.subspan(*list + 1, closing(statement, *list) - *list - 1))) {
            kernel.parameter_names.emplace_back(read_declarator(part, false).name);
        }
        found_.kernels.push_back(std::move(kernel));
    }

    void read_variables(Tokens statement) {
        if (!has_any(statement, {"__device__", "__constant__", "__managed__"}) ||
            has_any(statement, {"template", "operator", "__shared__"})) {
            return;
        }
        for (const Tokens part : split_at_commas(statement)) {
            const Declarator declarator = read_declarator(part, true);
            if (!declarator.is_function && !declarator.name.empty()) {
                found_.variables.push_back(declare(declarator.name));
            }
        }
    }

    Declarations& found_;
    std::vector<Declaration> scopes_{1};
};

}  // namespace

void Declarations::scan(std::string_view text) {
    Scanner(*this).scan(tokenize(text));
}

std::vector<std::string> Declarations::parameter_names(std::string_view name, std::size_t count) const {
    name = without_arguments(name);
    const auto is_named = [&](const Declaration& kernel) { return kernel.qualified_name() == name; };
    // A macro may have opened the namespace.
    const bool scope_is_known = std::ranges::any_of(kernels, is_named);
    std::optional<std::vector<std::string>> names;
    for (const Declaration& kernel : kernels) {
        if (kernel.parameter_names.size() != count ||
            !(scope_is_known ? is_named(kernel) : kernel.name == without_scope(name))) {
            continue;
        }
        names = names.value_or(kernel.parameter_names);
        for (std::size_t i = 0; i < count; ++i) {
            if ((*names)[i] != kernel.parameter_names[i]) {
                (*names)[i].clear();
            }
        }
    }
    return names.value_or(std::vector<std::string>(count));
}

std::string_view without_arguments(std::string_view name) {
    return name.substr(0, name.find_first_of("<("));
}

std::string_view without_scope(std::string_view name) {
    const std::size_t colon = name.rfind(':');
    return colon == std::string_view::npos ? name : name.substr(colon + 1);
}

}  // namespace heddle::core
