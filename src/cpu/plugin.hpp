#pragma once

#include <new>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/fork_gate.hpp"
#include "core/record.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::cpu {

/// Apart, so that a child that was forked during a compile can still load cached code.
inline constinit core::ForkGate compiler_gate("Clang");
inline constinit core::ForkGate loader_gate("the CPU's loader");

/// Differs between builds of the plug-in, and between processors, since machines may share a cache folder.
const std::string& plugin_identity();

/// Loads the plug-in at first use. Fails, with what to install, where there is none.
const plugin::Functions& plugin_functions();

/// Gives what call(reply) replies, or throws that as its error.
template <class Call>
std::string reply_of(const Call& call) {
    std::optional<std::string> text;
    // Nothing may be thrown through the plug-in.
    const auto write = [](void* target, const char* bytes, std::size_t size) {
        try {
            static_cast<std::optional<std::string>*>(target)->emplace(bytes, size);
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): no text says it.
        }
    };
    const heddle_status status = call(plugin::Reply{write, &text});
    if (!text) {
        throw std::bad_alloc();
    }
    if (status != HEDDLE_OK) {
        throw core::Error(status, *text);
    }
    return *std::move(text);
}

/// The same, for a call that uses Clang or LLVM.
template <class Call>
std::string reply_through(core::ForkGate& gate, const Call& call) {
    const core::ForkGate::Pass pass(gate);
    return reply_of(call);
}

/// Sends `unit` to one of the plug-in's compilers, and reads its reply.
template <class Result, class Entry>
Result compile_unit(Entry plugin::Functions::* entry, const core::Unit& unit) {
    const std::string request = core::RecordWriter()(unit).bytes();
    const std::string reply = reply_through(compiler_gate, [&](plugin::Reply into) {
        return (plugin_functions().*entry)(request.data(), request.size(), into);
    });
    Result result;
    core::RecordReader{reply}(result);
    return result;
}

}  // namespace heddle::cpu
