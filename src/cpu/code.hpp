#pragma once

#include <memory>
#include <string>

#include "core/device.hpp"

namespace heddle::cpu {

std::shared_ptr<core::LoadedCode> load_code(const std::string& image);

/// Returns when every block has run. `function` is of code that load_code() gave.
void run_kernel(const core::Function& function, const core::LaunchShape& shape, void** parameters,
                std::span<const core::ArraySize> sizes, std::uint32_t threads);

}  // namespace heddle::cpu
