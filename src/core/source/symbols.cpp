#include "core/source/symbols.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string_view>

namespace heddle::core {
namespace {

void erase_scopes(std::string& text, std::string_view opening) {
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        const std::size_t end = text.find("::", at);
        if (end == std::string::npos) {
            return;
        }
        text.erase(at, end + 2 - at);
    }
}

}  // namespace

bool is_mangled(const std::string& symbol) {
    return symbol.starts_with("_Z");
}

std::string demangle(const std::string& symbol) {
    // The demangler would read a plain "f" as the type float.
    const std::unique_ptr<char, void (*)(void*)> readable(
        is_mangled(symbol) ? abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    if (!readable) {
        return symbol;
    }
    std::string text = readable.get();
    erase_scopes(text, "(anonymous namespace)");
    // NVRTC puts a variable with internal linkage in a namespace named after the file.
    erase_scopes(text, "_INTERNAL_0");
    return text;
}

KernelName kernel_name(const std::string& symbol) {
    std::string text = demangle(symbol);
    constexpr std::string_view result = "void ";
    if (text.starts_with(result)) {
        text.erase(0, result.size());
    }
    int depth = 0;
    for (std::size_t at = text.size(); at-- > 0 && text.ends_with(')');) {
        depth += (text[at] == ')' ? 1 : 0) - (text[at] == '(' ? 1 : 0);
        if (depth == 0) {
            return {text.substr(0, at), text.substr(at)};
        }
    }
    return {text, ""};
}

}  // namespace heddle::core
