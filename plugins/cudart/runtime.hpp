// What the parts of the CUDA runtime for the CPU share. It reaches Heddle through the C interface alone.
#pragma once

#include <heddle/host_code.h>

#include <memory>
#include <new>

/// As in the prelude, which only Clang can read.
struct dim3 {  // NOLINT(readability-identifier-naming)
    unsigned x, y, z;
};

#include <cuda_runtime_api.h>

namespace heddle::cudart {

/// Thrown inside a call, which then returns the code.
struct Failure {
    cudaError_t code;
};

inline void require(bool condition, cudaError_t otherwise = cudaErrorInvalidValue) {
    if (!condition) {
        throw Failure{otherwise};
    }
}

template <class T>
T& required(T* pointer) {
    require(pointer != nullptr);
    return *pointer;
}

/// A code cannot carry Heddle's message, and many programs ignore the code, so this prints the message.
void require_loudly(heddle_status status, cudaError_t otherwise);

/// Keeps a failure for cudaGetLastError, and gives it back.
cudaError_t remember(cudaError_t code);

/// As on a GPU, a kernel's fault is reported by the next call that waits, and not by its launch.
void defer_fault(cudaError_t code);
void report_fault();

template <class Body>
cudaError_t guarded(const Body& body) noexcept {
    try {
        body();
        return cudaSuccess;
    } catch (const Failure& failure) {
        return remember(failure.code);
    } catch (const std::bad_alloc&) {
        return remember(cudaErrorMemoryAllocation);
    }
}

template <auto Release>
struct Releaser {
    void operator()(auto* handle) const { Release(handle); }
};
using Buffer = std::unique_ptr<heddle_buffer, Releaser<heddle_buffer_release>>;

/// The CPU's default queue.
heddle_queue* queue();

/// For state that programs still use in their own destructors, at exit.
template <class T>
T& immortal() {
    static T& value = *new T;  // NOLINT(bugprone-unhandled-exception-at-new)
    return value;
}

}  // namespace heddle::cudart
