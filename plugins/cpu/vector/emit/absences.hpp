// A GPU holds a shuffle or vote until every live lane of its mask has come to one, wherever that is. A gang cannot wait
// so, and takes an absent lane for one that will return. This notices when that was wrong, and stops the launch.
#pragma once

#include "vector/analysis/divergence.hpp"
#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

class Absences {
public:
    /// At the start of a gang's first turn. It emits nothing for a kernel whose lanes are all together at each
    /// exchange.
    Absences(Values& values, const Divergence& divergence);

    /// Before a shuffle or vote among `members`.
    void meet(const Value* members);
    /// At a barrier, where no lane can be waiting in an exchange.
    void forget();

private:
    Values& values_;
    llvm::AllocaInst* absent_ = nullptr;  ///< The lanes that an exchange named but went without,
    llvm::AllocaInst* ahead_ = nullptr;   ///< and those that made it.
};

}  // namespace heddle::cpu::plugin
