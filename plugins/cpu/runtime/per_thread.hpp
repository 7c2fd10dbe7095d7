#pragma once

#include <pthread.h>

#include <memory>
#include <new>

namespace heddle::cpu::plugin {

/// The calling thread's T, made at first use and freed when the thread ends. A `thread_local` T would already be gone
/// for a launch from an atexit handler or from another thread-local's destructor.
template <class T>
T& this_threads() {
    static pthread_key_t key;
    static bool has_key = false;
    static pthread_once_t once = PTHREAD_ONCE_INIT;  // Unlike a static's guard, it is never left locked by a fork.
    pthread_once(&once,
                 [] { has_key = pthread_key_create(&key, [](void* own) { delete static_cast<T*>(own); }) == 0; });
    if (void* own = has_key ? pthread_getspecific(key) : nullptr) {
        return *static_cast<T*>(own);
    }
    auto made = std::make_unique<T>();
    if (!has_key || pthread_setspecific(key, made.get()) != 0) {
        throw std::bad_alloc();
    }
    return *made.release();
}

}  // namespace heddle::cpu::plugin
