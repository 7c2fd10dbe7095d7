// Peers are opened at run time, so that the benchmarks build with no CUDA toolkit.
#pragma once

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>

namespace heddle::bench {

/// Stays loaded until the process ends.
class PeerLibrary {
public:
    /// The first of `names` that the system's loader or the toolkit's folder has.
    static std::optional<PeerLibrary> open(std::initializer_list<const char*> names) {
        const char* home = std::getenv("CUDA_HOME");
        const std::string toolkit = std::string(home == nullptr ? "/usr/local/cuda" : home) + "/lib64/";
        for (const char* name : names) {
            for (const std::string& path : {std::string(name), toolkit + name}) {
                if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
                    return PeerLibrary(library);
                }
            }
        }
        return std::nullopt;
    }

    static std::optional<PeerLibrary> driver() { return open({"libcuda.so.1"}); }
    static std::optional<PeerLibrary> cudart() { return open({"libcudart.so.13", "libcudart.so.12"}); }
    static std::optional<PeerLibrary> cublas() { return open({"libcublas.so.13", "libcublas.so.12"}); }

    template <class Signature>
    Signature* function(const char* name) const {
        void* symbol = dlsym(library_, name);
        if (symbol == nullptr) {
            throw std::runtime_error(fmt::format("The peer's library has no {}.", name));
        }
        return reinterpret_cast<Signature*>(symbol);  // NOLINT(*-reinterpret-cast): what dlsym is for.
    }

    /// A function that returns 0 for success, as all of NVIDIA's do, made to throw for anything else.
    template <class... Args>
    auto checked(const char* name) const {
        return [name, call = function<int(Args...)>(name)](Args... args) {
            if (const int status = call(args...); status != 0) {
                throw std::runtime_error(fmt::format("{} failed with status {}.", name, status));
            }
        };
    }

private:
    explicit PeerLibrary(void* library) : library_(library) {}

    void* library_;
};

}  // namespace heddle::bench
