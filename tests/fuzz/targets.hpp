// What the fuzzer and its quick twin among the tests put their inputs to: each parser that Heddle has of its own.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::fuzz {

struct Target {
    const char* name;
    /// Returns if the input is taken, and throws a Refusal if it gets a clear error. Anything else is a fault.
    void (*run)(const std::string& input);
    /// Inputs that it takes.
    std::vector<std::string> (*seeds)();
};

struct Refusal {};

/// Of the library, and of the command.
std::span<const Target> library_targets();
std::span<const Target> command_targets();
std::vector<Target> all_targets();

/// Whether the target took the input. Throws at a fault.
bool takes(const Target& target, const std::string& input);

/// Throws a fault unless `holds`.
void require(bool holds, const char* what);

/// A file that a release stored.
std::string stored(const char* name);

/// This process's own, which goes when it exits.
const std::filesystem::path& scratch_folder();
std::filesystem::path written(const std::filesystem::path& path, std::string_view contents);

}  // namespace heddle::fuzz
