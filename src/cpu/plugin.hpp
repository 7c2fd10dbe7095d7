#pragma once

#include <string>

#include "core/error.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::cpu {

/// Differs between builds of the plug-in. Fails, with what to install, where there is none.
std::string plugin_identity();

/// Loads the plug-in at first use.
const plugin::Functions& plugin_functions();

/// Gives what call(reply) replies, or throws that as its error.
template <class Call>
std::string reply_of(const Call& call) {
    std::string text;
    const auto write = [](void* target, const char* bytes, std::size_t size) {
        static_cast<std::string*>(target)->assign(bytes, size);
    };
    if (const heddle_status status = call(plugin::Reply{write, &text}); status != HEDDLE_OK) {
        throw core::Error(status, text);
    }
    return text;
}

}  // namespace heddle::cpu
