#include "launching/kernel_arguments.hpp"

#include <algorithm>
#include <cmath>

#include "formats/npy.hpp"
#include "support/digest.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

/// COUNT elements of what the parameter points to: a float4 is a row of four, and void is bytes.
HostArray zeros_for(const heddle_parameter_info& parameter, std::uint64_t count) {
    if (parameter.element_size == 0 || parameter.type == HEDDLE_TYPE_NONE) {
        return HostArray::zeros(HEDDLE_TYPE_UINT8, {count});
    }
    const Shape shape = parameter.lanes > 1 ? Shape{count, parameter.lanes} : Shape{count};
    return HostArray::zeros(parameter.type, shape, parameter.element_size);
}

bool takes_struct(const heddle_parameter_info& parameter) {
    return parameter.is_pointer == 0 && (parameter.type == HEDDLE_TYPE_STRUCT || parameter.lanes > 1);
}

/// Text that was whole and within 64 bits would not have become a real. The library cannot see what rounding hid.
bool was_rounded_to_integer(const heddle_value& value, const heddle_parameter_info& parameter) {
    const bool takes_integer =
        parameter.is_pointer == 0 && ((parameter.type >= HEDDLE_TYPE_INT8 && parameter.type <= HEDDLE_TYPE_UINT64) ||
                                      parameter.type == HEDDLE_TYPE_BOOL);
    return takes_integer && value.kind == HEDDLE_VALUE_REAL && value.as.real != 0 &&
           value.as.real == std::floor(value.as.real);
}

std::string text_of(const heddle_value& value) {
    switch (value.kind) {
        case HEDDLE_VALUE_INTEGER: return std::to_string(value.as.integer);
        case HEDDLE_VALUE_UNSIGNED: return std::to_string(value.as.unsigned_integer);
        case HEDDLE_VALUE_REAL: return fmt::format("{:.17g}", value.as.real);
        default: return "null";
    }
}

}  // namespace

KernelArguments::Argument KernelArguments::parse(const std::string& text) {
    if (const std::optional<Number> number = parse_number(text)) {
        return {.value = std::visit([](auto value) { return to_value(value); }, *number)};
    }
    if (text == "null") {
        return {.value = to_value(nullptr)};
    }
    const std::size_t colon = text.find(':');
    const std::string role = text.substr(0, colon);
    const std::string rest = colon == std::string::npos ? "" : text.substr(colon + 1);
    if ((role == "in" || role == "inout") && !rest.empty()) {
        return {.role = role == "in" ? Role::in : Role::inout, .path = rest};
    }
    if (role == "zeros") {
        return {.role = Role::zeros, .count = parse_count(rest, "COUNT in zeros:COUNT")};
    }
    if (const std::size_t last = rest.rfind(':'); role == "out" && last != std::string::npos && last > 0) {
        return {.role = Role::out,
                .path = rest.substr(0, last),
                .count = parse_count(rest.substr(last + 1), "COUNT in out:F.npy:COUNT")};
    }
    refuse(
        "An argument must be a number, in:F.npy, inout:F.npy, out:F.npy:COUNT, zeros:COUNT or null, but one is \"{}\".",
        text);
}

std::vector<KernelArguments::Argument> KernelArguments::parse_all(const std::vector<std::string>& texts) {
    std::vector<Argument> arguments;
    std::ranges::transform(texts, std::back_inserter(arguments), parse);
    return arguments;
}

void KernelArguments::attach_file(Argument& argument, std::size_t index) const {
    const auto first = std::ranges::find_if(
        arguments_, [&](const Argument& other) { return other.has_file() && same_file(other.path, argument.path); });
    argument.owner = static_cast<std::size_t>(first - arguments_.begin());
    if (argument.owner != index && (argument.role == Role::out || first->role == Role::out)) {
        refuse("\"{}\" is named twice, once with out:, which would replace it. Use inout:, or another name.",
               argument.path);
    }
    if (argument.role != Role::out) {
        argument.host = argument.owner == index ? read_npy(argument.path) : first->host;
    }
    if (argument.is_written()) {
        if (argument.role == Role::out && extension_of(argument.path) != ".npy") {
            refuse("out: must name a .npy file, but names \"{}\".", argument.path);
        }
        check_writable(argument.path);
    }
}

