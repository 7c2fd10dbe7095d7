#include <atomic>
#include <cstdio>
#include <utility>

#include "runtime.hpp"

namespace heddle::cudart {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
std::atomic<cudaError_t> unreported_fault = cudaSuccess;

struct Words {
    const char* name;
    const char* text;
};

Words words_for(cudaError_t error) {
    switch (error) {
#define HEDDLE_CASE(name, number, text) \
    case cudaError##name: return {"cudaError" #name, text};
        __HEDDLE_CUDA_ERRORS(HEDDLE_CASE)
        case cudaSuccess: return {"cudaSuccess", "no error"};
    }
    return {"unrecognized error code", "unrecognized error code"};
}

}  // namespace

void require_loudly(heddle_status status, cudaError_t otherwise) {
    if (status != HEDDLE_OK) {
        std::fprintf(stderr, "%s\n", heddle_last_error());
        throw Failure{otherwise};
    }
}

cudaError_t remember(cudaError_t code) {
    return last_error = code;
}

void defer_fault(cudaError_t code) {
    unreported_fault = code;
}

void report_fault() {
    const cudaError_t fault = unreported_fault.exchange(cudaSuccess);
    require(fault == cudaSuccess, fault);
}

}  // namespace heddle::cudart

using namespace heddle::cudart;

cudaError_t cudaGetLastError() {
    return std::exchange(last_error, cudaSuccess);
}

cudaError_t cudaPeekAtLastError() {
    return last_error;
}

const char* cudaGetErrorName(cudaError_t error) {
    return words_for(error).name;
}

const char* cudaGetErrorString(cudaError_t error) {
    return words_for(error).text;
}

cudaError_t cudaDeviceSynchronize() {
    return guarded(report_fault);
}
