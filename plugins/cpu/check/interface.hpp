// What instrumented code tells the checks at run time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::cpu::plugin::check {

/// Something that a pointer can point into.
struct Object {
    enum class Kind : std::uint64_t {
        parameter,
        buffer,  ///< One that is known only by its address.
        heap,
        module_data,
        shared,
        dynamic_shared,  ///< The launch gives its size.
        local,
        variable,
        constant,
    };

    Kind kind;
    const char* name;
    std::uint64_t size;
    std::uint64_t element_size;  ///< 0 if it is not known to be an array.
};

/// The object from which a pointer was derived, wherever the pointer has strayed to. Both are null if it is not known.
struct Origin {
    const std::byte* start;
    const Object* object;
};

/// The bits that describe an access.
enum How : std::uint32_t {
    reads = 1,
    writes = 2,
    /// Atomic or volatile.
    synchronises = 4,
    /// An atomic whose result is dropped, so that the thread learns nothing from it.
    is_blind = 8,
};

/// An origin is remembered by the address at which its pointer is stored. Arguments, counted from 1, and the result of
/// a call have addresses that no memory has.
constexpr std::uint64_t call_slot(std::uint64_t argument) {
    return (std::uint64_t{1} << 63) + (argument << 32);
}
constexpr std::uint64_t result_slot = call_slot(0);

// See runtime/checker.cpp for their parameters.
constexpr const char* parameter_hook = "__heddle_check_parameter";
constexpr const char* remember_hook = "__heddle_check_remember";
constexpr const char* recall_hook = "__heddle_check_recall";
constexpr const char* copy_hook = "__heddle_check_copy";
constexpr const char* access_hook = "__heddle_check_access";
constexpr const char* accessed_hook = "__heddle_check_accessed";
constexpr const char* free_hook = "__heddle_check_free";
constexpr const char* fault_hook = "__heddle_check_fault";
constexpr const char* enter_barrier_hook = "__heddle_check_enter_barrier";
constexpr const char* leave_barrier_hook = "__heddle_check_leave_barrier";
constexpr const char* print_hook = "__heddle_check_print";
constexpr const char* rejoin_hook = "__heddle_check_rejoin";
constexpr const char* enter_warp_wait_hook = "__heddle_check_enter_warp_wait";
constexpr const char* leave_warp_wait_hook = "__heddle_check_leave_warp_wait";

}  // namespace heddle::cpu::plugin::check