KernelArguments::KernelArguments(const std::vector<std::string>& texts) : KernelArguments(parse_all(texts)) {}

KernelArguments::KernelArguments(std::vector<Argument> arguments) : arguments_(std::move(arguments)) {
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
        arguments_[index].owner = index;
        if (arguments_[index].has_file()) {
            attach_file(arguments_[index], index);
        }
    }
}

KernelArguments KernelArguments::never_written(const std::vector<std::string>& texts, const Path& folder) {
    std::vector<Argument> arguments = parse_all(texts);
    for (Argument& argument : arguments) {
        if (argument.role == Role::out) {
            argument.role = Role::zeros;
        } else if (argument.has_file()) {
            argument.role = Role::in;
            argument.path = folder / argument.path;
        }
    }
    return KernelArguments(std::move(arguments));
}

std::vector<Path> KernelArguments::paths() const {
    std::vector<Path> paths;
    for (const Argument& argument : arguments_) {
        if (argument.has_file()) {
            paths.emplace_back(argument.path);
        }
    }
    return paths;
}

std::string KernelArguments::fingerprint() const {
    std::string text;
    for (const Argument& argument : arguments_) {
        if (argument.role == Role::value) {
            text += fmt::format("value {}\n", text_of(argument.value));
        } else if (argument.role == Role::zeros || argument.role == Role::out) {
            text += fmt::format("zeros {}\n", argument.count);
        } else {
            text += fmt::format("array {} {}\n", argument.owner, digest(argument.host.bytes()));
        }
    }
    return text;
}

std::vector<heddle_value> KernelArguments::upload(const Kernel& kernel, const Queue& queue) {
    std::vector<heddle_parameter_info> parameters = kernel.parameters();
    parameters.resize(arguments_.size());  // A wrong count is for the launch to refuse.
    std::vector<heddle_value> values;
    for (std::size_t index = 0; index < arguments_.size(); ++index) {
        Argument& argument = arguments_[index];
        const heddle_parameter_info& parameter = parameters[index];
        if (was_rounded_to_integer(argument.value, parameter)) {
            refuse("Argument {} of {} must be a whole number within {}, but has a fraction or is too large.", index + 1,
                   kernel.signature(), heddle_type_name(parameter.type));
        }
        if (argument.role == Role::out || argument.role == Role::zeros) {
            if (argument.role == Role::out && parameter.is_const != 0) {
                refuse(
                    "Argument {} of {} points to const, so \"{}\" would hold only zeros. Check the arguments' order.",
                    index + 1, kernel.signature(), argument.path);
            }
            argument.host = zeros_for(parameter, argument.count);
        }
        if (argument.role == Role::in && takes_struct(parameter)) {
            argument.value = by_value(argument.host.view());
        } else if (argument.role != Role::value) {
            UntypedBuffer& buffer = arguments_[argument.owner].buffer;
            if (buffer.handle() == nullptr) {
                buffer = UntypedBuffer(queue, argument.host.view());
            }
            argument.value = to_value(buffer);
        }
        values.push_back(argument.value);
    }
    return values;
}

std::vector<std::string> KernelArguments::write_results() const {
    Outputs outputs;
    std::vector<std::string> written;
    for (const Argument& argument : arguments_) {
        if (argument.is_written() && std::ranges::find(written, argument.path) == written.end()) {
            arguments_[argument.owner].buffer.download(argument.host.view());
            write_npy(outputs, argument.path, argument.host);
            written.push_back(argument.path);
        }
    }
    outputs.commit();
    return written;
}

}  // namespace heddle::cli
