// What the entry points that compile make of their arguments.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "abi/handles.hpp"
#include "core/compiler.hpp"

namespace heddle::abi {

/// `owner` is the struct that counts them, and `field` what it calls them.
std::vector<std::string> read_strings(const char* const* strings, std::uint64_t count, std::string_view owner,
                                      std::string_view field);

/// Its flags are those for `device`, or if that is null for the architecture in `options`.
core::Source read_source(const heddle_device* device, const char* text, const heddle_compile_options& options);
core::Source read_source_file(const heddle_device* device, const char* path, const heddle_compile_options& options);

}  // namespace heddle::abi
