#include "cuda/nvrtc/ptx.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "core/source/tokens.hpp"

namespace heddle::cuda {
namespace {

using Tokens = std::span<const core::Token>;

// A declaration at the top level, from its kind (.entry, .func, .global or .const) to its end.
struct Definition {
    std::string_view kind;
    std::string_view name;
    Tokens rest;
};

bool is_directive(Tokens tokens, std::size_t at) {
    return at > 0 && tokens[at - 1] == ".";
}

// Up to the semicolon or the closing brace that ends it. The name is the first word outside brackets with no dot.
Definition read_definition(Tokens tokens) {
    Definition definition{.kind = tokens.front().text, .rest = tokens};
    int depth = 0;
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const core::Token& token = tokens[at];
        if (token == "(" || token == "{") {
            ++depth;
        } else if (token == ")" || token == "}") {
            --depth;
        } else if (definition.name.empty() && depth == 0 && token.is_word() && !is_directive(tokens, at)) {
            definition.name = token.text;
        }
        const bool ends_pragma = token == ";" && tokens[at - 1].text.starts_with('"');
        if (depth == 0 && (token == "}" || (token == ";" && !ends_pragma))) {
            definition.rest = tokens.first(at + 1);
            break;
        }
    }
    return definition;
}

std::vector<Definition> read_definitions(Tokens tokens) {
    std::vector<Definition> definitions;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const core::Token& token = tokens[at];
        if (is_directive(tokens, at) &&
            (token == "entry" || token == "func" || token == "global" || token == "const")) {
            const Definition definition = read_definition(tokens.subspan(at));
            const bool is_prototype = (token == "entry" || token == "func") && definition.rest.back() == ";";
            const bool is_extern = at > 1 && tokens[at - 2] == "extern";
            if (!is_prototype && !is_extern) {
                definitions.push_back(definition);
            }
            at += definition.rest.size() - 1;
        }
    }
    return definitions;
}

bool is_variable(const Definition& definition) {
    return definition.kind == "global" || definition.kind == "const";
}

}  // namespace

void read_symbols(std::string_view ptx, core::Translation& translation) {
    const std::vector<core::Token> tokens = core::tokenize(ptx);
    const std::vector<Definition> definitions = read_definitions(tokens);
    std::map<std::string_view, const Definition*> by_name;
    for (const Definition& definition : definitions) {
        by_name[definition.name] = &definition;
    }
    for (const Definition& definition : definitions) {
        if (is_variable(definition)) {
            translation.variables.push_back({std::string(definition.name), definition.kind == "const"});
        }
        if (definition.kind != "entry") {
            continue;
        }
        core::Translation::Kernel kernel{.symbol = std::string(definition.name)};
        std::set<const Definition*> reached{&definition};
        for (std::vector<const Definition*> pending{&definition}; !pending.empty();) {
            const Definition& user = *pending.back();
            pending.pop_back();
            if (is_variable(user)) {
                kernel.variables.emplace_back(user.name);
            }
            for (std::size_t at = 1; at < user.rest.size(); ++at) {
                // A register such as %r1 or %tid.x may share its word with a variable.
                const bool is_operand = !is_directive(user.rest, at) && user.rest[at - 1] != "%";
                const auto used = is_operand ? by_name.find(user.rest[at].text) : by_name.end();
                if (used != by_name.end() && reached.insert(used->second).second) {
                    pending.push_back(used->second);
                }
            }
        }
        translation.kernels.push_back(std::move(kernel));
    }
}

}  // namespace heddle::cuda
