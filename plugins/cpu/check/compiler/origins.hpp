// Follows each pointer back to the object that it was derived from. Pointers keep their bits: an origin travels beside
// one in registers, and through the run time where it is stored, passed or returned.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include "check/compiler/hooks.hpp"

namespace heddle::cpu::plugin::check {

/// Of one function.
class Origins {
public:
    /// The fields of an Origin.
    struct Values {
        llvm::Value* start;
        llvm::Value* object;
    };

    Origins(llvm::Function& function, bool is_kernel);

    Values of(llvm::Value* pointer);

    /// Tells the run time of the pointers that `instruction` stores, copies, passes or returns.
    void follow(llvm::Instruction& instruction);

private:
    Values derive(llvm::Value* pointer);
    Values of_phi(llvm::PHINode& phi);
    Values of_argument(llvm::Argument& argument);
    Values of_global(llvm::GlobalVariable& global);
    Values of_local(llvm::Value& local, llvm::Type* type);
    Values unknown() const;
    void remember(llvm::Instruction& before, llvm::Value* location, llvm::Value* pointer);
    llvm::Instruction* entry() const { return &*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(); }

    llvm::Function& function_;
    bool is_kernel_;
    llvm::DenseMap<llvm::Value*, Values> known_;
};

/// The type of a local variable or of a struct that was passed by value. Null for anything else.
llvm::Type* local_type(const llvm::Value& value);

}  // namespace heddle::cpu::plugin::check
