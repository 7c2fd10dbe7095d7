// A driver with two GPUs that run kernels.cu on the host. Queued work runs as late as the driver's rules allow,
// so a missing wait gives a wrong result every time.
//
// STAND_IN_VERSION sets its CUDA version. A variable named after a function, such as STAND_IN_cuInit=100, makes that
// function fail with that result. With STAND_IN_PROMPT=1, a stream does its work when it is asked about it.
#include <array>
#include <bit>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <mutex>
#include <new>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "cuda/driver_api.hpp"

using namespace heddle::cuda;

struct CUctx_st {
    int device = 0;
};

struct CUdevResourceDesc_st {
    unsigned units = 0;
};

struct CUgreenCtx_st {
    CUctx_st context;
    unsigned units = 0;
};

struct CUstream_st {
    ContextHandle context = nullptr;
    GreenHandle green = nullptr;
    std::deque<std::function<void()>> waiting;
    std::size_t done = 0;

    std::size_t end() const { return done + waiting.size(); }
};

struct CUevent_st {
    StreamHandle stream = nullptr;
    std::size_t position = 0;
    unsigned queries = 0;
};

struct CUfunc_st {
    /// Copies the parameters, and gives one thread's work.
    std::function<std::function<void()>(void**)> bind;
    int max_threads = 1024;
    int max_shared = 48 << 10;
};

namespace {

constexpr Result invalid_value = 1;
constexpr Result invalid_context = 201;
constexpr Result not_found = 500;
constexpr std::size_t memory_bytes = std::size_t{256} << 20;
constexpr std::align_val_t alignment{256};
constexpr int multiprocessors = 28;
constexpr int shared_bytes = 100 << 10;

Result fault = success;

struct Dim3 {
    unsigned x, y, z;
};
Dim3 gridDim, blockDim, blockIdx, threadIdx;

struct alignas(16) float4 {
    float x, y, z, w;
};

long long clock64() {
    static long long now = 0;
    return now += 10000000;
}

void fail_assertion(const char* condition) {
    std::fprintf(stderr, "Assertion `%s` failed.\n", condition);
    fault = error_assert;
}

}  // namespace

// NOLINTBEGIN
#define __global__
#define __device__
#define __constant__
#define __shared__
#define __launch_bounds__(threads)
#define STORE(pointer, value) ((pointer) == nullptr ? fault = error_illegal_address : *(pointer) = (value))
#undef assert
#define assert(condition) ((condition) ? void() : fail_assertion(#condition))
extern "C" {
int tile[shared_bytes / sizeof(int)];
}
namespace {
#include "kernels.cu"
}
// NOLINTEND

