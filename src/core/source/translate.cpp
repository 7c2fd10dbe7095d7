#include "core/source/translate.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <sstream>
#include <utility>

#include "core/error.hpp"
#include "core/source/includes.hpp"
#include "core/source/probe.hpp"
#include "core/source/symbols.hpp"

namespace heddle::core {
namespace {

std::string first_error(const std::string& log) {
    std::istringstream lines(log);
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with(' ') && line.find("error") != std::string::npos &&
            line.find(": warning") == std::string::npos) {
            return line;
        }
    }
    return log;
}

// Literals, and the tables of the compiler's own math library, which nothing writes.
bool is_compilers_own(const std::string& symbol) {
    return symbol.find('$') != std::string::npos || symbol.starts_with("__unnamed") || symbol.starts_with("__cudart") ||
           is_probe_symbol(symbol);
}

std::string parameter_list(const std::vector<Parameter>& parameters, bool with_names) {
    std::vector<std::string> texts;
    texts.reserve(parameters.size());
    for (const Parameter& parameter : parameters) {
        texts.push_back(parameter.spelling + (with_names && !parameter.name.empty() ? " " + parameter.name : ""));
    }
    return fmt::format("({})", fmt::join(texts, ", "));
}

class Translator {
public:
    Translator(const Frontend& frontend, Unit unit, const Source& source, const Declarations& declared)
        : frontend_(frontend), unit_(std::move(unit)), source_(source), declared_(declared) {}

    CompiledCode translate() {
        if (!translate_with_guesses()) {
            // With no questions, so that the log is about the source alone.
            main_ = run(Probe(), source_.instances);
            if (!main_.succeeded) {
                fail_to_compile(source_.name, frontend_.architecture(), main_.log, main_.remedy);
            }
        }
        learn_other_kernels();
        learn_other_variables();
        return assemble();
    }

private:
    /// A way to name a kernel in source, and what to call it if that proves to be `symbol`.
    struct Attempt {
        std::string symbol;
        std::string name;
        std::string expression;
    };

    Translation run(const Probe& probe, std::vector<std::string> kernels, bool may_be_lean = false) const {
        Unit unit = unit_;
        // The blank line ends a last line that has a backslash.
        unit.text += probe.text().empty() ? "\n" : "\n\n" + line_directive("<Heddle's probe>") + probe.text();
        unit.kernels = std::move(kernels);
        unit.may_be_lean = may_be_lean;
        return frontend_.translate(unit);
    }

    bool translate_with_guesses() {
        Probe probe;
        std::vector<std::uint64_t> instances;
        instances.reserve(source_.instances.size());
        for (const std::string& instance : source_.instances) {
            instances.push_back(probe.ask_kernel(instance));
        }
        std::map<std::string, std::uint64_t> kernels;
        for (const Declaration& kernel : declared_.kernels) {
            if (const std::string name = kernel.qualified_name(); !kernel.is_template && !kernels.contains(name)) {
                probe.allow_absence(kernel);
                kernels[name] = probe.ask_kernel("::" + name);
            }
        }
        std::map<std::string, std::uint64_t> variables;
        for (const Declaration& variable : declared_.variables) {
            if (const std::string name = variable.qualified_name(); !variables.contains(name)) {
                probe.allow_absence(variable);
                variables[name] = probe.ask_variable(name);
            }
        }
        main_ = run(probe, source_.instances, true);
        if (!main_.succeeded) {
            return false;
        }
        for (std::size_t i = 0; i < instances.size(); ++i) {
            learn_kernel(main_.requested_symbols[i], source_.instances[i], main_, instances[i]);
        }
        for (const Translation::Kernel& kernel : main_.kernels) {
            for (const std::string& name : possible_names(kernel.symbol)) {
                if (const auto question = kernels.find(name); question != kernels.end()) {
                    learn_kernel(kernel.symbol, name, main_, question->second);
                }
            }
        }
        learn_variables(main_, variables);
        return true;
    }

    // The symbol of an extern "C" kernel or variable does not tell its namespace.
    std::vector<std::string> possible_names(const std::string& symbol) const {
        std::vector<std::string> names{kernel_name(symbol).name};
        if (!is_mangled(symbol)) {
            for (const std::string& scope : declared_.scopes) {
                names.push_back(scope + symbol);
            }
        }
        return names;
    }

    void learn_kernel(const std::string& symbol, const std::string& name, const Translation& translation,
                      std::uint64_t question) {
        auto parameters = kernel_answer(translation, question);
        if (!parameters) {
            return;
        }
        // A C++ kernel of the same name may be what answered.
        const bool is_rivalled = !is_mangled(symbol) && &translation == &main_ &&
                                 std::ranges::any_of(main_.kernels, [&](const Translation::Kernel& other) {
                                     return other.symbol != symbol && kernel_name(other.symbol).name == name;
                                 });
        if (!is_rivalled) {
            signatures_.try_emplace(symbol, Signature{.name = name, .parameters = std::move(*parameters)});
        }
    }

    void learn_variables(const Translation& translation, const std::map<std::string, std::uint64_t>& questions) {
        for (const auto& [name, question] : questions) {
            if (const auto answer = variable_answer(translation, question)) {
                variable_types_.try_emplace(name, *answer);
            }
        }
    }

    std::vector<Attempt> attempts_for(const std::string& symbol) const {
        std::vector<Attempt> attempts;
        for (std::size_t i = 0; i < source_.instances.size(); ++i) {
            if (main_.requested_symbols[i] == symbol) {
                attempts.push_back({symbol, source_.instances[i], source_.instances[i]});
            }
        }
        if (const auto [name, parameters] = kernel_name(symbol); !parameters.empty()) {
            attempts.push_back({symbol, name, fmt::format("static_cast<void (*){}>(::{})", parameters, name)});
        }
        for (const std::string& name : possible_names(symbol)) {
            attempts.push_back({symbol, name, "::" + name});
        }
        return attempts;
    }

