#include "compiler/survey.hpp"

#include <fmt/format.h>
#include <llvm/ADT/MapVector.h>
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

/// As on a GPU.
constexpr std::uint64_t most_local_bytes = std::uint64_t{512} << 10;
/// Code reaches a module's variables by 32-bit offsets.
constexpr std::uint64_t most_variable_bytes = std::uint64_t{1} << 30;

// Each objection is empty for what the CPU can run.
std::string objection_to(const llvm::GlobalValue& global) {
    const llvm::StringRef name = global.getName();
    if (global.isThreadLocal()) {
        return fmt::format("the thread_local variable {} cannot run on the CPU", llvm::demangle(name));
    }
    if (!global.isDeclaration() || global.getAddressSpace() == shared_space) {
        return {};
    }
    const auto* function = llvm::dyn_cast<llvm::Function>(&global);
    if (function != nullptr && function->isTargetIntrinsic()) {
        return fmt::format("the GPU's instruction {} cannot run on the CPU", name.str());
    }
    // Not any name that the host has: its C library is open to the headers alone.
    const bool is_supplied = name == index_function || name == "vprintf" ||
                             (name.starts_with("__heddle_") && runtime_symbol(name) != nullptr);
    if (function != nullptr && (is_supplied || function->getIntrinsicID() != llvm::Intrinsic::not_intrinsic)) {
        return {};
    }
    return fmt::format("{} is used but not defined", llvm::demangle(name));
}

std::string objection_to(const llvm::Instruction& instruction) {
    if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction); call != nullptr && call->isInlineAsm()) {
        return "inline PTX (asm) cannot run on the CPU";
    }
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
        const auto bytes = local->getAllocationSize(instruction.getDataLayout());
        if (!bytes) {
            return "alloca of a size that is not constant cannot run on the CPU";
        }
        if (*bytes > most_local_bytes) {
            return fmt::format("a local variable here has {} bytes, but a thread may have {}", bytes->getFixedValue(),
                               most_local_bytes);
        }
    }
    return {};
}

/// Where messages say that something is. The headers' helpers have no lines, and take their caller's.
struct Place {
    llvm::StringRef file;
    unsigned line = 0;
};

/// Visits all that a kernel or a variable can reach.
class Walk {
public:
    Walk(const llvm::GlobalObject& start, Survey::Kernel& kernel, std::set<std::string>& errors)
        : start_(start), kernel_(kernel), errors_(errors) {
        reached_.insert({&start, {}});
        // Visiting one appends those that it uses.
        for (std::size_t next = 0; next < reached_.size(); ++next) {
            const auto [constant, first_use] = reached_.begin()[static_cast<std::ptrdiff_t>(next)];
            place_ = first_use;
            visit(*constant);
        }
    }

private:
    void object(const std::string& objection) {
        if (!objection.empty()) {
            const std::string place = place_.line == 0 ? "In " + llvm::demangle(start_.getName())
                                                       : fmt::format("{}:{}", place_.file.str(), place_.line);
            errors_.insert(fmt::format("{}: error: {}\n", place, objection));
        }
    }

    void visit(const llvm::Constant& constant) {
        if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&constant)) {
            object(objection_to(*global));
        }
        const llvm::DataLayout& layout = start_.getDataLayout();
        if (const auto* function = llvm::dyn_cast<llvm::Function>(&constant)) {
            kernel_.threads_cooperate |= waits_for_other_threads(function->getName());
            if (const llvm::DISubprogram* definition = function->getSubprogram()) {
                place_ = {definition->getFilename(), definition->getLine()};
            }
            for (const llvm::Instruction& instruction : llvm::instructions(function)) {
                visit(instruction);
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

    void visit(const llvm::Instruction& instruction) {
        kernel_.threads_cooperate |= instruction.isVolatile();
        if (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr && at->getLine() != 0) {
            place_ = {at->getFilename(), at->getLine()};
        }
        object(objection_to(instruction));
        reach_operands(instruction);
        if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
            call != nullptr && call->isIndirectCall()) {
            // Another kernel may have stored the pointer.
            for (const llvm::Function& function : *start_.getParent()) {
                if (function.getFunctionType() == call->getFunctionType() && function.hasAddressTaken()) {
                    reached_.insert({&function, place_});
                }
            }
        }
    }

    void reach_operands(const llvm::User& user) {
        for (const llvm::Value* operand : user.operand_values()) {
            if (const auto* constant = llvm::dyn_cast_or_null<llvm::Constant>(operand)) {
                reached_.insert({constant, place_});
            }
        }
    }

    const llvm::GlobalObject& start_;
    Survey::Kernel& kernel_;
    std::set<std::string>& errors_;
    llvm::MapVector<const llvm::Constant*, Place> reached_;
    Place place_;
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
        const Walk walk(*function, kernel, errors);
        found.kernels.push_back(kernel);
    }
    std::uint64_t variable_bytes = 0;
    for (llvm::GlobalVariable& global : module.globals()) {
        variable_bytes +=
            global.isDeclaration() ? 0 : module.getDataLayout().getTypeAllocSize(global.getValueType()).getFixedValue();
        if (is_variable(global)) {
            found.variables.push_back(&global);
            // What it points to is compiled even if no kernel uses it.
            Survey::Kernel unused;
            const Walk walk(global, unused, errors);
        }
    }
    if (variable_bytes > most_variable_bytes) {
        errors.insert(fmt::format("error: the variables have {} bytes, but on the CPU may have {}. Use a buffer.\n",
                                  variable_bytes, most_variable_bytes));
    }
    found.errors = fmt::to_string(fmt::join(errors, ""));
    return found;
}

}  // namespace heddle::cpu::plugin
