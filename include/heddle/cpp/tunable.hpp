#pragma once

#include <heddle/heddle.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <heddle/cpp/choice.hpp>
#include <heddle/cpp/device.hpp>
#include <heddle/cpp/kernel.hpp>
#include <heddle/cpp/selector.hpp>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace heddle {

/// "block", a template argument of the kernel, or a macro.
struct TunableParameter {
    std::string name;
    std::vector<std::string> values;
};

/// See heddle_tunable_options.
struct TunableOptions {
    std::string kernel{};  ///< "saxpy", or "scale<float, UNROLL>".
    std::vector<TunableParameter> parameters{};
    std::vector<std::string> constraints{};
    std::string block{};
    std::string tile{};
    std::string shared_bytes{};
    std::string name{};
    std::optional<double> tolerance{};
    std::optional<std::uint32_t> size_class{};
    CompileOptions compile{};
};

/// A kernel with a candidate for each combination of its parameters' values.
class Tunable : public detail::Handle<heddle_tunable, heddle_tunable_release> {
public:
    using Handle::Handle;

    static Tunable create(const Device& device, const std::string& source, const TunableOptions& options,
                          const Selector& selector = {}) {
        return make(heddle_tunable_create, device, source, options, selector);
    }
    static Tunable create_from_file(const Device& device, const std::filesystem::path& path,
                                    const TunableOptions& options, const Selector& selector = {}) {
        return make(heddle_tunable_create_from_file, device, detail::utf8(path), options, selector);
    }

    /// A candidate that compiles, to learn the parameters from.
    Kernel sample() const { return Kernel(detail::result_of<heddle_kernel*>(heddle_tunable_get_sample, handle())); }
    Module sample_module() const {
        return Module(detail::result_of<heddle_module*>(heddle_tunable_get_sample_module, handle()));
    }

    /// Gives a __device__ or __constant__ variable these contents in every candidate.
    void set_variable(const std::string& name, const Array& contents) const {
        check(heddle_tunable_set_variable(handle(), detail::c_string(name), &contents.c_array()));
    }

    /// As Kernel's. The first launch of each size class makes the choice.
    template <class... Args>
    void launch(const Grid& grid, Args&&... args) const {
        launch_values(grid, std::array<heddle_value, sizeof...(Args)>{to_value(std::forward<Args>(args))...});
    }

    template <class... Args>
    void launch_async(const Grid& grid, Args&&... args) const {
        launch_values(grid, std::array<heddle_value, sizeof...(Args)>{to_value(std::forward<Args>(args))...},
                      HEDDLE_LAUNCH_ASYNC);
    }

    void launch_values(const Grid& grid, std::span<const heddle_value> values, std::uint32_t flags = 0) const {
        heddle_launch_options options = grid.c_options();
        options.flags |= flags;
        check(heddle_tunable_launch(handle(), &options, values.data(), values.size(), nullptr));
    }

    /// The choice for such a launch, which is made now if need be. The arrays stay as they are.
    template <class... Args>
    Choice choose(const Grid& grid, Args&&... args) const {
        return choose_values(grid, std::array<heddle_value, sizeof...(Args)>{to_value(std::forward<Args>(args))...});
    }

    Choice choose_values(const Grid& grid, std::span<const heddle_value> values) const {
        heddle_launch_options options = grid.c_options();
        options.flags |= HEDDLE_LAUNCH_PREPARE;
        return detail::take_choice(
            detail::result_of<heddle_choice*>(heddle_tunable_launch, handle(), &options, values.data(), values.size()));
    }

private:
    static Tunable make(decltype(heddle_tunable_create)* function, const Device& device, const std::string& input,
                        const TunableOptions& options, const Selector& selector) {
        using detail::c_string;
        std::vector<std::vector<const char*>> values;
        std::vector<heddle_tunable_parameter> parameters;
        values.reserve(options.parameters.size());
        parameters.reserve(options.parameters.size());
        for (const TunableParameter& parameter : options.parameters) {
            values.push_back(detail::c_strings(parameter.values));
            parameters.push_back({c_string(parameter.name), values.back().data(), values.back().size()});
        }
        const auto constraints = detail::c_strings(options.constraints);
        const detail::CCompileOptions compile(options.compile, nullptr);
        const heddle_tunable_options given{
            .size = sizeof given,
            .kernel = c_string(options.kernel),
            .name = c_string(options.name),
            .parameters = parameters.data(),
            .parameter_count = parameters.size(),
            .constraints = constraints.data(),
            .constraint_count = constraints.size(),
            .block = c_string(options.block),
            .tile = c_string(options.tile),
            .shared_bytes = c_string(options.shared_bytes),
            .compile = compile.get(),
            .selector = selector.handle(),
            .tolerance = options.tolerance.value_or(0),
            .has_tolerance = options.tolerance ? 1 : 0,
            .has_size_class = options.size_class ? 1 : 0,
            .size_class = options.size_class.value_or(0),
        };
        return Tunable(detail::result_of<heddle_tunable*>(function, device.handle(), c_string(input), &given));
    }
};

}  // namespace heddle
