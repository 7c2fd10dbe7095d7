#include "vector/locals.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "vector/analysis/shape.hpp"

namespace heddle::cpu::plugin {
namespace {

using llvm::Value;

void split(llvm::MemIntrinsic& copy, std::uint64_t bytes, std::uint64_t word_bytes) {
    llvm::IRBuilder<> builder(&copy);
    const auto bits = static_cast<unsigned>(word_bytes * 8);
    const llvm::Align alignment(word_bytes);
    // All is read before any is written, as memmove needs.
    std::vector<Value*> words;
    for (std::uint64_t offset = 0; offset < bytes; offset += word_bytes) {
        if (const auto* fill = llvm::dyn_cast<llvm::MemSetInst>(&copy)) {
            words.push_back(builder.CreateMul(builder.CreateZExt(fill->getValue(), builder.getIntNTy(bits)),
                                              builder.getInt(llvm::APInt::getSplat(bits, llvm::APInt(8, 1)))));
        } else {
            Value* source =
                builder.CreatePtrAdd(llvm::cast<llvm::MemTransferInst>(copy).getRawSource(), builder.getInt64(offset));
            words.push_back(builder.CreateAlignedLoad(builder.getIntNTy(bits), source, alignment, copy.isVolatile()));
        }
    }
    for (std::size_t word = 0; word < words.size(); ++word) {
        builder.CreateAlignedStore(words[word],
                                   builder.CreatePtrAdd(copy.getRawDest(), builder.getInt64(word * word_bytes)),
                                   alignment, copy.isVolatile());
    }
    copy.eraseFromParent();
}

/// False if the address goes anywhere but to GEPs, and to the loads and stores that this adds to `accesses`.
bool find_accesses(Value& address, std::vector<llvm::Use*>& accesses) {
    return llvm::all_of(address.uses(), [&](llvm::Use& use) {
        auto* user = llvm::cast<llvm::Instruction>(use.getUser());
        if (llvm::isa<llvm::GetElementPtrInst>(user)) {
            return find_accesses(*user, accesses);
        }
        if (llvm::isa<llvm::LoadInst>(user) || (llvm::isa<llvm::StoreInst>(user) && use.getOperandNo() == 1)) {
            accesses.push_back(&use);
            return true;
        }
        return user->isLifetimeStartOrEnd();
    });
}

void interleave(llvm::AllocaInst& local, unsigned width) {
    std::vector<llvm::Use*> accesses;
    if (!find_accesses(local, accesses) || accesses.empty()) {
        return;
    }
    const llvm::DataLayout& layout = local.getDataLayout();
    const auto bytes_of = [&](const llvm::Use* use) {
        return layout.getTypeStoreSize(llvm::getLoadStoreType(use->getUser()));
    };
    const std::uint64_t bytes = bytes_of(accesses.front());
    const auto is_element = [&](const llvm::Use* use) {
        return bytes_of(use) == bytes && llvm::getLoadStoreAlignment(use->getUser()) >= bytes;
    };
    if (!llvm::has_single_bit(bytes) || local.getAlign() < bytes || !llvm::all_of(accesses, is_element)) {
        return;
    }
    mark_interleaved(local, bytes);
    for (llvm::Use* use : accesses) {
        llvm::IRBuilder<> builder(llvm::cast<llvm::Instruction>(use->getUser()));
        Value* offset = builder.getInt64(0);
        for (auto* step = llvm::dyn_cast<llvm::GetElementPtrInst>(use->get()); step != nullptr;
             step = llvm::dyn_cast<llvm::GetElementPtrInst>(step->getPointerOperand())) {
            offset = builder.CreateAdd(llvm::emitGEPOffset(&builder, layout, step, true), offset);
        }
        use->set(builder.CreatePtrAdd(&local, builder.CreateMul(offset, builder.getInt64(width))));
    }
}

}  // namespace

void split_short_copies(llvm::Function& kernel) {
    constexpr std::uint64_t most_words = 64;
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(kernel))) {
        auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&instruction);
        const auto* length = copy == nullptr ? nullptr : llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
        if (length == nullptr) {
            continue;
        }
        // Most arrays and fields are of 32 bits.
        llvm::Align word =
            std::min(llvm::commonAlignment(copy->getDestAlign().valueOrOne(), length->getZExtValue()), llvm::Align(4));
        if (const auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(copy)) {
            word = std::min(word, transfer->getSourceAlign().valueOrOne());
        }
        if (length->getZExtValue() <= most_words * word.value()) {
            split(*copy, length->getZExtValue(), word.value());
        }
    }
}

void interleave_local_arrays(llvm::Function& kernel, unsigned width) {
    for (llvm::Instruction& instruction : kernel.getEntryBlock()) {
        if (auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) {
            interleave(*local, width);
        }
    }
}

}  // namespace heddle::cpu::plugin
