// What a back end supplies in order to get a Compiler. Includes, the C headers, signatures and the cache are shared.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/compiler.hpp"

namespace heddle::core {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

/// The input of one run of a compiler.
struct Unit {
    std::string name;
    std::string text;
    NamedTexts headers;  ///< Found by their exact names, before any folder.
    std::vector<std::string> include_folders;
    std::vector<std::string> flags;
    std::vector<std::string> kernels;  ///< Expressions for kernels to instantiate and to give the symbols of.
    bool uses_system_headers = false;
    /// The compiler may leave out rarely used built-ins to save time. If it then fails, it gets another run.
    bool may_be_lean = false;
};

struct Translation {
    struct Kernel {
        std::string symbol;
        std::vector<std::string> variables;  ///< The symbols of those that its code can reach.
        std::string path;                    ///< On the CPU, "vector" or "scalar".
        std::string path_reason;
    };
    struct Variable {
        std::string symbol;
        bool in_constant_memory = false;
    };

    bool succeeded = false;
    std::string log;
    std::string remedy;  ///< For a failure, where the frontend knows one.
    std::string image;
    std::vector<Kernel> kernels;
    std::vector<Variable> variables;
    std::vector<std::string> requested_symbols;  ///< One for each of Unit::kernels.
};

class Frontend {
public:
    virtual ~Frontend() = default;
    virtual const std::string& architecture() const = 0;
    /// Differs between any two builds of the compiler, or kinds of output. It is part of each cache key.
    virtual const std::string& identity() const = 0;
    /// The vendor's headers, searched after the caller's folders.
    virtual const std::vector<std::filesystem::path>& system_folders() const = 0;
    /// Whether it has headers of its own in place of the vendor's, which then must not be found.
    virtual bool replaces_vendor_headers() const { return false; }
    /// Wrong source is a result. Only a wrong flag or a broken compiler throws.
    virtual Translation translate(const Unit& unit) const = 0;
};

std::shared_ptr<const Compiler> make_compiler(std::unique_ptr<const Frontend> frontend);

}  // namespace heddle::core
