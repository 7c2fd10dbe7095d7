#include "compiler/survey.hpp"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <set>

#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

bool is_variable(const llvm::GlobalVariable& global) {
    return (global.getAddressSpace() == global_space || global.getAddressSpace() == constant_space) &&
           !global.hasPrivateLinkage() && !global.isDeclaration() && !global.getName().starts_with("llvm.");
}

/// Empty for what the CPU can run.
std::string objection_to(const llvm::Value& operand, const llvm::Instruction& instruction) {
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && call->isInlineAsm()) {
        return "inline PTX (asm) cannot run on the CPU";
    }
    const auto* global = llvm::dyn_cast<llvm::GlobalValue>(operand.stripPointerCasts());
    if (global == nullptr || !global->isDeclaration() || global->getAddressSpace() == shared_space) {
        return {};
    }
    const llvm::StringRef name = global->getName();
    if (name.starts_with("llvm.nvvm.")) {
        return fmt::format("the GPU's instruction {} cannot run on the CPU", name.substr(10).str());
    }
    if (name.starts_with("llvm.") || name == index_function || runtime_symbol(name) != nullptr) {
        return {};
    }
    return fmt::format("{} is used but not defined", llvm::demangle(name));
}

class Walk {
public:
    Walk(Survey::Kernel& kernel, std::set<std::string>& errors) : kernel_(kernel), errors_(errors) {
        reached_.insert(kernel.function);
        // Visiting one appends those that it uses.
        for (std::size_t next = 0; next < reached_.size(); ++next) {  // NOLINT(modernize-loop-convert)
            visit(*reached_[next]);
        }
    }

private:
    void visit(const llvm::Constant& constant) {
        const llvm::DataLayout& layout = kernel_.function->getDataLayout();
        if (const auto* function = llvm::dyn_cast<llvm::Function>(&constant)) {
            kernel_.threads_cooperate |= waits_for_other_threads(function->getName());
            for (const llvm::Instruction& instruction : llvm::instructions(function)) {
                visit(instruction, layout);
            }
            return;
        }
        if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(&constant)) {
            if (global->getAddressSpace() == shared_space && !global->isDeclaration()) {
                kernel_.static_shared_bytes += layout.getTypeAllocSize(global->getValueType());
            } else if (is_variable(*global)) {
                kernel_.variables.push_back(global->getName().str());
            }
        }
        reach_operands(constant);
    }

    void visit(const llvm::Instruction& instruction, const llvm::DataLayout& layout) {
        kernel_.threads_cooperate |= instruction.isVolatile();
        if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            kernel_.local_bytes += local->getAllocationSize(layout).value_or(llvm::TypeSize::getZero());
        }
        for (const llvm::Value* operand : instruction.operand_values()) {
            if (const std::string objection = objection_to(*operand, instruction); !objection.empty()) {
                const llvm::DILocation* at = instruction.getDebugLoc();
                errors_.insert(fmt::format("{}:{}: error: {}\n", at == nullptr ? "?" : at->getFilename().str(),
                                           at == nullptr ? 0 : at->getLine(), objection));
            }
        }
        reach_operands(instruction);
    }

    void reach_operands(const llvm::User& user) {
        for (const llvm::Value* operand : user.operand_values()) {
            if (const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand)) {
                reached_.insert(constant);
            }
        }
    }

    Survey::Kernel& kernel_;
    std::set<std::string>& errors_;
    llvm::SetVector<const llvm::Constant*> reached_;
};

/// The value of each annotation `key`, by function.
llvm::MapVector<llvm::Function*, std::uint64_t> annotations(const llvm::Module& module, llvm::StringRef key) {
    llvm::MapVector<llvm::Function*, std::uint64_t> found;
    if (const llvm::NamedMDNode* all = module.getNamedMetadata("nvvm.annotations")) {
        for (const llvm::MDNode* note : all->operands()) {
            auto* function = llvm::mdconst::dyn_extract_or_null<llvm::Function>(note->getOperand(0));
            if (function != nullptr && !function->isDeclaration() && note->getOperand(1).equalsStr(key)) {
                found[function] = llvm::mdconst::extract<llvm::ConstantInt>(note->getOperand(2))->getZExtValue();
            }
        }
    }
    return found;
}

}  // namespace

Survey survey(llvm::Module& module) {
    Survey found;
    std::set<std::string> errors;
    const auto bounds = annotations(module, "maxntidx");
    for (const auto& [function, flag] : annotations(module, "kernel")) {
        Survey::Kernel kernel{.function = function};
        if (bounds.contains(function)) {
            kernel.max_block_threads = std::min(kernel.max_block_threads, bounds.lookup(function));
        }
        const Walk walk(kernel, errors);
        found.kernels.push_back(kernel);
    }
    for (llvm::GlobalVariable& global : module.globals()) {
        if (is_variable(global)) {
            found.variables.push_back(&global);
        }
    }
    found.errors = fmt::to_string(fmt::join(errors, ""));
    return found;
}

}  // namespace heddle::cpu::plugin
