#include "abi/boundary.hpp"

#include <pthread.h>

#include <new>
#include <span>
#include <string>

namespace heddle::abi {
namespace {

struct Failure {
    std::string message;
    std::string log;
};

thread_local bool message_was_lost = false;
thread_local heddle_status last_status = HEDDLE_OK;

// Not a thread_local with a destructor: a call from an exit handler comes after that, and MinGW frees a thread's
// variables before it runs it.
pthread_key_t failure_key;
const bool has_failure_key =
    pthread_key_create(&failure_key, [](void* failure) { delete static_cast<Failure*>(failure); }) == 0;

Failure* last_failure() {
    return has_failure_key ? static_cast<Failure*>(pthread_getspecific(failure_key)) : nullptr;
}

heddle_status record(heddle_status status, std::string_view message, std::string_view log = {}) noexcept {
    try {
        Failure failure{std::string(message), std::string(log)};
        if (last_failure() == nullptr) {
            auto* room = new Failure;
            if (!has_failure_key || pthread_setspecific(failure_key, room) != 0) {
                delete room;
                throw std::bad_alloc();
            }
        }
        *last_failure() = std::move(failure);
        message_was_lost = false;
    } catch (const std::bad_alloc&) {
        message_was_lost = true;
    }
    return last_status = status;
}

constexpr const char* out_of_memory = "The host is out of memory. Release buffers, or work in parts.";

}  // namespace

heddle_status record_current_exception() noexcept {
    try {
        throw;
    } catch (const core::Error& error) {
        return record(error.status(), error.what(), error.log());
    } catch (const std::bad_alloc&) {
        return record(HEDDLE_ERROR_OUT_OF_MEMORY, out_of_memory);
    } catch (const std::exception& error) {
        return record(HEDDLE_ERROR_INTERNAL, error.what());
    } catch (...) {
        return record(HEDDLE_ERROR_INTERNAL, "A callback threw an exception. It must catch its own.");
    }
}

heddle_status status_of_callback(const char* reason) {
    return reason == heddle_last_error() && last_status != HEDDLE_OK ? last_status : HEDDLE_ERROR_CANCELLED;
}

void check_struct_size(std::uint64_t size, std::string_view name) {
    constexpr std::uint64_t largest = 4096;
    if (size <= sizeof size || size > largest) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} has a size field of {}. Set it to the struct's sizeof.", name, size);
    }
}

void check_unknown_fields(const void* given, std::uint64_t size, std::uint64_t known, std::string_view name) {
    const auto unknown = std::span(static_cast<const char*>(given), size).subspan(std::min(size, known));
    if (std::ranges::any_of(unknown, [](char byte) { return byte != 0; })) {
        core::fail(HEDDLE_ERROR_UNSUPPORTED, "{} sets a field that Heddle {} does not have. Use a newer library.", name,
                   heddle_version());
    }
}

}  // namespace heddle::abi

const char* heddle_version() {
    return HEDDLE_VERSION;
}

const char* heddle_last_error() {
    using namespace heddle::abi;
    if (message_was_lost) {
        return out_of_memory;
    }
    return last_failure() == nullptr ? "" : last_failure()->message.c_str();
}

const char* heddle_last_error_log() {
    using namespace heddle::abi;
    return last_failure() == nullptr || message_was_lost ? "" : last_failure()->log.c_str();
}
