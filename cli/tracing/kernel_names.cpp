#include "tracing/kernel_names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <string_view>

namespace heddle::cli {
namespace {

constexpr std::string_view anonymous = "(anonymous namespace)::";
constexpr std::string_view identifier = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

void drop_parameters(std::string& name) {
    int depth = 0;
    for (std::size_t place = name.size(); name.ends_with(')') && place-- > 1;) {
        depth += name[place] == ')' ? 1 : name[place] == '(' ? -1 : 0;
        if (depth == 0) {
            name.erase(place);
            return;
        }
    }
}

void drop_namespaces(std::string& name) {
    for (std::size_t colons = name.find("::", 1); colons != std::string::npos;) {
        const std::size_t first = colons == 0 ? 0 : name.find_last_not_of(identifier, colons - 1) + 1;
        const bool is_plain = first < colons;  // Unlike Outer<T>::Inner.
        if (is_plain) {
            name.erase(first, colons + 2 - first);
        }
        colons = name.find("::", is_plain ? first : colons + 2);
    }
}

}  // namespace

std::string demangled(const std::string& name) {
    // The demangler would take a kernel named f for the type float.
    const std::unique_ptr<char, void (*)(void*)> text(
        name.starts_with("_Z") ? abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr) : nullptr, std::free);
    return text ? text.get() : name;
}

std::string shortened(std::string name, std::size_t width) {
    if (name.starts_with("void ")) {
        name.erase(0, 5);
    }
    drop_parameters(name);
    for (std::size_t place = name.find(anonymous); place != std::string::npos; place = name.find(anonymous, place)) {
        name.erase(place, anonymous.size());
    }
    if (name.size() > width) {
        drop_namespaces(name);
    }
    // A library's variants of a kernel often differ only at the end.
    if (const std::size_t tail = width / 4; name.size() > width) {
        name.replace(width - tail - 3, name.size() - width + 3, "...");
    }
    return name;
}

}  // namespace heddle::cli
