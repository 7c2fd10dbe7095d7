#include "tuning/kernel/space.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/error.hpp"
#include "core/source/tokens.hpp"

namespace heddle::tuning {
namespace {

using Extent = ShapeChange::Extent;

constexpr std::uint64_t most_combinations = std::uint64_t{1} << 22;
constexpr std::uint64_t most_candidates = std::uint64_t{1} << 16;

std::optional<std::int64_t> number_in(std::string_view text) {
    if (text == "true" || text == "false") {
        return text == "true" ? 1 : 0;
    }
    return whole_number_in(text);
}

Extent block_in(std::string_view text) {
    constexpr std::int64_t longest_side = 1 << 20;
    Extent block{1, 1, 1};
    std::size_t axis = 0;
    for (const auto part : std::views::split(text, 'x')) {
        const std::int64_t side = number_in({part.begin(), part.end()}).value_or(0);
        if (side < 1 || side > longest_side || axis == block.size()) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "A value of block must be a size such as 128 or 16x16, but is \"{}\".",
                       text);
        }
        block[axis++] = side;
    }
    return block;
}

void check_parameters(const std::vector<SpaceOptions::Parameter>& parameters) {
    std::set<std::string> names;
    std::uint64_t combinations = 1;
    for (const auto& [name, values] : parameters) {
        if (name.empty() || !std::ranges::all_of(name, core::is_word_character) || (name[0] >= '0' && name[0] <= '9')) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "A parameter to tune must be named as in C, but one is \"{}\".", name);
        }
        if (!names.insert(name).second) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The parameter {} is given twice. List all its values at once.", name);
        }
        if (values.empty() || std::ranges::count(values, "") != 0) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The parameter {} has {} value.", name,
                       values.empty() ? "no" : "an empty");
        }
        std::set<std::string> seen;
        for (const std::string& value : values) {
            if (!seen.insert(value).second) {
                core::fail(HEDDLE_ERROR_ARGUMENT, "The parameter {} has the value {} twice.", name, value);
            }
        }
        if (values.size() > most_combinations / combinations) {
            core::fail(HEDDLE_ERROR_ARGUMENT,
                       "The parameters may make {} combinations, but make more. Give fewer values.", most_combinations);
        }
        combinations *= values.size();
    }
}

std::optional<Extent> extent_of(const std::optional<Expression>& expression, std::span<const std::int64_t> variables,
                                std::int64_t least) {
    if (!expression) {
        return std::nullopt;
    }
    const std::vector<std::int64_t> sides = expression->evaluate(variables);
    if (std::ranges::min(sides) < least) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} must be at least {}, but comes to {}.", expression->title(), least,
                   fmt::join(sides, ", "));
    }
    Extent extent{1, 1, 1};
    std::ranges::copy(sides, extent.begin());
    return extent;
}

}  // namespace

core::ShapeRequest ShapeChange::applied_to(core::ShapeRequest shape) const {
    shape.block = block.value_or(shape.block);
    shape.shared_bytes = shared_bytes.value_or(shape.shared_bytes);
    if (!tile) {
        return shape;
    }
    if (!shape.cover || shape.block == Extent{}) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A kernel with a tile needs {}.",
                   shape.cover ? "a block size" : "an extent to cover, and not a grid of blocks");
    }
    shape.cover = false;
    for (std::size_t axis = 0; axis < shape.grid.size(); ++axis) {
        shape.grid[axis] = shape.grid[axis] == 0 ? 0 : ((shape.grid[axis] - 1) / (*tile)[axis]) + 1;
    }
    return shape;
}

Space::Space(SpaceOptions options) : options_(std::move(options)) {
    check_parameters(options_.parameters);
    for (const auto& [name, values] : options_.parameters) {
        numbers_.emplace_back();
        for (const std::string& value : values) {
            if (name == "block") {
                block_parameter_ = variables_.size();
                const Extent& block = blocks_.emplace_back(block_in(value));
                numbers_.back().emplace_back(block[0] * block[1] * block[2]);
            } else {
                numbers_.back().push_back(number_in(value));
            }
        }
        variables_.push_back(name);
    }
    if (block_parameter_ && !options_.block.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The block is both a parameter to tune and \"{}\". Give one of the two.",
                   options_.block);
    }
    if (block_parameter_) {
        variables_.insert(variables_.end(), {"block.x", "block.y", "block.z"});
    }
    block_ = parse(options_.block, "The block", 3);
    tile_ = parse(options_.tile, "The tile", 3);
    shared_bytes_ = parse(options_.shared_bytes, "The shared memory", 1);
    enumerate();
}

std::optional<Expression> Space::parse(const std::string& text, std::string_view role, std::size_t most_parts) const {
    if (text.empty()) {
        return std::nullopt;
    }
    Expression expression(text, variables_, role);
    if (expression.parts() > most_parts) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} may have {} between commas, but has {} parts.", expression.title(),
                   most_parts == 1 ? "nothing" : "three parts", expression.parts());
    }
    for (std::size_t parameter = 0; parameter < numbers_.size(); ++parameter) {
        const auto other = std::ranges::find(numbers_[parameter], std::optional<std::int64_t>());
        if (expression.uses(parameter) && other != numbers_[parameter].end()) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} uses {}, whose value {} is not a whole number.", expression.title(),
                       variables_[parameter],
                       options_.parameters[parameter].values[other - numbers_[parameter].begin()]);
        }
    }
    return expression;
}

