// The combinations of a tunable kernel's values, and what each means for a compile and a launch.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/launch_shape.hpp"
#include "tuning/kernel/expression.hpp"

namespace heddle::tuning {

/// As heddle_tunable_options describes them. An expression that is not given is empty.
struct SpaceOptions {
    struct Parameter {
        std::string name;
        std::vector<std::string> values;
    };

    std::string kernel;
    std::vector<Parameter> parameters;
    std::vector<std::string> constraints;
    std::string block;
    std::string tile;
    std::string shared_bytes;
};

/// What a combination puts in place of a launch's own shape.
struct ShapeChange {
    using Extent = std::array<std::uint64_t, 3>;

    std::optional<Extent> block;
    std::optional<Extent> tile;
    std::optional<std::uint64_t> shared_bytes;

    core::ShapeRequest applied_to(core::ShapeRequest shape) const;
};

class Space {
public:
    /// Refuses one that is empty or too large.
    explicit Space(SpaceOptions options);

    std::size_t size() const { return combinations_.size(); }
    const SpaceOptions& options() const { return options_; }

    std::vector<std::string> values(std::size_t index) const;
    /// "UNROLL=2 block=128", sorted by name.
    std::string tactic(std::size_t index) const;
    std::vector<float> position(std::size_t index) const;
    std::vector<std::string> defines(std::size_t index) const;
    /// With its template arguments filled in.
    std::string kernel(std::size_t index) const;
    ShapeChange shape(std::size_t index) const;

private:
    /// Which value each parameter has.
    using Combination = std::vector<std::uint32_t>;

    std::optional<Expression> parse(const std::string& text, std::string_view role, std::size_t most_parts) const;
    void enumerate();
    std::vector<std::int64_t> variables_of(const Combination& combination) const;
    bool is_template_argument(const std::string& name) const;

    SpaceOptions options_;
    std::optional<std::size_t> block_parameter_;
    std::vector<std::string> variables_;  ///< The parameters, and then the block's sides if one is the block.
    std::vector<std::vector<std::optional<std::int64_t>>> numbers_;  ///< Of each value that is one.
    std::vector<ShapeChange::Extent> blocks_;
    std::optional<Expression> block_;
    std::optional<Expression> tile_;
    std::optional<Expression> shared_bytes_;
    std::vector<Combination> combinations_;
};

}  // namespace heddle::tuning
