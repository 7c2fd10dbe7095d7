#include "check/compiler/prepare.hpp"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "check/compiler/hooks.hpp"

namespace heddle::cpu::plugin::check {
namespace {

using llvm::Attribute;

void forget_promises(llvm::Function& function) {
    llvm::AttributeMask promises;
    for (const Attribute::AttrKind kind : {Attribute::NoAlias, Attribute::NonNull, Attribute::Dereferenceable}) {
        promises.addAttribute(kind);
    }
    const auto forget_in = [&](auto& callable) {
        callable.removeRetAttrs(promises);
        for (unsigned index = 0; index < callable.arg_size(); ++index) {
            callable.removeParamAttrs(index, promises);
        }
    };
    forget_in(function);
    if (!function.isDeclaration()) {
        // With `pure` or `const`, an unused call would be dropped with its checks.
        function.removeFnAttr(Attribute::Memory);
        function.removeFnAttr(Attribute::WillReturn);
    }
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
            forget_in(*call);
            call->removeFnAttr(Attribute::Memory);
            call->removeFnAttr(Attribute::WillReturn);
        } else if (llvm::isa<llvm::GetElementPtrInst>(instruction)) {
            instruction.dropPoisonGeneratingFlags();
        }
    }
}

bool should_be_inlined(const llvm::Function& function) {
    const llvm::DISubprogram* source = function.getSubprogram();
    return source == nullptr || is_in_device_header(*source) || function.hasFnAttribute(Attribute::AlwaysInline) ||
           llvm::any_of(llvm::instructions(function),
                        [](const llvm::Instruction& instruction) { return calls(instruction, "__heddle_barrier"); });
}

/// Callees first, each with whether it is recursive.
std::vector<std::pair<llvm::Function*, bool>> in_call_order(llvm::Module& module) {
    std::vector<std::pair<llvm::Function*, bool>> order;
    llvm::CallGraph graph(module);
    for (auto cycle = llvm::scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
        for (const llvm::CallGraphNode* node : *cycle) {
            if (llvm::Function* function = node->getFunction(); function != nullptr && !function->isDeclaration()) {
                order.emplace_back(function, cycle.hasCycle());
            }
        }
    }
    return order;
}

void inline_helpers(llvm::Module& module) {
    llvm::SetVector<llvm::Function*> inlined;
    for (const auto& [function, is_recursive] : in_call_order(module)) {
        if (is_recursive || !should_be_inlined(*function)) {
            continue;
        }
        for (llvm::User* user : llvm::to_vector(function->users())) {
            if (auto* call = llvm::dyn_cast<llvm::CallBase>(user);
                call != nullptr && call->getCalledFunction() == function) {
                llvm::InlineFunctionInfo unused;
                llvm::InlineFunction(*call, unused);
                inlined.insert(function);
            }
        }
    }
    for (llvm::Function* function : inlined) {
        if (function->use_empty()) {
            function->eraseFromParent();
        }
    }
}

void promote_variables(llvm::Function& function) {
    llvm::EliminateUnreachableBlocks(function);
    llvm::DominatorTree tree(function);
    for (;;) {
        std::vector<llvm::AllocaInst*> variables;
        for (llvm::Instruction& instruction : function.getEntryBlock()) {
            if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
                local != nullptr && llvm::isAllocaPromotable(local)) {
                variables.push_back(local);
            }
        }
        // LLVM may make anything of code that uses a variable before it is set.
        for (llvm::AllocaInst* variable : variables) {
            llvm::IRBuilder<>(variable->getNextNode())
                .CreateStore(llvm::Constant::getNullValue(variable->getAllocatedType()), variable);
        }
        if (variables.empty()) {
            return;
        }
        llvm::PromoteMemToReg(variables, tree);
    }
}

}  // namespace

void prepare(llvm::Module& module) {
    for (llvm::Function& function : module) {
        if (!function.isIntrinsic()) {
            forget_promises(function);
        }
    }
    // In this order, since the inliner folds what it can: a division by a constant zero, or a read outside a constant.
    inline_helpers(module);
    for (llvm::Function& function : module) {
        if (!function.isDeclaration()) {
            promote_variables(function);
        }
    }
}

}  // namespace heddle::cpu::plugin::check