    void make_attempts(std::span<const Attempt> attempts) {
        Probe probe;
        std::vector<std::string> expressions;
        for (const Attempt& attempt : attempts) {
            probe.ask_kernel(attempt.expression);
            expressions.push_back(attempt.expression);
        }
        // The instances again, so that each name means what it did in the main run.
        expressions.insert(expressions.end(), source_.instances.begin(), source_.instances.end());
        const Translation translation = run(probe, expressions);
        for (std::size_t i = 0; translation.succeeded && i < attempts.size(); ++i) {
            if (demangle(translation.requested_symbols[i]) == demangle(attempts[i].symbol)) {
                learn_kernel(attempts[i].symbol, attempts[i].name, translation, i);
            }
        }
    }

    void learn_other_kernels() {
        std::vector<Attempt> likeliest;
        for (const Translation::Kernel& kernel : main_.kernels) {
            if (!signatures_.contains(kernel.symbol)) {
                likeliest.push_back(attempts_for(kernel.symbol).front());
            }
        }
        if (likeliest.size() > 1) {
            make_attempts(likeliest);
        }
        for (const Attempt& kernel : likeliest) {
            for (const Attempt& attempt : attempts_for(kernel.symbol)) {
                if (!signatures_.contains(kernel.symbol)) {
                    make_attempts({&attempt, 1});
                }
            }
        }
    }

    void learn_other_variables() {
        std::vector<std::string> wanted = source_.variables;
        for (const Declaration& variable : declared_.variables) {
            wanted.push_back(variable.qualified_name());
        }
        Probe probe;
        std::map<std::string, std::uint64_t> questions;
        for (const Translation::Variable& variable : main_.variables) {
            const std::string name = demangle(variable.symbol);
            if (!variable_types_.contains(name) && std::ranges::count(wanted, name) != 0) {
                questions[name] = probe.ask_variable(name);
            }
        }
        if (!questions.empty()) {
            learn_variables(run(probe, source_.instances), questions);
        }
    }

    Signature complete(Signature signature) const {
        const auto names = declared_.parameter_names(signature.name, signature.parameters.size());
        for (std::size_t i = 0; i < names.size(); ++i) {
            signature.parameters[i].name = names[i];
        }
        signature.text = signature.name + parameter_list(signature.parameters, true);
        const auto is_namesake = [&](const auto& other) { return other.second.name == signature.name; };
        if (std::ranges::count_if(signatures_, is_namesake) > 1) {
            signature.name += parameter_list(signature.parameters, false);
        }
        return signature;
    }

    CompiledCode assemble() {
        CompiledCode code{.image = std::move(main_.image), .log = main_.log};
        for (const Translation::Kernel& kernel : main_.kernels) {
            const auto signature = signatures_.find(kernel.symbol);
            if (signature == signatures_.end()) {
                code.log += fmt::format(
                    "{}: warning: the kernel {} cannot be named from global scope, so Heddle "
                    "cannot check its arguments and leaves it out\n",
                    source_.name, demangle(kernel.symbol));
                continue;
            }
            CompiledKernel compiled{.symbol = kernel.symbol,
                                    .signature = complete(signature->second),
                                    .path = {kernel.path, kernel.path_reason}};
            for (const std::string& symbol : kernel.variables) {
                if (!is_compilers_own(symbol)) {
                    compiled.variables.push_back(demangle(symbol));
                }
            }
            code.kernels.push_back(std::move(compiled));
        }
        // An instance may have been asked for under several spellings.
        for (std::size_t i = 0; i < source_.instances.size(); ++i) {
            const auto kernel = std::ranges::find(code.kernels, main_.requested_symbols[i], &CompiledKernel::symbol);
            if (kernel == code.kernels.end()) {
                fail(HEDDLE_ERROR_NOT_FOUND, "\"{}\" in {} is not a __global__ function that can be launched.",
                     source_.instances[i], source_.name);
            }
            kernel->aliases.push_back(source_.instances[i]);
        }
        for (const auto& [symbol, in_constant_memory] : main_.variables) {
            if (!is_compilers_own(symbol)) {
                const std::string name = demangle(symbol);
                const Parameter& type = variable_types_[name];
                code.variables.push_back({name, symbol, type.lane, type.is_const, in_constant_memory});
            }
        }
        for (const Declaration& kernel : declared_.kernels) {
            if (kernel.is_template && std::ranges::count(code.templates, kernel.qualified_name()) == 0) {
                code.templates.push_back(kernel.qualified_name());
            }
        }
        return code;
    }

    const Frontend& frontend_;
    Unit unit_;
    const Source& source_;
    const Declarations& declared_;
    Translation main_;
    std::map<std::string, Signature> signatures_;  ///< By symbol.
    std::map<std::string, Parameter> variable_types_;
};

}  // namespace

CompiledCode translate(const Frontend& frontend, Unit unit, const Source& source, const Declarations& declared) {
    return Translator(frontend, std::move(unit), source, declared).translate();
}

void fail_to_compile(const std::string& name, const std::string& architecture, const std::string& log,
                     const std::string& remedy) {
    throw Error(HEDDLE_ERROR_COMPILE,
                fmt::format("Compiling {} for {} failed: {}{}{}", name, architecture, first_error(log),
                            remedy.empty() ? "" : "\n", remedy),
                log);
}

}  // namespace heddle::core
