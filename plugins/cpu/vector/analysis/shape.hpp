// How a value differs among the lanes of a gang.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Instructions.h>

#include <cstdint>

namespace heddle::cpu::plugin {

struct Shape {
    enum class Kind : std::uint8_t {
        stepped,  ///< Lane i holds base + i * stride, in the type's own wrapping arithmetic. Only the base is computed.
        likely,   ///< The same, if a flag that is computed beside the base is true.
        varying,
    };

    /// How the base and the flag follow from those of the operands.
    enum class Rule : std::uint8_t {
        plain,     ///< The instruction itself, on the bases.
        widened,   ///< An extension of a value that is exact.
        ends,      ///< As plain, and the flag tests the first and the last lane.
        true_arm,  ///< A select that has the shape of one arm, if it picks that one.
        false_arm,
    };

    Kind kind = Kind::varying;
    std::int64_t stride = 0;
    unsigned zeros = 0;  ///< The low bits of the base that are known to be zero.
    /// Signed arithmetic that may not overflow made it, so it can be redone in 64 bits with no wrap among the lanes.
    bool is_exact = false;
    Rule rule = Rule::plain;
    unsigned cost = 0;  ///< The instructions that a use must redo to get the 64-bit base, or a likely value's vector.

    bool is_uniform() const { return kind == Kind::stepped && stride == 0; }
    bool is_likely() const { return kind == Kind::likely; }
    bool is_varying() const { return kind == Kind::varying; }
    bool operator==(const Shape&) const = default;
};

/// What holds of a value that may be either.
Shape meet(const Shape& first, const Shape& second);

class Shapes {
public:
    /// A `width` of 0 stands for a block that is not known yet, in which every thread index varies.
    explicit Shapes(unsigned width) : width_(width) {}

    Shape operator[](const llvm::Value* value) const;
    bool knows(const llvm::Value* value) const;
    /// Says whether that changed it.
    bool set(const llvm::Instruction& instruction, const Shape& shape);

    /// From those of its operands. Not for a phi.
    Shape derive(const llvm::Instruction& instruction) const;

    /// The distance from the first lane to the last.
    std::int64_t span(const Shape& shape) const { return shape.stride * (width_ - 1); }
    /// Whether the lanes differ in the low `bits` alone, so that no carry leaves those.
    bool is_within(const Shape& shape, unsigned bits) const;

private:
    Shape of_call(const llvm::CallBase& call) const;
    Shape of_any(const llvm::Instruction& instruction) const;
    Shape of_stepping(const llvm::Instruction& instruction) const;
    Shape of_linear(const llvm::Instruction& instruction, std::int64_t stride, unsigned zeros) const;
    Shape of_address(const llvm::Instruction& instruction) const;
    Shape of_extension(const llvm::Instruction& instruction) const;
    Shape of_select(const llvm::Instruction& instruction) const;
    Shape of_quotient(const llvm::Instruction& instruction) const;
    Shape of_comparison(const llvm::Instruction& instruction) const;
    Shape by_ends(const llvm::Instruction& instruction, std::int64_t stride) const;

    unsigned width_;
    llvm::DenseMap<const llvm::Value*, Shape> known_;
};

/// Its operands, less the function that it calls.
llvm::User::const_op_range inputs_of(const llvm::Instruction& instruction);

/// Of a local array whose elements lie lane by lane: their size. Otherwise the size of the whole.
std::uint64_t bytes_between_lanes(const llvm::AllocaInst& local);
void mark_interleaved(llvm::AllocaInst& local, std::uint64_t element_bytes);

}  // namespace heddle::cpu::plugin
