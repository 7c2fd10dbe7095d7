// Learns types from any compiler: questions go after the source, and answers come back as the symbols of variables.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/frontend.hpp"
#include "core/signature.hpp"
#include "core/source/declarations.hpp"

namespace heddle::core {

/// Goes before the source and its macros.
std::string_view probe_prelude();

bool is_probe_symbol(const std::string& symbol);

/// The questions for one run of the compiler. Each call that asks gives the number of its question.
class Probe {
public:
    std::uint64_t ask_kernel(std::string_view expression);
    std::uint64_t ask_variable(std::string_view name);

    /// Keeps questions about `declaration` from failing to compile where an #if has left it out.
    void allow_absence(const Declaration& declaration);

    /// Goes after the source.
    const std::string& text() const { return text_; }

private:
    std::string text_;
    std::uint64_t questions_ = 0;
};

/// The parameters, with no names. Null if the question got no whole answer.
std::optional<std::vector<Parameter>> kernel_answer(const Translation& translation, std::uint64_t question);

/// The innermost elements. Null if the question got no answer.
std::optional<Parameter> variable_answer(const Translation& translation, std::uint64_t question);

}  // namespace heddle::core
