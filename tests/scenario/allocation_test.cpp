#include <gtest/gtest.h>

#include <cstdlib>
#include <heddle/heddle.hpp>
#include <new>

// The sanitizers have an operator new of their own.
#ifndef HEDDLE_SANITIZED

namespace {

thread_local int allocations = 0;

}  // namespace

// NOLINTBEGIN(*-no-malloc)
[[gnu::noinline]] void* operator new(std::size_t bytes) {
    ++allocations;
    void* memory = std::malloc(bytes + 1);
    return memory != nullptr ? memory : throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept {
    std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
    std::free(memory);
}
// NOLINTEND(*-no-malloc)

namespace heddle {
namespace {

TEST(Switching, AllocatesAndCompilesNothing) {
    for (const Device& device : {Device::cpu(), Device::best()}) {
        const Scenarios scenarios(device);
        scenarios.add_workload({.name = "left", .period_ms = 10});
        scenarios.add_workload({.name = "right"});
        scenarios.add_mapped("small", {{1, {"left"}}});
        scenarios.add_mapped("whole", {{0, {"left", "right"}}});
        scenarios.prepare();
        ASSERT_GT(allocations, 0);
        const int before = allocations;
        for (const char* name : {"whole", "small", "whole"}) {
            scenarios.switch_to(name);
        }
        EXPECT_EQ(allocations, before);
    }
}

}  // namespace
}  // namespace heddle

#endif
