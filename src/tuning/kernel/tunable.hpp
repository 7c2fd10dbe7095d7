#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>

#include "core/launch.hpp"
#include "tuning/kernel/builds.hpp"
#include "tuning/selector.hpp"

namespace heddle::tuning {

/// A kernel with parameters to tune. Any thread may use it.
class Tunable {
public:
    /// As heddle_tunable_options describes them.
    struct Options {
        SpaceOptions space;
        std::string name;
        std::optional<double> tolerance;
        std::optional<std::uint32_t> size_class;
    };

    Tunable(core::Device& device, core::Source source, Options options, std::shared_ptr<Selector> selector);
    Tunable(const Tunable&) = delete;
    Tunable& operator=(const Tunable&) = delete;
    ~Tunable();

    bool is_checked() const { return is_checked_; }
    /// The first candidate that compiles, and takes the arguments if any are given. Of many, only some are tried.
    Build sample(std::optional<std::span<const core::Value>> arguments = std::nullopt);
    void set_variable(const std::string& name, const core::Array& contents);
    /// The choice lives as long as this.
    const std::shared_ptr<const Choice>& launch(core::LaunchRequest request, std::span<const core::Value> arguments);

private:
    /// A choice, and the launches that it serves.
    struct Settled {
        std::uint32_t size_class;
        std::uint32_t units;
        std::vector<core::Element> elements;  ///< Of each argument that is an array.
        std::shared_ptr<const Choice> choice;
        Build build;
        ShapeChange change;
        Settled* older = nullptr;
    };

    const Settled& settle(core::Queue& queue, std::uint32_t size_class, const core::ShapeRequest& shape,
                          std::span<const core::Value> arguments);

    core::Device& device_;
    std::shared_ptr<core::Queue> default_queue_;
    std::string name_;
    bool is_checked_;
    std::optional<double> tolerance_;
    std::optional<std::uint32_t> size_class_;
    std::shared_ptr<Selector> selector_;
    Space space_;
    Builds builds_;
    /// A list that only grows, so that a launch reads it with no lock.
    std::atomic<Settled*> newest_ = nullptr;
};

}  // namespace heddle::tuning
