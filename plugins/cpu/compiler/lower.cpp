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

/// The address of a field of the running thread's ThreadView.
llvm::Value* thread_field(llvm::IRBuilder<>& builder, std::size_t offset) {
    llvm::Module& module = *builder.GetInsertBlock()->getModule();
    llvm::CallInst* view = builder.CreateCall(module.getOrInsertFunction(thread_function, builder.getPtrTy()));
    view->setDoesNotAccessMemory();
    view->setDoesNotThrow();
    view->addFnAttr(llvm::Attribute::WillReturn);
    return builder.CreateConstGEP1_64(builder.getInt8Ty(), view, offset);
}

llvm::Value* load_invariant(llvm::IRBuilder<>& builder, llvm::Type* type, llvm::Value* address) {
    llvm::LoadInst* load = builder.CreateLoad(type, address);
    load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(builder.getContext(), {}));
    return load;
}

void define_indices(llvm::Module& module) {
    if (llvm::Function* index = module.getFunction(index_function)) {
        llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", index));
        llvm::Value* indices = thread_field(builder, offsetof(ThreadView, indices));
        builder.CreateRet(load_invariant(builder, builder.getInt32Ty(),
                                         builder.CreateGEP(builder.getInt32Ty(), indices, index->getArg(0))));
    }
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
                llvm::Value* base =
                    load_invariant(builder, builder.getPtrTy(), thread_field(builder, offsetof(ThreadView, shared)));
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

llvm::Function* entry_for(llvm::Function& kernel) {
    llvm::IRBuilder<> builder(kernel.getContext());
    auto* entry =
        llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                               llvm::Function::InternalLinkage, kernel.getName() + ".thread", kernel.getParent());
    builder.SetInsertPoint(llvm::BasicBlock::Create(kernel.getContext(), "", entry));
    std::vector<llvm::Value*> arguments;
    for (const llvm::Argument& parameter : kernel.args()) {
        llvm::Value* bytes = builder.CreateLoad(
            builder.getPtrTy(), builder.CreateConstGEP1_32(builder.getPtrTy(), entry->getArg(0), parameter.getArgNo()));
        if (llvm::Type* type = parameter.getParamByValType()) {
            // The caller's struct need not be aligned.
            llvm::AllocaInst* copy = builder.CreateAlloca(type);
            copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
            builder.CreateMemCpy(copy, copy->getAlign(), bytes, {}, kernel.getDataLayout().getTypeAllocSize(type));
            arguments.push_back(copy);
        } else {
            arguments.push_back(builder.CreateAlignedLoad(parameter.getType(), bytes, llvm::Align()));
        }
    }
    builder.CreateCall(&kernel, arguments)
        ->setAttributes(kernel.getAttributes().removeFnAttributes(kernel.getContext()));
    builder.CreateRetVoid();
    return entry;
}

void publish(llvm::Module& module, const llvm::Twine& name, llvm::Constant* value) {
    auto* global = llvm::cast<llvm::GlobalVariable>(module.getOrInsertGlobal(name.str(), value->getType()));
    global->setInitializer(value);
}

}  // namespace

void lower(llvm::Module& module, const Survey& survey) {
    if (llvm::Function* print = module.getFunction("vprintf")) {
        print->setName(print_function);  // LLVM would take it for the C library's, which has other parameters.
    }
    define_indices(module);
    const std::uint64_t dynamic_shared_start = place_shared_variables(module);
    yield_at_volatile_accesses(module);
    check_stack_in_recursion(module);
    follow_gpu_arithmetic(module);
    for (llvm::GlobalObject& global : module.global_objects()) {
        if (!global.isDeclaration() && !global.hasAppendingLinkage()) {
            global.setComdat(nullptr);
            global.setLinkage(llvm::GlobalValue::InternalLinkage);
        }
    }

    llvm::IRBuilder<> builder(module.getContext());
    for (llvm::GlobalVariable* variable : survey.variables) {
        variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
        variable->setConstant(false);  // The host may write it.
        variable->setAlignment(std::max(variable->getAlign().valueOrOne(), llvm::Align(16)));
        publish(module, variable->getName() + size_suffix,
                builder.getInt64(module.getDataLayout().getTypeAllocSize(variable->getValueType())));
    }
    for (const Survey::Kernel& kernel : survey.kernels) {
        publish(module, kernel.function->getName() + kernel_suffix,
                llvm::ConstantStruct::getAnon(
                    {entry_for(*kernel.function), builder.getInt64(kernel.static_shared_bytes),
                     builder.getInt64(dynamic_shared_start), builder.getInt64(kernel.local_bytes),
                     builder.getInt64(kernel.threads_cooperate ? 1 : 0), builder.getInt64(kernel.max_block_threads)}));
    }
}

}  // namespace heddle::cpu::plugin