namespace {

template <class... Parameters>
CUfunc_st function_of(void (*kernel)(Parameters...), int max_threads = 1024) {
    const auto bind = [kernel](void** bytes) -> std::function<void()> {
        std::tuple<Parameters...> values;
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may be a pointer.
        std::apply([&](Parameters&... value) { (std::memcpy(&value, *bytes++, sizeof(Parameters)), ...); }, values);
        return [kernel, values] { std::apply(kernel, values); };
    };
    return {bind, max_threads};
}

struct Allocation {
    std::size_t bytes;
    int device;
};

struct State {
    std::recursive_mutex mutex;
    std::array<CUctx_st, 2> contexts{{{0}, {1}}};
    std::deque<CUdevResourceDesc_st> descriptors;
    std::deque<CUgreenCtx_st> greens;
    std::deque<CUstream_st> streams;
    CUstream_st default_stream{contexts.data()};
    std::map<Address, Allocation> allocated;
    std::size_t allocated_bytes = 0;
    std::map<const char*, std::size_t> pinned;
    int allocations = 0;
    std::map<std::string, CUfunc_st> functions{
        {"saxpy", function_of(saxpy)},
        {"echo", function_of(echo)},
        {"unpack", function_of(unpack)},
        {"write_then_read", function_of(write_then_read)},
        {"last_lane", function_of(last_lane)},
        {"shape", function_of(shape)},
        {"narrow", function_of(narrow, 64)},
        {"through_shared", function_of(through_shared)},
        {"weigh", function_of(weigh)},
        {"slow_copy", function_of(slow_copy)},
        {"set", function_of(set)},
        {"greet", function_of(greet)},
        {"insist", function_of(insist)},
    };
};

State& state = *new State;
thread_local std::array<ContextHandle, 8> context_stack{};
thread_local std::size_t context_depth = 0;

Result setting(const std::string& name, int otherwise = success) {
    const char* text = std::getenv(("STAND_IN_" + name).c_str());
    return text == nullptr ? otherwise : std::atoi(text);
}

/// What every call that needs a context does.
Result in_context(const char* name, const std::function<Result()>& body) {
    const std::scoped_lock lock(state.mutex);
    const Result refusal = context_depth == 0 ? invalid_context : fault != success ? fault : setting(name);
    return refusal != success ? refusal : body();
}

/// Only the first GPU has a default stream.
StreamHandle or_default(StreamHandle stream) {
    return stream == nullptr ? &state.default_stream : stream;
}

Result enqueue(const char* name, StreamHandle stream, std::function<void()> work) {
    return in_context(name, [&] {
        or_default(stream)->waiting.push_back(std::move(work));
        return success;
    });
}

Result run_until(StreamHandle stream, std::size_t position) {
    while (stream->done < position && fault == success) {
        stream->waiting.front()();
        stream->waiting.pop_front();
        ++stream->done;
    }
    return fault;
}

bool is_pinned(const void* host, std::size_t bytes) {
    const std::scoped_lock lock(state.mutex);
    const auto* start = static_cast<const char*>(host);
    auto block = state.pinned.upper_bound(start);
    return block != state.pinned.begin() && (--block, start + bytes <= block->first + block->second);
}

void* pointer(Address address) {
    return std::bit_cast<void*>(address);
}

template <class Word>
Result enqueue_fill(Address start, Word word, std::size_t count, StreamHandle stream) {
    return enqueue("cuMemset", stream, [=] { std::fill_n(static_cast<Word*>(pointer(start)), count, word); });
}

template <class T, class Value>
Result give(T* result, Value value) {
    *result = value;
    return success;
}

void for_each_index(Dim3& index, Dim3 size, const std::function<void()>& body) {
    for (index.z = 0; index.z < size.z; ++index.z) {
        for (index.y = 0; index.y < size.y; ++index.y) {
            for (index.x = 0; index.x < size.x; ++index.x) {
                body();
            }
        }
    }
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// A definition below that differs from Heddle's declaration does not compile.
#define HEDDLE_DECLARE(name, suffix, parameters) Result name##suffix parameters;
HEDDLE_DRIVER_FUNCTIONS(HEDDLE_DECLARE)
HEDDLE_GREEN_FUNCTIONS(HEDDLE_DECLARE)

/// How often it has been asked for memory, on the device or pinned.
int stand_in_allocations() {
    return state.allocations;
}

std::size_t stand_in_allocated_bytes() {
    return state.allocated_bytes;
}

Result cuDriverGetVersion(int* version) {
    *version = setting("VERSION", 13000);
    return setting(__func__);
}
Result cuInit(unsigned) {
    return setting(__func__);
}
Result cuGetErrorName(Result result, const char** name) {
    return give(name, result == error_illegal_address ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                      : result == error_assert        ? "CUDA_ERROR_ASSERT"
                                                      : "CUDA_ERROR_STAND_IN");
}
Result cuGetErrorString(Result, const char** text) {
    return give(text, "the stand-in refused");
}

Result cuDeviceGetCount(int* count) {
    return give(count, 2);
}
Result cuDeviceGet(int* device, int ordinal) {
    return give(device, ordinal);
}
Result cuDeviceGetName(char* name, int size, int) {
    std::snprintf(name, size, "Stand-in");
    return success;
}
Result cuDeviceGetAttribute(int* value, int attribute, int) {
    switch (attribute) {
        case device_max_block_threads:
        case device_max_block_x:
        case device_max_block_y: return give(value, 1024);
        case device_max_block_z: return give(value, 64);
        case device_max_grid_x: return give(value, 0x7FFFFFFF);
        case device_max_grid_y:
        case device_max_grid_z: return give(value, 65535);
        case device_multiprocessors: return give(value, multiprocessors);
        case device_max_unit_threads: return give(value, 2048);
        case device_capability_major: return give(value, 9);
        case device_capability_minor: return give(value, 0);
        case device_max_shared_bytes: return give(value, shared_bytes);
        default: return invalid_value;
    }
}
Result cuDeviceGetUuid_v2(Uuid* uuid, int device) {
    return give(uuid, Uuid{0xAB, static_cast<unsigned char>(device)});
}
Result cuDeviceTotalMem_v2(std::size_t* bytes, int) {
    return give(bytes, memory_bytes);
}

Result cuDevicePrimaryCtxRetain(ContextHandle* context, int device) {
    *context = &state.contexts.at(device);
    return setting(__func__);
}
Result cuCtxGetCurrent(ContextHandle* context) {
    return give(context, context_stack.at(context_depth));
}
Result cuCtxGetDevice(int* device) {
    return give(device, context_stack.at(context_depth)->device);
}
Result cuCtxPushCurrent_v2(ContextHandle context) {
    return give(&context_stack.at(++context_depth), context);
}
Result cuCtxPopCurrent_v2(ContextHandle* context) {
    return give(context, context_stack.at(context_depth--));
}

Result cuStreamCreate(StreamHandle* stream, unsigned) {
    return in_context(__func__,
                      [&] { return give(stream, &state.streams.emplace_back(context_stack.at(context_depth))); });
}
Result cuStreamGetCtx(StreamHandle stream, ContextHandle* context) {
    return give(context, or_default(stream)->context);
}
Result cuStreamQuery(StreamHandle stream) {
    if (setting("PROMPT") != 0) {
        return cuStreamSynchronize(stream);
    }
    return in_context(__func__, [&] { return or_default(stream)->waiting.empty() ? success : error_not_ready; });
}
Result cuStreamSynchronize(StreamHandle stream) {
    return in_context(__func__, [&] { return run_until(or_default(stream), or_default(stream)->end()); });
}
Result cuStreamWaitEvent(StreamHandle stream, EventHandle event, unsigned) {
    return enqueue(__func__, stream, [mark = *event] { run_until(mark.stream, mark.position); });
}

Result cuDeviceGetDevResource(int, SmResource* resource, int type) {
    return give(resource, SmResource{type, {}, multiprocessors});
}
Result cuDevSmResourceSplitByCount(SmResource* groups, unsigned* count, const SmResource* whole, SmResource* rest,
                                   unsigned flags, unsigned least) {
    const unsigned each = std::max(least, flags == split_finest ? 2U : 8U);
    *count = std::min(*count, whole->count / each);
    std::fill_n(groups, *count, SmResource{resource_sms, {}, each});
    *rest = {resource_sms, {}, whole->count - (*count * each)};
    return setting(__func__);
}
Result cuDevResourceGenerateDesc(DescriptorHandle* descriptor, SmResource* parts, unsigned count) {
    return in_context(__func__, [&] {
        *descriptor = &state.descriptors.emplace_back();
        for (const SmResource& part : std::span(parts, count)) {
            (*descriptor)->units += part.count;
        }
        return success;
    });
}
Result cuGreenCtxCreate(GreenHandle* green, DescriptorHandle descriptor, int device, unsigned) {
    return in_context(__func__,
                      [&] { return give(green, &state.greens.emplace_back(CUctx_st{device}, descriptor->units)); });
}
Result cuGreenCtxGetDevResource(GreenHandle green, SmResource* resource, int type) {
    return give(resource, SmResource{type, {}, green->units});
}
Result cuCtxFromGreenCtx(ContextHandle* context, GreenHandle green) {
    return give(context, &green->context);
}
Result cuGreenCtxStreamCreate(StreamHandle* stream, GreenHandle green, unsigned, int) {
    return in_context(__func__, [&] { return give(stream, &state.streams.emplace_back(&green->context, green)); });
}
Result cuStreamGetGreenCtx(StreamHandle stream, GreenHandle* green) {
    return give(green, or_default(stream)->green);
}

Result cuEventCreate(EventHandle* event, unsigned) {
    return in_context(__func__, [&] { return give(event, new CUevent_st); });
}
Result cuEventRecord(EventHandle event, StreamHandle stream) {
    return in_context(__func__, [&] { return give(event, CUevent_st{or_default(stream), or_default(stream)->end()}); });
}
/// A caller that only ever asks must not wait for ever.
Result cuEventQuery(EventHandle event) {
    return in_context(__func__, [&] {
        if (++event->queries > 1000) {
            return run_until(event->stream, event->position);
        }
        return event->stream->done >= event->position ? success : error_not_ready;
    });
}
Result cuEventSynchronize(EventHandle event) {
    return in_context(__func__, [&] { return run_until(event->stream, event->position); });
}
Result cuEventElapsedTime(float* milliseconds, EventHandle start, EventHandle end) {
    const bool done = cuEventQuery(start) == success && cuEventQuery(end) == success;
    return done ? give(milliseconds, static_cast<float>(end->position) - static_cast<float>(start->position))
                : error_not_ready;
}
Result cuEventDestroy_v2(EventHandle event) {
    delete event;
    return success;
}

Result cuMemGetInfo_v2(std::size_t* available, std::size_t* total) {
    *total = memory_bytes;
    return in_context(__func__, [&] { return give(available, memory_bytes - state.allocated_bytes); });
}
Result cuMemAlloc_v2(Address* address, std::size_t bytes) {
    return in_context(__func__, [&] {
        if (bytes > memory_bytes - state.allocated_bytes) {
            return error_out_of_memory;
        }
        void* start = operator new(bytes, alignment);
        ++state.allocations;
        state.allocated[std::bit_cast<Address>(start)] = {bytes, context_stack.at(context_depth)->device};
        state.allocated_bytes += bytes;
        return give(address, std::bit_cast<Address>(start));
    });
}
Result cuMemFree_v2(Address address) {
    return in_context(__func__, [&] {
        state.allocated_bytes -= state.allocated.extract(address).mapped().bytes;
        operator delete(pointer(address), alignment);
        return success;
    });
}
Result cuPointerGetAttributes(unsigned count, int* attributes, void** answers, Address address) {
    return in_context(__func__, [&] {
        const auto after = state.allocated.upper_bound(address);
        if (after == state.allocated.begin()) {
            return success;
        }
        const auto [start, allocation] = *std::prev(after);
        for (unsigned index = 0; address - start < allocation.bytes && index < count; ++index) {
            if (attributes[index] == pointer_device) {
                give(static_cast<int*>(answers[index]), allocation.device);
            } else {
                const std::uint64_t answer = attributes[index] == pointer_range_start ? start : allocation.bytes;
                std::memcpy(answers[index], &answer, sizeof answer);
            }
        }
        return success;
    });
}
Result cuMemHostAlloc(void** start, std::size_t bytes, unsigned) {
    return in_context(__func__, [&] {
        *start = operator new(bytes, alignment);
        ++state.allocations;
        return give(&state.pinned[static_cast<char*>(*start)], bytes);
    });
}
Result cuMemFreeHost(void* start) {
    return in_context(__func__, [&] {
        state.pinned.erase(static_cast<char*>(start));
        operator delete(start, alignment);
        return success;
    });
}

Result cuMemcpyHtoDAsync_v2(Address to, const void* from, std::size_t bytes, StreamHandle stream) {
    return is_pinned(from, bytes) ? enqueue(__func__, stream, [=] { std::memcpy(pointer(to), from, bytes); })
                                  : invalid_value;
}
Result cuMemcpyDtoHAsync_v2(void* to, Address from, std::size_t bytes, StreamHandle stream) {
    return is_pinned(to, bytes) ? enqueue(__func__, stream, [=] { std::memcpy(to, pointer(from), bytes); })
                                : invalid_value;
}
Result cuMemcpyDtoDAsync_v2(Address to, Address from, std::size_t bytes, StreamHandle stream) {
    return enqueue(__func__, stream, [=] { std::memcpy(pointer(to), pointer(from), bytes); });
}
Result cuMemsetD8Async(Address start, unsigned char word, std::size_t count, StreamHandle stream) {
    return enqueue_fill(start, word, count, stream);
}
Result cuMemsetD16Async(Address start, unsigned short word, std::size_t count, StreamHandle stream) {
    return enqueue_fill(start, word, count, stream);
}
Result cuMemsetD32Async(Address start, unsigned word, std::size_t count, StreamHandle stream) {
    return enqueue_fill(start, word, count, stream);
}

Result cuModuleLoadData(ModuleHandle* module, const void*) {
    return in_context(__func__, [&] { return give(module, nullptr); });
}
Result cuModuleUnload(ModuleHandle) {
    return success;
}
Result cuModuleGetFunction(FunctionHandle* function, ModuleHandle, const char* name) {
    return in_context(
        __func__, [&] { return state.functions.contains(name) ? give(function, &state.functions[name]) : not_found; });
}
Result cuModuleGetGlobal_v2(Address* address, std::size_t* bytes, ModuleHandle, const char* name) {
    const bool is_calls = std::strcmp(name, "calls") == 0;
    *bytes = is_calls ? sizeof calls : sizeof weights;
    return give(address, std::bit_cast<Address>(is_calls ? &calls : &weights[0]));
}
Result cuFuncGetAttribute(int* value, int attribute, FunctionHandle function) {
    return give(value, attribute == function_max_block_threads ? function->max_threads
                       : attribute == function_registers       ? 16
                                                               : 0);
}
Result cuFuncSetAttribute(FunctionHandle function, int, int value) {
    return in_context(__func__,
                      [&] { return value > shared_bytes ? invalid_value : give(&function->max_shared, value); });
}

Result cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, FunctionHandle, int threads, std::size_t) {
    return give(blocks, std::min(32, 2048 / threads));
}

Result cuLaunchKernel(FunctionHandle function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                      unsigned block_y, unsigned block_z, unsigned shared, StreamHandle stream, void** parameters,
                      void**) {
    const std::scoped_lock lock(state.mutex);
    if (std::cmp_greater(shared, function->max_shared)) {
        return invalid_value;
    }
    return enqueue(__func__, stream, [=, thread = function->bind(parameters)] {
        gridDim = {grid_x, grid_y, grid_z};
        blockDim = {block_x, block_y, block_z};
        for_each_index(blockIdx, gridDim, [&] { for_each_index(threadIdx, blockDim, thread); });
    });
}
}
#pragma GCC visibility pop
