#include "tuning/parameters.hpp"

#include <algorithm>
#include <map>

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

std::vector<std::string> values_in(std::string_view tactic, const std::vector<TunableParameter>& parameters) {
    // A tactic is NAME=VALUE, sorted, with blanks between. A value may hold blanks, so it ends at the next name.
    std::map<std::string, std::size_t> places;
    for (std::size_t place = 0; place < parameters.size(); ++place) {
        places[parameters[place].name + '='] = place;
    }
    std::vector<std::string> values(parameters.size());
    for (auto one = places.begin(); one != places.end(); ++one) {
        const auto next = std::next(one);
        tactic.remove_prefix(std::min(tactic.find('=') + 1, tactic.size()));
        values[one->second] = next == places.end() ? tactic : tactic.substr(0, tactic.find(' ' + next->first));
        tactic.remove_prefix(values[one->second].size());
    }
    return values;
}

}  // namespace heddle::cli
