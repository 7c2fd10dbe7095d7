#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <string>
#include <vector>

#include "core/frontend.hpp"

namespace heddle::cpu::plugin {

enum class Side { device, host };

/// Where the host's side finds the image of the kernels.
constexpr const char* image_file = "/heddle/kernels.image";

/// What Clang's driver makes of the unit's flags, for one side of it. The driver finds the system's C++ library.
std::vector<std::string> front_end_arguments(const core::Unit& unit, Side side,
                                             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>& files);

}  // namespace heddle::cpu::plugin
