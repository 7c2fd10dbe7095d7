// The calls that Clang's host-side CUDA mode writes: see CGCUDANV.cpp in Clang's source.
#include <cstdio>
#include <vector>

#include "programs.hpp"

namespace heddle::cudart {
namespace {

struct ImageWrapper {
    int magic;
    int version;
    const void* image;
};

struct Configuration {
    dim3 grid;
    dim3 block;
    std::size_t shared_bytes;
    cudaStream_t stream;
};

/// A stack, since a launch's arguments are evaluated after its push, and may launch too.
thread_local std::vector<Configuration> configurations;

void launch(const Programs::Kernel& kernel, const Configuration& shape, void** arguments) {
    std::vector<heddle_value> values;
    values.reserve(kernel.parameter_sizes.size());
    for (const std::uint64_t size : kernel.parameter_sizes) {
        const heddle_array bytes{
            .host = (&required(arguments))[values.size()], .count = size, .type = HEDDLE_TYPE_UINT8};
        values.push_back({.kind = HEDDLE_VALUE_STRUCT, .as = {.array = bytes}});
    }
    const heddle_launch_options options{.size = sizeof options,
                                        .queue = queue(),
                                        .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                                        .block = {shape.block.x, shape.block.y, shape.block.z},
                                        .shared_bytes = shape.shared_bytes};
    heddle_status status = heddle_launch(kernel.handle.get(), &options, values.data(), values.size());
    status = status == HEDDLE_OK ? heddle_queue_wait(queue()) : status;
    if (status == HEDDLE_ERROR_FAULT) {
        std::fprintf(stderr, "%s\n", heddle_last_error());
        defer_fault(cudaErrorLaunchFailure);
    } else {
        require_loudly(status,
                       status == HEDDLE_ERROR_ARGUMENT ? cudaErrorInvalidConfiguration : cudaErrorLaunchFailure);
    }
}

}  // namespace
}  // namespace heddle::cudart

using namespace heddle::cudart;

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    return guarded(
        [&] { launch(*immortal<Programs>().kernel(kernel), {grid, block, shared_bytes, stream}, arguments); });
}

// NOLINTBEGIN(readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream) {
    return guarded([&] { configurations.push_back({grid, block, shared_bytes, stream}); });
}

int __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared_bytes, cudaStream_t* stream) {
    // With none pushed, the empty grid makes the launch fail.
    Configuration top{};
    if (!configurations.empty()) {
        top = configurations.back();
        configurations.pop_back();
    }
    *grid = top.grid;
    *block = top.block;
    *shared_bytes = top.shared_bytes;
    *stream = top.stream;
    return 0;
}

Programs::Program* __cudaRegisterFatBinary(const ImageWrapper* wrapper) {
    return new Programs::Program{wrapper->image};
}

void __cudaRegisterFatBinaryEnd(Programs::Program*) {}

void __cudaUnregisterFatBinary(Programs::Program* program) {
    immortal<Programs>().remove(*program);
    delete program;
}

// Further arguments follow, which tell nothing that the image does not.
void __cudaRegisterFunction(Programs::Program* program, const void* stand_in, const char* symbol) {
    immortal<Programs>().add(*program, stand_in, symbol);
}

void __cudaRegisterVar(Programs::Program* program, const void* stand_in, const char* symbol) {
    immortal<Programs>().add(*program, stand_in, symbol);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
