#include "abi/sources.hpp"

#include "abi/boundary.hpp"
#include "core/files.hpp"
#include "cpu/plugin_interface.hpp"
#include "tuning/devices.hpp"

namespace heddle::abi {
namespace {

void check_target(const heddle_device* device, const char* architecture) {
    if ((device == nullptr) == (architecture == nullptr)) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "A compile needs either a device or an architecture such as \"sm_90\", but has {}.",
                   device == nullptr ? "neither" : "both");
    }
}

std::string_view target_of(const heddle_device* device, const heddle_compile_options& options) {
    return device == nullptr ? options.architecture : device->device->info().id.c_str();
}

/// A kernel that was to be checked never runs unchecked.
bool is_to_be_checked(const heddle_device* device, const heddle_compile_options& options, const std::string& name) {
    const std::string_view target = target_of(device, options);
    // A module for a GPU's architecture cannot run, so the environment's wish is no reason to refuse it.
    const bool follows_environment = device != nullptr || target == "cpu";
    const bool is_checked = options.check != 0 || (follows_environment && tuning::checking_from_environment());
    if (is_checked && target != "cpu") {
        core::fail(HEDDLE_ERROR_UNSUPPORTED,
                   "Cannot compile {} for {} in checked mode, which only the CPU has. Use the CPU, or {}.", name,
                   target, options.check != 0 ? "do not ask for checks" : "unset HEDDLE_CHECK");
    }
    return is_checked;
}

core::Source source_of(const heddle_device* device, std::string name, std::string text,
                       const heddle_compile_options& options) {
    constexpr std::string_view owner = "heddle_compile_options";
    core::Source source{
        .name = std::move(name),
        .text = std::move(text),
        .defines = read_strings(options.defines, options.define_count, owner, "defines"),
        .include_folders =
            read_strings(options.include_folders, options.include_folder_count, owner, "include folders"),
        .instances = read_strings(options.instances, options.instance_count, owner, "instances"),
        .flags = read_strings(options.flags, options.flag_count, owner, "flags"),
    };
    check_target(device, options.architecture);
    if (is_to_be_checked(device, options, source.name)) {
        source.flags.insert(source.flags.begin(), cpu::plugin::check_flag);
    }
    if (target_of(device, options) != "cpu") {
        std::erase(source.flags, cpu::plugin::scalar_path_flag);
    }
    return source;
}

}  // namespace

std::vector<std::string> read_strings(const char* const* strings, std::uint64_t count, std::string_view owner,
                                      std::string_view field) {
    std::vector<std::string> read;
    for (std::uint64_t i = 0; i < count; ++i) {
        if (strings == nullptr || strings[i] == nullptr) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "{} counts {} {}, but number {} is NULL.", owner, count, field, i);
        }
        read.emplace_back(strings[i]);
    }
    return read;
}

core::Source read_source(const heddle_device* device, const char* text, const heddle_compile_options& options) {
    return source_of(device, options.name == nullptr || *options.name == '\0' ? "source.cu" : options.name, text,
                     options);
}

core::Source read_source_file(const heddle_device* device, const char* path, const heddle_compile_options& options) {
    std::optional<std::string> text = core::read_file(path);
    if (!text) {
        core::fail(HEDDLE_ERROR_NOT_FOUND, "The source file {} cannot be read: {}.", path,
                   core::cause_of_unread_file());
    }
    return source_of(device, path, std::move(*text), options);
}

}  // namespace heddle::abi
