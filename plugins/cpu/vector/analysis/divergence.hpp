// Where the lanes of a gang can part, where they meet again, and what that does to each value.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <string>

#include "vector/analysis/schedule.hpp"
#include "vector/analysis/shape.hpp"

namespace heddle::cpu::plugin {

class Divergence {
public:
    /// `width` is as for Shapes.
    Divergence(llvm::Function& kernel, unsigned width);

    const Schedule& schedule() const { return schedule_; }
    const Shapes& shapes() const { return shapes_; }

    /// Whether lanes can come to it by different edges, or in different rounds of a loop.
    bool is_join(const Block* block) const { return joins_.contains(block); }
    /// Whether it can run while some of the gang's lanes are elsewhere.
    bool is_divided(const Block* block) const { return divided_.contains(block); }

    /// Why lanes in lock step would not do what threads do. Empty if they would.
    const std::string& objection() const { return objection_; }

private:
    class Parting;

    bool update(const Block* block);
    Shape shape_of(const llvm::PHINode& phi) const;

    Schedule schedule_;
    Shapes shapes_;
    llvm::DenseSet<const Block*> leads_to_effect_;
    llvm::DenseSet<const Block*> forks_;
    llvm::DenseSet<const Block*> joins_;
    llvm::DenseSet<const Block*> divided_;
    std::string objection_;
};

}  // namespace heddle::cpu::plugin
