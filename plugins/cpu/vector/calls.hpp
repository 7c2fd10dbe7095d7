// The calls that mean something to the vectoriser.
#pragma once

#include <cstdint>
#include <optional>

namespace llvm {
class BasicBlock;
class Value;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Marks where a gang lets the block's others catch up. Only the vectoriser adds it.
constexpr const char* give_way_function = "__heddle_give_way";

enum class Call : std::uint8_t {
    none,  ///< Not a call.
    index,
    shared,
    barrier,
    give_way,
    shuffle,
    ballot,
    active_mask,
    prefetch,
    stop,     ///< A failed assertion or a trap.
    ignored,  ///< A hint, or of use on the scalar path alone.
    library,  ///< Of LLVM or the C library, or printf. Each lane can call it for itself.
    other,
};

Call call_kind(const llvm::Value& value);

/// Which index a call of the index function asks for.
std::optional<unsigned> index_asked(const llvm::Value& value);

bool has_barrier(const llvm::BasicBlock* block);

inline bool is_warp_exchange(Call kind) {
    return kind == Call::shuffle || kind == Call::ballot;
}

}  // namespace heddle::cpu::plugin
