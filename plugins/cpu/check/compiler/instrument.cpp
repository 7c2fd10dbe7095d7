#include "check/compiler/instrument.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <bit>

#include "check/compiler/barriers.hpp"
#include "check/compiler/origins.hpp"
#include "check/compiler/prepare.hpp"
#include "check/interface.hpp"

namespace heddle::cpu::plugin::check {
namespace {

/// No instruction of a GPU needs more.
constexpr std::uint64_t greatest_alignment = 16;

struct Access {
    llvm::Value* pointer;
    llvm::Value* size;
    std::uint64_t alignment;
    std::uint32_t how;
};

llvm::SmallVector<Access, 2> accesses_of(llvm::Instruction& instruction) {
    Hooks hooks(&instruction);
    const std::uint32_t manner = instruction.isAtomic() || instruction.isVolatile() ? synchronises : 0U;
    const auto of_bytes = [&](llvm::Value* pointer, llvm::Value* size, llvm::MaybeAlign alignment, std::uint32_t how) {
        return Access{pointer, hooks.CreateZExt(size, hooks.getInt64Ty()),
                      std::min(alignment.valueOrOne().value(), greatest_alignment), how | manner};
    };
    // Clang gives the first member of a float4 the alignment of the whole, which a load of it alone does not need.
    const auto of_type = [&](llvm::Value* pointer, llvm::Type* type, llvm::MaybeAlign alignment, std::uint32_t how) {
        const std::uint64_t size = instruction.getDataLayout().getTypeStoreSize(type);
        return of_bytes(pointer, hooks.getInt64(size),
                        std::min(alignment.valueOrOne(), llvm::Align(std::bit_ceil(size))), how);
    };
    const std::uint32_t updates = reads | writes | (instruction.use_empty() ? is_blind : 0U);

    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
        return {of_type(load->getPointerOperand(), load->getType(), load->getAlign(), reads)};
    }
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        return {of_type(store->getPointerOperand(), store->getValueOperand()->getType(), store->getAlign(), writes)};
    }
    if (auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
        return {of_type(update->getPointerOperand(), update->getType(), update->getAlign(), updates)};
    }
    if (auto* swap = llvm::dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
        return {of_type(swap->getPointerOperand(), swap->getNewValOperand()->getType(), swap->getAlign(), updates)};
    }
    llvm::SmallVector<Access, 2> found;
    if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
        found.push_back(of_bytes(copy->getRawSource(), copy->getLength(), copy->getSourceAlign(), reads));
    }
    if (auto* fill = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction)) {
        found.push_back(of_bytes(fill->getRawDest(), fill->getLength(), fill->getDestAlign(), writes));
    } else if (calls(instruction, "__heddle_c_remquo") || calls(instruction, "__heddle_c_remquof")) {
        found.push_back(of_type(instruction.getOperand(2), hooks.getInt32Ty(), llvm::Align(4), writes));
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        for (unsigned index = 0; index < call->arg_size(); ++index) {
            if (llvm::Type* type = call->getParamByValType(index)) {
                found.push_back(of_type(call->getArgOperand(index), type, call->getParamAlign(index), reads));
            }
        }
    }
    return found;
}

/// As most accesses of local structs are.
bool is_plainly_right(const Access& access, const llvm::DataLayout& layout) {
    llvm::APInt offset(64, 0);
    llvm::Type* type = local_type(*access.pointer->stripAndAccumulateConstantOffsets(layout, offset, true));
    const auto* size = llvm::dyn_cast<llvm::ConstantInt>(access.size);
    if (type == nullptr || size == nullptr) {
        return false;
    }
    const std::uint64_t room = layout.getTypeAllocSize(type);
    return offset.ule(room) && size->getZExtValue() <= room - offset.getZExtValue() &&
           offset.urem(access.alignment) == 0;
}

bool concerns_races(const Access& access, bool is_kernel) {
    const llvm::Value* base = llvm::getUnderlyingObject(access.pointer, 0);
    const bool is_parameter = is_kernel && llvm::isa<llvm::Argument>(base);
    return local_type(*base) == nullptr && (!is_parameter || (access.how & synchronises) != 0);
}

void check_accesses(llvm::Instruction& instruction, Origins& origins, bool is_kernel) {
    llvm::Instruction* const next = instruction.getNextNode();
    for (const Access& access : accesses_of(instruction)) {
        if (is_plainly_right(access, instruction.getDataLayout())) {
            continue;
        }
        const Origins::Values origin = origins.of(access.pointer);
        Hooks hooks(&instruction);
        llvm::Value* how = hooks.getInt32(access.how);
        llvm::Value* place = hooks.place_of(instruction);
        hooks.call(access_hook, {origin.start, origin.object, access.pointer, access.size,
                                 hooks.getInt64(access.alignment), how, place});
        // Afterwards, when the written bytes can be seen and the thread has given way. A callee may wait, though.
        if (concerns_races(access, is_kernel)) {
            const bool is_argument = llvm::isa<llvm::CallBase>(instruction) && access.how == reads;
            Hooks(is_argument ? &instruction : next).call(accessed_hook, {access.pointer, access.size, how, place});
        }
    }
}

void check_faults(llvm::Instruction& instruction) {
    Hooks hooks(&instruction);
    const auto fault_if = [&](llvm::Value* condition, const char* cause) {
        hooks.call(fault_hook,
                   {hooks.CreateZExt(condition, hooks.getInt32Ty()), hooks.text(cause), hooks.place_of(instruction)});
    };
    if (instruction.isIntDivRem()) {
        llvm::Value* is_zero = hooks.CreateIsNull(instruction.getOperand(1));
        if (is_zero->getType()->isVectorTy()) {
            is_zero = hooks.CreateOrReduce(is_zero);
        }
        if (is_zero != hooks.getFalse()) {
            fault_if(is_zero, "has an integer division by zero");
        }
    } else if (calls(instruction, "__heddle_trap")) {
        fault_if(hooks.getTrue(), "calls __trap()");
    } else if (llvm::isa<llvm::UnreachableInst>(instruction)) {
        const auto* call = llvm::dyn_cast_or_null<llvm::CallBase>(instruction.getPrevNode());
        if (call == nullptr || !call->doesNotReturn()) {
            fault_if(hooks.getTrue(), "ends a function with no return value, or reaches __builtin_unreachable()");
        }
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && call->isIndirectCall()) {
        fault_if(hooks.CreateIsNull(call->getCalledOperand()), "calls a null pointer");
    } else if (calls(instruction, "__heddle_c_free")) {
        hooks.call(free_hook, {instruction.getOperand(0), hooks.place_of(instruction)});
    }
}

}  // namespace

void instrument(llvm::Module& module, const Survey& survey) {
    prepare(module);
    std::uint32_t next_number = 0;
    for (llvm::Function& function : module) {
        if (function.isDeclaration()) {
            continue;
        }
        const bool is_kernel = std::ranges::count(survey.kernels, &function, &Survey::Kernel::function) != 0;
        const auto original = llvm::to_vector(llvm::make_pointer_range(llvm::instructions(function)));
        Origins origins(function, is_kernel);
        for (llvm::Instruction* instruction : original) {
            check_faults(*instruction);
            check_accesses(*instruction, origins, is_kernel);
            origins.follow(*instruction);
        }
        instrument_waits(function, is_kernel, next_number);
    }
}

}  // namespace heddle::cpu::plugin::check
