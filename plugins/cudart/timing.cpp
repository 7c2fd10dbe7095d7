// Streams and events. All work is done when its call returns, so a stream orders nothing and an event is a time.
#include <chrono>
#include <optional>

#include "runtime.hpp"

struct CUstream_st {};

struct CUevent_st {
    std::optional<std::chrono::steady_clock::time_point> time;
};

using namespace heddle::cudart;

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
    return guarded([&] {
        cudaStream_t& result = required(stream);
        result = new CUstream_st;
    });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    return guarded([&] {
        require(stream != nullptr && stream != cudaStreamLegacy && stream != cudaStreamPerThread,
                cudaErrorInvalidResourceHandle);
        delete stream;
    });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
    return guarded([&] {
        cudaEvent_t& result = required(event);
        result = new CUevent_st;
    });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    return guarded([&] {
        require(event != nullptr, cudaErrorInvalidResourceHandle);
        delete event;
    });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t) {
    return guarded([&] {
        require(event != nullptr, cudaErrorInvalidResourceHandle);
        event->time = std::chrono::steady_clock::now();
    });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
    return guarded([&] {
        require(start != nullptr && end != nullptr && start->time && end->time, cudaErrorInvalidResourceHandle);
        required(milliseconds) = std::chrono::duration<float, std::milli>(*end->time - *start->time).count();
    });
}
