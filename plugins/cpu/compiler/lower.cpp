#include "compiler/lower.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/arithmetic.hpp"
#include "cpu/plugin_interface.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

llvm::Value* shared_memory(llvm::IRBuilder<>& builder) {
    llvm::Module& module = *builder.GetInsertBlock()->getModule();
    auto* function =
        llvm::cast<llvm::Function>(module.getOrInsertFunction(shared_function, builder.getPtrTy()).getCallee());
    function->addRetAttr(llvm::Attribute::getWithAlignment(module.getContext(), llvm::Align(shared_alignment)));
    return builder.CreateCall(function);
}

/// Each worker has shared memory of its own. Gives where the dynamic part starts.
std::uint64_t place_shared_variables(llvm::Module& module) {
    std::vector<std::pair<llvm::GlobalVariable*, std::uint64_t>> placed;
    std::uint64_t end = 0;
    for (llvm::GlobalVariable& global : module.globals()) {
        if (global.getAddressSpace() == shared_space) {
            // Kernels read arrays as wider vectors.
            end = llvm::alignTo(end, std::max(global.getAlign().valueOrOne(), llvm::Align(16)));
            placed.emplace_back(&global, end);
            if (!global.isDeclaration()) {
                end += module.getDataLayout().getTypeAllocSize(global.getValueType());
            }
        }
    }
    end = llvm::alignTo(end, shared_alignment);
    for (const auto& [global, offset] : placed) {
        llvm::convertUsersOfConstantsToInstructions({global});
        for (llvm::Use& use : llvm::make_early_inc_range(global->uses())) {
            if (auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser())) {
                llvm::IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstInsertionPt());
                llvm::Value* base = shared_memory(builder);
                use.set(builder.CreateAddrSpaceCast(
                    builder.CreateConstGEP1_64(builder.getInt8Ty(), base, global->isDeclaration() ? end : offset),
                    global->getType()));
            }
        }
    }
    return end;
}

void call_before(llvm::Instruction& instruction, const char* function) {
    llvm::IRBuilder<> builder(&instruction);
    builder.CreateCall(instruction.getModule()->getOrInsertFunction(function, builder.getVoidTy()));
}

/// Kernels use volatile memory to wait for another thread, or to rely on a warp's moving in step.
void yield_at_volatile_accesses(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            if (instruction.isVolatile()) {
                call_before(instruction, yield_function);
            }
        }
    }
}

void check_stack_in_recursion(llvm::Module& module) {
    llvm::CallGraph graph(module);
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
        for (const llvm::CallGraphNode* node : *cycle) {
            llvm::Function* function = node->getFunction();
            if (function != nullptr && !function->isDeclaration() &&
                (cycle.hasCycle() || function->hasAddressTaken())) {
                call_before(*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), stack_check_function);
            }
        }
    }
}

/// The kernel then takes the address of a struct that nothing changes, and LLVM drops a copy that is only read.
void copy_structs_in(llvm::Function& kernel) {
    llvm::IRBuilder<> builder(&*kernel.getEntryBlock().getFirstInsertionPt());
    for (llvm::Argument& parameter : kernel.args()) {
        if (llvm::Type* type = parameter.getParamByValType()) {
            const llvm::TypeSize size = kernel.getDataLayout().getTypeAllocSize(type);
            llvm::AllocaInst* copy = builder.CreateAlloca(type);
            copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
            parameter.replaceAllUsesWith(copy);
            builder.CreateMemCpy(copy, copy->getAlign(), &parameter, copy->getAlign(), size);
            parameter.removeAttr(llvm::Attribute::ByVal);
            parameter.removeAttr(llvm::Attribute::Alignment);
            parameter.addAttrs(llvm::AttrBuilder(kernel.getContext())
                                   .addAttribute(llvm::Attribute::NoAlias)
                                   .addAttribute(llvm::Attribute::ReadOnly)
                                   .addByRefAttr(type)
                                   .addAlignmentAttr(copy->getAlign()));
        }
    }
}

/// LLVM would take it that no other thread writes through a __restrict__ pointer during a barrier.
void forget_restrict(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::Argument& parameter : function.args()) {
            parameter.removeAttr(llvm::Attribute::NoAlias);
        }
    }
}

/// An aligned vector instruction would end the process on an array that a GPU's compiler or allocator would have
/// aligned further. The others are as fast.
void forget_wide_alignment(llvm::Module& module) {
    const llvm::Align most(8);
    const auto forget_in = [&](auto& callable) {
        callable.removeRetAttr(llvm::Attribute::Alignment);
        for (unsigned index = 0; index < callable.arg_size(); ++index) {
            if (callable.getParamByValType(index) == nullptr && callable.getParamAlign(index).valueOrOne() > most) {
                callable.removeParamAttr(index, llvm::Attribute::Alignment);
                callable.addParamAttr(index, llvm::Attribute::getWithAlignment(module.getContext(), most));
            }
        }
    };
    for (llvm::Function& function : module) {
        forget_in(function);
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            if (auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction)) {
                load->setAlignment(std::min(load->getAlign(), most));
            } else if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
                store->setAlignment(std::min(store->getAlign(), most));
            } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
                forget_in(*call);
            }
        }
    }
}

/// LLVM may then move and merge the calls.
void declare_pure(llvm::Function* function) {
    if (function == nullptr) {
        return;
    }
    function->setDoesNotAccessMemory();
    function->setDoesNotThrow();
    function->setWillReturn();
    function->setSpeculatable();
    function->setNotConvergent();
    for (llvm::User* user : function->users()) {
        llvm::cast<llvm::CallBase>(user)->setNotConvergent();
    }
}

}  // namespace

std::uint64_t lower(llvm::Module& module, const Survey& survey) {
    if (llvm::Function* print = module.getFunction("vprintf")) {
        print->setName(print_function);  // LLVM would take it for the C library's, which has other parameters.
    }
    forget_wide_alignment(module);
    const std::uint64_t dynamic_shared_start = place_shared_variables(module);
    declare_pure(module.getFunction(index_function));
    declare_pure(module.getFunction(shared_function));
    if (std::ranges::any_of(survey.kernels, &Survey::Kernel::threads_cooperate)) {
        forget_restrict(module);
    }
    yield_at_volatile_accesses(module);
    check_stack_in_recursion(module);
    follow_gpu_arithmetic(module);
    for (const char* list : {"llvm.used", "llvm.compiler.used"}) {
        if (llvm::GlobalVariable* kept = module.getNamedGlobal(list)) {
            kept->eraseFromParent();
        }
    }
    for (llvm::GlobalObject& global : module.global_objects()) {
        if (!global.isDeclaration() && !global.hasAppendingLinkage()) {
            global.setComdat(nullptr);
            global.setLinkage(llvm::GlobalValue::InternalLinkage);
        }
    }

    for (llvm::GlobalVariable* variable : survey.variables) {
        variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
        variable->setVisibility(llvm::GlobalValue::DefaultVisibility);
        variable->setConstant(false);  // The host may write it.
        variable->setAlignment(std::max(variable->getAlign().valueOrOne(), llvm::Align(16)));
    }
    for (const Survey::Kernel& kernel : survey.kernels) {
        kernel.function->setLinkage(llvm::GlobalValue::ExternalLinkage);
        copy_structs_in(*kernel.function);
    }
    return dynamic_shared_start;
}

}  // namespace heddle::cpu::plugin
