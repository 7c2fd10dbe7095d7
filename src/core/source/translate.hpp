#pragma once

#include "core/compiler.hpp"
#include "core/frontend.hpp"
#include "core/source/declarations.hpp"

namespace heddle::core {

/// Compiles `unit` and learns the signature of each kernel in it. One run of the compiler is enough where `declared`
/// foresees every kernel; overloads and kernels that a macro makes take another.
CompiledCode translate(const Frontend& frontend, Unit unit, const Source& source, const Declarations& declared);

/// The message has the log's first error.
[[noreturn]] void fail_to_compile(const std::string& name, const std::string& architecture, const std::string& log,
                                  const std::string& remedy);

}  // namespace heddle::core
