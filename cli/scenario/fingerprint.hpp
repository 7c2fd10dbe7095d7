#pragma once

#include <string>

#include "commands/kernel_arguments.hpp"
#include "scenario/file.hpp"

namespace heddle::cli {

/// Text that changes when the work does, and not with the files' places or line ends. Plans hold its digest, so a
/// change to its form makes every stored mapping stale.
std::string fingerprint_of(const WorkloadEntry& workload, const KernelArguments& arguments, bool is_checked);

}  // namespace heddle::cli
