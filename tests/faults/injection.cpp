#include "injection.hpp"

#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>
#include <string_view>
#include <utility>

#include "cpu/plugin_interface.hpp"
#include "cuda/driver_api.hpp"

// NOLINTBEGIN: the linker and the standard fix these names, and they are made of malloc.
extern "C" {
void* __real_malloc(std::size_t);
void* __real_dlopen(const char*, int);
void* __real_dlsym(void*, const char*);
}

namespace heddle::testing {
namespace {

std::atomic<bool> is_armed = false;
std::atomic<Fault> armed_fault;
std::atomic<std::int64_t> countdown = 0;
std::atomic<const char*> refused = "";
std::atomic<std::int64_t> host_blocks = 0;
std::atomic<std::int64_t> driver_objects = 0;
thread_local bool is_in_foreign_code = false;

template <class Call>
auto in_foreign_code(const Call& call) {
    const bool before = std::exchange(is_in_foreign_code, true);
    const auto result = call();
    is_in_foreign_code = before;
    return result;
}

/// The CPU's compiler has threads of its own, which are known by their stacks.
bool is_compilers_thread() {
    thread_local const bool is_so = [] {
        pthread_attr_t attributes;
        std::size_t bytes = 0;
        pthread_getattr_np(pthread_self(), &attributes);
        pthread_attr_getstacksize(&attributes, &bytes);
        pthread_attr_destroy(&attributes);
        return bytes == std::size_t{256} << 20;
    }();
    return is_so;
}

bool strikes(bool is_allocation) {
    if (!is_armed || is_allocation == (armed_fault == Fault::one_driver_call)) {
        return false;
    }
    const std::int64_t left = countdown--;
    return armed_fault == Fault::every_later_allocation ? left <= 0 : left == 0;
}

/// A block's last byte says whether it was counted.
unsigned char& mark_of(void* block) {
    return static_cast<unsigned char*>(block)[malloc_usable_size(block) - 1];
}

void* allocate(std::size_t bytes, std::align_val_t alignment = std::align_val_t{16}) {
    const bool is_ours = !is_in_foreign_code && !is_compilers_thread();
    void* block = nullptr;
    if ((is_ours && strikes(true)) ||
        posix_memalign(&block, std::max<std::size_t>(static_cast<std::size_t>(alignment), 16), bytes + 1) != 0) {
        return nullptr;
    }
    host_blocks += mark_of(block) = is_ours;
    return block;
}

void* or_throw(void* block) {
    return block != nullptr ? block : throw std::bad_alloc();
}

void release(void* block) {
    host_blocks -= block == nullptr ? 0 : mark_of(block);
    std::free(block);
}

/// 1 for a function that makes an object, and -1 for one that ends it.
int objects_made_by(std::string_view name) {
    const auto has = [&](const char* word) { return name.find(word) != std::string_view::npos; };
    return has("Alloc") || has("Create") || has("Load") ? 1 : has("Free") || has("Destroy") || has("Unload") ? -1 : 0;
}

template <int id, class Function>
struct Proxy;

template <int id, class... Parameters>
struct Proxy<id, cuda::Result(Parameters...)> {
    static inline cuda::Result (*real)(Parameters...);
    static inline const char* name;

    static cuda::Result call(Parameters... arguments) {
        constexpr cuda::Result error_unknown = 999;
        const bool is_refused = strikes(false);
        const int made = objects_made_by(name);
        // What the driver refuses to take back is no leak of Heddle's.
        const bool takes_back = made < 0 || std::string_view(name) == "cuCtxPopCurrent";
        const cuda::Result result =
            is_refused && !takes_back ? error_unknown : in_foreign_code([&] { return real(arguments...); });
        driver_objects += result == cuda::success ? made : 0;
        if (is_refused) {
            refused = name;
        }
        return is_refused ? error_unknown : result;
    }

    static void* around(void* function, const char* its_name) {
        real = reinterpret_cast<decltype(real)>(function);
        name = its_name;
        return reinterpret_cast<void*>(call);
    }
};

/// Loading is LLVM's work.
const cpu::plugin::Functions* plugin_with_foreign_loader(const cpu::plugin::Functions* real) {
    static const auto load = real->load;
    static cpu::plugin::Functions functions = *real;
    functions.load = [](auto... arguments) { return in_foreign_code([&] { return load(arguments...); }); };
    return &functions;
}

void* proxy_for(std::string_view symbol, void* function) {
    using namespace cuda;
    if (symbol == "heddle_cpu_plugin") {
        static const auto* plugin =
            plugin_with_foreign_loader(reinterpret_cast<cpu::plugin::Functions* (*)()>(function)());
        return reinterpret_cast<void*>(+[] { return plugin; });
    }
#define HEDDLE_PROXY(name, suffix, parameters)                                 \
    if (symbol == #name #suffix) {                                             \
        return Proxy<__COUNTER__, Result parameters>::around(function, #name); \
    }
    HEDDLE_DRIVER_FUNCTIONS(HEDDLE_PROXY)
    HEDDLE_GREEN_FUNCTIONS(HEDDLE_PROXY)
    return function;
}

}  // namespace

Injection::Injection(Fault fault, std::int64_t successes) {
    armed_fault = fault;
    countdown = successes;
    refused = "";
    is_armed = true;
}

Injection::~Injection() {
    is_armed = false;
}

bool has_struck() {
    return countdown < 0;
}

const char* refused_function() {
    return refused;
}

Holdings holdings() {
    return {host_blocks, driver_objects};
}

}  // namespace heddle::testing

using namespace heddle::testing;

extern "C" void* __wrap_malloc(std::size_t bytes) {
    return strikes(true) ? nullptr : __real_malloc(bytes);
}

extern "C" void* __wrap_dlopen(const char* path, int flags) {
    return in_foreign_code([&] { return __real_dlopen(path, flags); });
}

extern "C" void* __wrap_dlsym(void* library, const char* symbol) {
    void* function = __real_dlsym(library, symbol);
    return function == nullptr ? nullptr : proxy_for(symbol, function);
}

// Every form, since a sanitizer has its own of each.
#define HEDDLE_REPLACE(new, delete)                                             \
    void* operator new(std::size_t bytes) {                                     \
        return or_throw(allocate(bytes));                                       \
    }                                                                           \
    void* operator new(std::size_t bytes, std::align_val_t to) {                \
        return or_throw(allocate(bytes, to));                                   \
    }                                                                           \
    void* operator new(std::size_t bytes, const std::nothrow_t&) noexcept {     \
        return allocate(bytes);                                                 \
    }                                                                           \
    void operator delete(void* block) noexcept {                                \
        release(block);                                                         \
    }                                                                           \
    void operator delete(void* block, std::size_t) noexcept {                   \
        release(block);                                                         \
    }                                                                           \
    void operator delete(void* block, std::align_val_t) noexcept {              \
        release(block);                                                         \
    }                                                                           \
    void operator delete(void* block, std::size_t, std::align_val_t) noexcept { \
        release(block);                                                         \
    }
HEDDLE_REPLACE(new, delete)
HEDDLE_REPLACE(new[], delete[])
// NOLINTEND
