// What source text seems to declare, read with no preprocessor. It saves compiler runs and supplies the names of
// parameters. Nothing relies on it for a type, or for whether a kernel exists.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::core {

struct Declaration {
    std::string scope;  ///< "image::detail::", or empty.
    std::string name;
    bool in_unnamed_namespace = false;
    bool is_template = false;
    std::vector<std::string> parameter_names;  ///< Empty for one that has none.

    std::string qualified_name() const { return scope + name; }
};

using NameSet = std::set<std::string, std::less<>>;

struct Declarations {
    std::vector<Declaration> kernels;
    std::vector<Declaration> variables;
    NameSet scopes;
    /// Macros, global type aliases and initialised names, which would clash with the same from a C header.
    NameSet own_names;
    /// The global type aliases among them that lie under no #if.
    NameSet certain_aliases;

    void scan(std::string_view text);

    /// For the kernel `name` with `count` parameters. A name is empty where the text leaves any doubt.
    std::vector<std::string> parameter_names(std::string_view name, std::size_t count) const;
};

/// "a::b" for "a::b<int>" and "a::b(int)".
std::string_view without_arguments(std::string_view name);

/// "b" for "a::b".
std::string_view without_scope(std::string_view name);

}  // namespace heddle::core