void Space::enumerate() {
    std::vector<Expression> constraints;
    for (const std::string& text : options_.constraints) {
        if (std::optional<Expression> constraint = parse(text, "The constraint", 1)) {
            constraints.push_back(*std::move(constraint));
        }
    }
    Combination combination(numbers_.size());
    for (bool has_more = true; has_more;) {
        const std::vector<std::int64_t> variables = variables_of(combination);
        if (std::ranges::all_of(constraints, [&](const Expression& one) { return one.evaluate(variables)[0] != 0; })) {
            combinations_.push_back(combination);
        }
        if (size() > most_candidates) {
            core::fail(HEDDLE_ERROR_ARGUMENT,
                       "{} may have {} candidates, but has more. Add constraints, or give fewer values.",
                       options_.kernel, most_candidates);
        }
        has_more = false;
        for (std::size_t place = combination.size(); place-- > 0 && !has_more;) {
            has_more = ++combination[place] < numbers_[place].size();
            combination[place] = has_more ? combination[place] : 0;
        }
    }
    if (combinations_.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "No combination of values for {} meets the constraints: {}.", options_.kernel,
                   fmt::join(options_.constraints, "; "));
    }
}

std::vector<std::int64_t> Space::variables_of(const Combination& combination) const {
    std::vector<std::int64_t> variables(variables_.size());
    for (std::size_t parameter = 0; parameter < combination.size(); ++parameter) {
        variables[parameter] = numbers_[parameter][combination[parameter]].value_or(0);
    }
    if (block_parameter_) {
        std::ranges::copy(blocks_[combination[*block_parameter_]], variables.begin() + std::ssize(combination));
    }
    return variables;
}

std::vector<std::string> Space::values(std::size_t index) const {
    std::vector<std::string> values(options_.parameters.size());
    for (std::size_t parameter = 0; parameter < values.size(); ++parameter) {
        values[parameter] = options_.parameters[parameter].values[combinations_[index][parameter]];
    }
    return values;
}

std::string Space::tactic(std::size_t index) const {
    std::vector<std::string> settings = values(index);
    for (std::size_t parameter = 0; parameter < settings.size(); ++parameter) {
        settings[parameter].insert(0, variables_[parameter] + "=");
    }
    std::ranges::sort(settings);
    return fmt::to_string(fmt::join(settings, " "));
}

std::vector<float> Space::position(std::size_t index) const {
    const auto scaled = [](std::uint64_t place, std::uint64_t last) {
        return last == 0 ? 0 : static_cast<float>(place) / static_cast<float>(last);
    };
    std::vector<float> position;
    for (std::size_t parameter = 0; parameter < numbers_.size(); ++parameter) {
        if (numbers_[parameter].size() > 1) {
            position.push_back(scaled(combinations_[index][parameter], numbers_[parameter].size() - 1));
        }
    }
    return position;
}

bool Space::is_template_argument(const std::string& name) const {
    const std::string_view kernel = options_.kernel;
    return std::ranges::any_of(core::tokenize(kernel.substr(std::min(kernel.find('<'), kernel.size()))),
                               [&](const core::Token& token) { return token == name; });
}

std::vector<std::string> Space::defines(std::size_t index) const {
    const std::vector<std::string> chosen = values(index);
    std::vector<std::string> defines;
    for (std::size_t parameter = 0; parameter < chosen.size(); ++parameter) {
        if (parameter != block_parameter_ && !is_template_argument(variables_[parameter])) {
            defines.push_back(variables_[parameter] + "=" + chosen[parameter]);
        }
    }
    return defines;
}

std::string Space::kernel(std::size_t index) const {
    const std::string_view pattern = options_.kernel;
    const std::vector<std::string> chosen = values(index);
    const char* copied = pattern.data();
    std::string name;
    for (const core::Token& token : core::tokenize(pattern.substr(std::min(pattern.find('<'), pattern.size())))) {
        const auto parameter = static_cast<std::size_t>(std::ranges::find(variables_, token.text) - variables_.begin());
        if (parameter < chosen.size()) {
            name.append(copied, token.text.begin());
            name += parameter == block_parameter_ ? std::to_string(variables_of(combinations_[index])[parameter])
                                                  : chosen[parameter];
            copied = token.text.end();
        }
    }
    return name.append(copied, pattern.end());
}

ShapeChange Space::shape(std::size_t index) const {
    const Combination& combination = combinations_[index];
    const std::vector<std::int64_t> variables = variables_of(combination);
    const std::optional<Extent> shared = extent_of(shared_bytes_, variables, 0);
    return {block_parameter_ ? blocks_[combination[*block_parameter_]] : extent_of(block_, variables, 1),
            extent_of(tile_, variables, 1), shared ? std::optional(shared->front()) : std::nullopt};
}

}  // namespace heddle::tuning
