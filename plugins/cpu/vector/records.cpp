#include "vector/records.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>

#include <map>

#include "vector/analysis/shape.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Instruction;
using llvm::Value;

constexpr std::int64_t most_fields = 16;

/// Accesses that differ by constant offsets alone, and that nothing keeps from being made at once.
struct Neighbours {
    std::int64_t stride = 0;
    std::map<std::int64_t, Instruction*> at_offset;
};

/// The address that the offsets start from, and the size of a field.
using Key = std::pair<Value*, std::int64_t>;

bool is_earlier(const Instruction* first, const Instruction* second) {
    return first->comesBefore(second);
}

/// Loads move up to the first of them, and stores down to the last.
void merge(Value* start, std::int64_t offset, std::int64_t bytes, llvm::ArrayRef<Instruction*> fields) {
    const bool loads = llvm::isa<llvm::LoadInst>(fields.front());
    llvm::IRBuilder<> builder(loads ? *llvm::min_element(fields, is_earlier) : *llvm::max_element(fields, is_earlier));
    llvm::Type* word = builder.getIntNTy(static_cast<unsigned>(8 * bytes));
    llvm::Type* type = llvm::StructType::get(builder.getContext(), std::vector(fields.size(), word));
    Value* address = builder.CreatePtrAdd(start, builder.getInt64(offset));
    Value* record = llvm::PoisonValue::get(type);
    if (loads) {
        record = builder.CreateAlignedLoad(type, address, llvm::Align());
    }
    for (unsigned index = 0; index < fields.size(); ++index) {
        if (loads) {
            fields[index]->replaceAllUsesWith(
                builder.CreateBitCast(builder.CreateExtractValue(record, index), fields[index]->getType()));
        } else {
            record =
                builder.CreateInsertValue(record, builder.CreateBitCast(fields[index]->getOperand(0), word), index);
        }
    }
    if (!loads) {
        builder.CreateAlignedStore(record, address, llvm::Align());
    }
}

class Merger {
public:
    explicit Merger(const Shapes& shapes) : shapes_(shapes) {}

    /// The accesses that others now stand for.
    std::vector<Instruction*> merged;

    void visit(llvm::BasicBlock& block) {
        for (Instruction& instruction : block) {
            if (!instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects()) {
                continue;
            }
            llvm::APInt offset(64, 0);
            const Key key = key_of(instruction, offset);
            const bool is_load = llvm::isa<llvm::LoadInst>(instruction) && !instruction.mayWriteToMemory();
            const bool joins = is_load ? are_loads_ : !are_loads_ && open_.contains(key);
            if (!joins || (!is_load && open_[key].at_offset.contains(offset.getSExtValue()))) {
                close();
            }
            are_loads_ = is_load;
            if (key.first != nullptr) {
                open_[key].stride = shapes_[llvm::getLoadStorePointerOperand(&instruction)].stride;
                open_[key].at_offset.emplace(offset.getSExtValue(), &instruction);
            }
        }
        close();
    }

private:
    /// Empty for what cannot be a field.
    Key key_of(Instruction& access, llvm::APInt& offset) const {
        Value* address = llvm::getLoadStorePointerOperand(&access);
        if (address == nullptr || access.isAtomic() || access.isVolatile()) {
            return {};
        }
        const std::int64_t bits = llvm::getLoadStoreType(&access)->getScalarSizeInBits();
        const std::int64_t bytes = bits / 8;
        const std::int64_t stride = shapes_[address].stride;
        if (!llvm::is_contained({8, 16, 32, 64}, bits) || stride <= bytes || stride > most_fields * bytes ||
            stride % bytes != 0) {
            return {};
        }
        Value* start = address->stripAndAccumulateConstantOffsets(access.getDataLayout(), offset, true);
        return offset.srem(bytes) == 0 ? Key{start, bytes} : Key{};
    }

    void close() {
        for (const auto& [key, neighbours] : open_) {
            const auto& [start, bytes] = key;
            std::vector<Instruction*> run;
            std::int64_t end = 0;
            for (const auto& [offset, access] : neighbours.at_offset) {
                if (offset != std::exchange(end, offset + bytes)) {
                    run.clear();
                }
                run.push_back(access);
                if (std::ssize(run) * bytes == neighbours.stride) {
                    merge(start, end - neighbours.stride, bytes, run);
                    llvm::append_range(merged, std::exchange(run, {}));
                }
            }
        }
        open_.clear();
    }

    const Shapes& shapes_;
    llvm::MapVector<Key, Neighbours> open_;
    bool are_loads_ = false;
};

}  // namespace

void merge_fields(llvm::Function& kernel, const Shapes& shapes) {
    Merger merger(shapes);
    for (llvm::BasicBlock& block : kernel) {
        merger.visit(block);
    }
    for (Instruction* access : merger.merged) {
        access->eraseFromParent();
    }
}

}  // namespace heddle::cpu::plugin
