// Whole CUDA programs: the plug-in makes an object file of the host code, with the kernels' image inside it.
#pragma once

#include <filesystem>
#include <memory>

#include "core/compiler.hpp"
#include "core/module.hpp"
#include "cpu/plugin_interface.hpp"

namespace heddle::cpu {

/// `name` is what a failure calls the source.
plugin::Program compile_host_code(const core::Source& source, const std::filesystem::path& object,
                                  const std::string& name);

/// Refuses an image of another release.
plugin::ProgramImage read_program_image(const char* bytes);

std::shared_ptr<core::Module> load_program(const plugin::ProgramImage& image);

}  // namespace heddle::cpu
