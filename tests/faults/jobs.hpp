// Small uses of every part of the library, for the tests that disturb it and for the soak.
#pragma once

#include <filesystem>
#include <heddle/heddle.hpp>
#include <span>

namespace heddle::testing {

struct Job {
    const char* name;
    /// Throws std::logic_error at a wrong result. It keeps its files in `folder`, which others may share.
    void (*run)(const Device& device, const std::filesystem::path& folder);
    bool needs_real_kernels = false;  ///< The stand-in driver runs only those of kernels.cu.
    bool is_slow = false;
};

std::span<const Job> jobs();

}  // namespace heddle::testing
