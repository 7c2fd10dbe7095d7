// Entry points of tunable kernels.
#include "abi/boundary.hpp"
#include "abi/sources.hpp"
#include "abi/tuning_handles.hpp"
#include "abi/values.hpp"
#include "tuning/kernel/tunable.hpp"

struct heddle_tunable {
    heddle::tuning::Tunable tunable;
};

namespace heddle::abi {
namespace {

constexpr std::string_view options_name = "heddle_tunable_options";

tuning::Tunable::Options read_options(const heddle_tunable_options& given) {
    tuning::SpaceOptions space{
        .kernel = text_or(given.kernel),
        .constraints = read_strings(given.constraints, given.constraint_count, options_name, "constraints"),
        .block = text_or(given.block),
        .tile = text_or(given.tile),
        .shared_bytes = text_or(given.shared_bytes)};
    for (const heddle_tunable_parameter& parameter :
         required_span(given.parameters, given.parameter_count, "heddle_tunable_options: parameters")) {
        space.parameters.push_back({text_or(parameter.name), read_strings(parameter.values, parameter.value_count,
                                                                          "heddle_tunable_parameter", "values")});
    }
    return {.space = std::move(space),
            .name = text_or(given.name),
            .tolerance = optional_if(given.has_tolerance, given.tolerance),
            .size_class = optional_if(given.has_size_class, given.size_class)};
}

heddle_tunable* create(decltype(read_source)& read, const heddle_device& device, const char& input,
                       const heddle_tunable_options& options) {
    const auto given = read_sized(&options, options_name);
    return new heddle_tunable{{*device.device,
                               read(&device, &input, read_sized(given.compile, "heddle_compile_options")),
                               read_options(given), selector_or_current(given.selector)}};
}

}  // namespace
}  // namespace heddle::abi

using namespace heddle;
using namespace heddle::abi;

heddle_status heddle_tunable_create(heddle_device* device, const char* source, const heddle_tunable_options* options,
                                    heddle_tunable** tunable) {
    return guarded([&] {
        heddle_tunable*& result = required(tunable, "heddle_tunable_create: tunable");
        result = create(read_source, required(device, "heddle_tunable_create: device"),
                        required(source, "heddle_tunable_create: source"),
                        required(options, "heddle_tunable_create: options"));
    });
}

heddle_status heddle_tunable_create_from_file(heddle_device* device, const char* path,
                                              const heddle_tunable_options* options, heddle_tunable** tunable) {
    return guarded([&] {
        heddle_tunable*& result = required(tunable, "heddle_tunable_create_from_file: tunable");
        result = create(read_source_file, required(device, "heddle_tunable_create_from_file: device"),
                        required(path, "heddle_tunable_create_from_file: path"),
                        required(options, "heddle_tunable_create_from_file: options"));
    });
}

heddle_status heddle_tunable_get_sample(heddle_tunable* tunable, heddle_kernel** kernel) {
    return guarded([&] {
        heddle_kernel*& result = required(kernel, "heddle_tunable_get_sample: kernel");
        result = new heddle_kernel{required(tunable, "heddle_tunable_get_sample: tunable").tunable.sample().kernel};
    });
}

heddle_status heddle_tunable_get_sample_module(heddle_tunable* tunable, heddle_module** module) {
    return guarded([&] {
        heddle_module*& result = required(module, "heddle_tunable_get_sample_module: module");
        result =
            new heddle_module{required(tunable, "heddle_tunable_get_sample_module: tunable").tunable.sample().module,
                              tunable->tunable.is_checked()};
    });
}

heddle_status heddle_tunable_set_variable(heddle_tunable* tunable, const char* name, const heddle_array* contents) {
    return guarded([&] {
        required(name, "heddle_tunable_set_variable: name");
        required(tunable, "heddle_tunable_set_variable: tunable")
            .tunable.set_variable(
                name, read_array(required(contents, "heddle_tunable_set_variable: contents"), "The contents"));
    });
}

heddle_status heddle_tunable_launch(heddle_tunable* tunable, const heddle_launch_options* options,
                                    const heddle_value* arguments, uint64_t argument_count, heddle_choice** choice) {
    return guarded([&] {
        tuning::Tunable& known = required(tunable, "heddle_tunable_launch: tunable").tunable;
        const Arguments read(arguments, argument_count, [&] { return known.sample().kernel->signature; });
        const std::shared_ptr<const tuning::Choice>& made = known.launch(read_request(options), read.values());
        if (choice != nullptr) {
            *choice = new heddle_choice(made);
        }
    });
}

void heddle_tunable_release(heddle_tunable* tunable) {
    delete tunable;
}
