// Makes the library's allocations and its calls of the driver fail, and counts what it holds. The program is linked
// with --wrap for malloc, dlopen and dlsym. What the driver and the compilers allocate is left alone.
#pragma once

#include <cstdint>
#include <ostream>

namespace heddle::testing {

enum class Fault : std::uint8_t {
    one_allocation,
    every_later_allocation,
    one_driver_call,
};

/// While it lives, the fault comes after `successes` calls of its kind.
class Injection {
public:
    Injection(Fault fault, std::int64_t successes);
    ~Injection();
    Injection(const Injection&) = delete;
    Injection& operator=(const Injection&) = delete;
};

/// Whether the latest injection came to its fault.
bool has_struck();
/// The function that it refused, if one was the driver's.
const char* refused_function();

struct Holdings {
    std::int64_t host_blocks;
    std::int64_t driver_objects;  ///< Memory, events, streams and modules.

    bool operator==(const Holdings&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const Holdings& held) {
        return out << held.host_blocks << " blocks, and " << held.driver_objects << " objects of the driver's";
    }
};

Holdings holdings();

}  // namespace heddle::testing
