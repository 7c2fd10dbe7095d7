// Allocations and copies. The device's memory is the host's, but a copy that a GPU would refuse is refused.
#include <algorithm>
#include <cstring>

#include "allocations.hpp"
#include "programs.hpp"

namespace heddle::cudart {
namespace {

using Kind = Allocations::Kind;

void allocate(void** pointer, std::size_t bytes, Kind kind) {
    required(pointer) = nullptr;
    if (bytes != 0) {
        heddle_buffer* buffer = nullptr;
        require(heddle_buffer_create(queue(), HEDDLE_TYPE_UINT8, 0, bytes, &buffer) == HEDDLE_OK,
                cudaErrorMemoryAllocation);
        *pointer = immortal<Allocations>().add(Buffer(buffer), kind).data();
    }
}

void deallocate(void* pointer, Kind kind) {
    require(pointer == nullptr || immortal<Allocations>().remove(pointer, kind));
    report_fault();
}

/// Nothing is known of the bounds of the program's own memory.
void check_range(const void* start, std::size_t bytes, bool is_on_device) {
    const std::optional<std::size_t> room = immortal<Allocations>().bytes_from(start);
    require(start != nullptr && (room ? bytes <= *room : !is_on_device));
}

void copy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
    require(static_cast<unsigned>(kind) <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
    report_fault();
    if (bytes != 0) {
        check_range(to, bytes, kind == cudaMemcpyHostToDevice || kind == cudaMemcpyDeviceToDevice);
        check_range(from, bytes, kind == cudaMemcpyDeviceToHost || kind == cudaMemcpyDeviceToDevice);
        std::memmove(to, from, bytes);
    }
}

std::byte* within(const void* symbol, std::size_t offset, std::size_t bytes) {
    const std::span<std::byte> variable = immortal<Programs>().variable(symbol);
    require(offset <= variable.size() && bytes <= variable.size() - offset);
    return variable.data() + offset;
}

}  // namespace
}  // namespace heddle::cudart

using namespace heddle::cudart;

cudaError_t cudaMalloc(void** pointer, size_t bytes) {
    return guarded([&] { allocate(pointer, bytes, Kind::device); });
}

cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned) {
    return cudaMalloc(pointer, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows) {
    return guarded([&] {
        constexpr std::size_t step = 512;
        require(row_bytes < SIZE_MAX / std::max<std::size_t>(rows, 1) - step && rows < SIZE_MAX / step,
                cudaErrorMemoryAllocation);
        required(pitch) = (row_bytes + step - 1) / step * step;
        allocate(pointer, *pitch * rows, Kind::device);
    });
}

cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned) {
    return guarded([&] { allocate(pointer, bytes, Kind::host); });
}

cudaError_t cudaFree(void* pointer) {
    return guarded([&] { deallocate(pointer, Kind::device); });
}

cudaError_t cudaFreeHost(void* pointer) {
    return guarded([&] { deallocate(pointer, Kind::host); });
}

cudaError_t cudaDeviceReset() {
    defer_fault(cudaSuccess);
    return guarded([] {
        immortal<Programs>().unload_all();
        immortal<Allocations>().clear();
    });
}

cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes) {
    return guarded([&] {
        cudaDeviceProp properties{};
        require(cudaGetDeviceProperties(&properties, 0) == cudaSuccess, cudaErrorInitializationError);
        const std::size_t total = required(total_bytes) = properties.totalGlobalMem;
        required(free_bytes) = total - std::min(total, immortal<Allocations>().bytes_in_use());
    });
}

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
    return guarded([&] { copy(to, from, bytes, kind); });
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                         cudaMemcpyKind kind) {
    return guarded([&] {
        require(row_bytes <= std::min(to_pitch, from_pitch), cudaErrorInvalidPitchValue);
        for (std::size_t row = 0; row < rows; ++row) {
            copy(static_cast<std::byte*>(to) + (row * to_pitch),
                 static_cast<const std::byte*>(from) + (row * from_pitch), row_bytes, kind);
        }
    });
}

cudaError_t cudaMemset(void* to, int byte, size_t bytes) {
    return guarded([&] {
        if (bytes != 0) {
            check_range(to, bytes, true);
            std::memset(to, byte, bytes);
        }
    });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return guarded([&] { required(pointer) = immortal<Programs>().variable(symbol).data(); });
}

cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol) {
    return guarded([&] { required(bytes) = immortal<Programs>().variable(symbol).size(); });
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return guarded([&] { copy(within(symbol, offset, bytes), from, bytes, kind); });
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
    return guarded([&] { copy(to, within(symbol, offset, bytes), bytes, kind); });
}
