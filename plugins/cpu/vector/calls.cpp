#include "vector/calls.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

using Known = std::pair<std::string_view, Call>;
constexpr auto known_calls = std::to_array<Known>({
    {index_function, Call::index},
    {shared_function, Call::shared},
    {"__heddle_barrier", Call::barrier},
    {give_way_function, Call::give_way},
    {"__heddle_shuffle", Call::shuffle},
    {"__heddle_ballot", Call::ballot},
    {"__heddle_active_mask", Call::active_mask},
    {"__heddle_assert_fail", Call::stop},
    {"__heddle_trap", Call::stop},
    {yield_function, Call::ignored},
    {stack_check_function, Call::ignored},
    {print_function, Call::library},
    {"__heddle_directed_fma", Call::library},
});

}  // namespace

Call call_kind(const llvm::Value& value) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(&value);
    if (call == nullptr) {
        return Call::none;
    }
    if (const auto* intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(call)) {
        if (intrinsic->getIntrinsicID() == llvm::Intrinsic::prefetch) {
            return Call::prefetch;
        }
        if (intrinsic->isAssumeLikeIntrinsic() && call->getType()->isVoidTy()) {
            return Call::ignored;
        }
        return call->doesNotAccessMemory() || llvm::isa<llvm::MemIntrinsic>(call) ? Call::library : Call::other;
    }
    const llvm::Function* callee = call->getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration()) {
        return Call::other;
    }
    const std::string_view name = callee->getName();
    if (const auto* known = std::ranges::find(known_calls, name, &Known::first); known != known_calls.end()) {
        return known->second;
    }
    // LLVM's own calls of the C library have no prefix.
    return name.starts_with("__heddle_c_") || !name.starts_with("__heddle_") ? Call::library : Call::other;
}

bool has_barrier(const llvm::BasicBlock* block) {
    return llvm::any_of(*block, [](const llvm::Instruction& one) { return call_kind(one) == Call::barrier; });
}

std::optional<unsigned> index_asked(const llvm::Value& value) {
    if (call_kind(value) != Call::index) {
        return std::nullopt;
    }
    return llvm::cast<llvm::ConstantInt>(llvm::cast<llvm::CallBase>(value).getArgOperand(0))->getZExtValue();
}

}  // namespace heddle::cpu::plugin
