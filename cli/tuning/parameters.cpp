#include "tuning/parameters.hpp"

#include <algorithm>

#include "support/failure.hpp"

namespace heddle::cli {
namespace {

std::string trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return std::string(text.substr(0, text.find_last_not_of(' ') + 1));
}

}  // namespace

TunableParameter parse_tuned_parameter(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        refuse("--tune takes a name and its values, as in UNROLL=1,2,4, but is \"{}\".", text);
    }
    TunableParameter parameter{trimmed(text.substr(0, equals)), {""}};
    int depth = 0;
    for (const char letter : text.substr(equals + 1)) {
        depth += static_cast<int>(letter == '(') - static_cast<int>(letter == ')');
        if (letter == ',' && depth <= 0) {
            parameter.values.emplace_back();
        } else {
            parameter.values.back() += letter;
        }
    }
    std::ranges::transform(parameter.values, parameter.values.begin(), trimmed);
    return parameter;
}

}  // namespace heddle::cli
