#include "runtime/symbols.hpp"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <algorithm>
#include <cfenv>
#include <cmath>
#include <string>

#include "check/runtime/checker.hpp"
#include "runtime/block.hpp"
#include "runtime/memory.hpp"
#include "runtime/print.hpp"

namespace heddle::cpu::plugin {
namespace {

struct Symbol {
    std::string_view name;
    void* address;
    bool waits;

    template <class Function>
    Symbol(std::string_view symbol, Function* function, bool waits_for_others = false)
        : name(symbol), address(reinterpret_cast<void*>(function)), waits(waits_for_others) {}
};

double directed_fma(double a, double b, double c, int direction) {
    // The volatile accesses keep the arithmetic between the two changes of mode.
    volatile double value = a;
    const int usual = std::fegetround();
    std::fesetround(std::array{FE_DOWNWARD, FE_TOWARDZERO, FE_UPWARD}[direction + 1]);
    value = std::fma(value, b, c);
    std::fesetround(usual);
    return value;
}

const Symbol* find(std::string_view name) {
    static const std::array symbols{
        Symbol(thread_function, running_thread),
        Symbol(yield_function, yield),
        Symbol(poll_function, poll),
        Symbol(stack_check_function, check_stack),
        Symbol(print_function, print),
        Symbol("vprintf", print),
        Symbol("__heddle_barrier", barrier, true),
        Symbol("__heddle_shuffle", shuffle, true),
        Symbol("__heddle_ballot", ballot, true),
        Symbol("__heddle_active_mask", active_mask, true),
        Symbol("__heddle_assert_fail", fail_assertion),
        Symbol("__heddle_trap", trap),
        Symbol("__heddle_c_malloc", allocate),
        Symbol("__heddle_c_free", deallocate),
        Symbol("__heddle_directed_fma", directed_fma),
    };
    const auto* found = std::ranges::find(symbols, name, &Symbol::name);
    return found == symbols.end() ? nullptr : found;
}

}  // namespace

void* runtime_symbol(std::string_view name) {
    if (const Symbol* symbol = find(name)) {
        return symbol->address;
    }
    if (void* hook = check::hook_named(name)) {
        return hook;
    }
    if (name.starts_with("_ZGV")) {
        static void* const vector_math = dlopen("libmvec.so.1", RTLD_NOW);
        return vector_math == nullptr ? nullptr : dlsym(vector_math, std::string(name).c_str());
    }
    // The headers reach the C library with this prefix, and LLVM's own calls of it have none.
    constexpr std::string_view prefix = "__heddle_c_";
    static void* const math_and_c = dlopen(LIBM_SO, RTLD_NOW);
    const std::string plain(name.substr(name.starts_with(prefix) ? prefix.size() : 0));
    if (void* function = dlsym(math_and_c, plain.c_str())) {
        return function;
    }
    // For the arithmetic that the processor lacks, such as a 128-bit division.
    static void* const arithmetic = dlopen(LIBGCC_S_SO, RTLD_NOW);
    return dlsym(arithmetic, plain.c_str());
}

bool waits_for_other_threads(std::string_view function) {
    const Symbol* symbol = find(function);
    return symbol != nullptr && symbol->waits;
}

}  // namespace heddle::cpu::plugin
