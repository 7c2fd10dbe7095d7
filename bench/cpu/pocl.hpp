// PoCL, opened at run time, so that the benchmark builds with no OpenCL.
#pragma once

#include <array>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/peer_library.hpp"

namespace heddle::bench {

struct LaunchShape {
    std::array<std::size_t, 2> blocks;
    std::array<std::size_t, 2> block;
};

/// Holds kernels.cl, and lasts as long as the process.
class Pocl {
public:
    /// A number, or an array that is used in place.
    struct Argument {
        const void* address;
        std::size_t bytes;
        bool is_array;
    };

    /// Empty where it is not installed.
    static std::optional<Pocl> open(unsigned threads);

    const std::string& version() const { return version_; }
    bool has_shuffles() const { return has_shuffles_; }

    /// A function that launches the kernel and waits for it.
    std::function<void()> launcher(const char* name, const LaunchShape& shape,
                                   const std::vector<Argument>& arguments) const;

private:
    Pocl(const PeerLibrary& loader, void* platform, unsigned threads);

    /// Calls a function that returns an object, and takes the place for its status last.
    template <class... Args>
    void* create(const char* function, Args... args) const;

    PeerLibrary loader_;
    std::string version_;
    bool has_shuffles_ = false;
    void* context_ = nullptr;
    void* queue_ = nullptr;
    void* program_ = nullptr;
};

}  // namespace heddle::bench
