#include "compiler/scalar.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "runtime/symbols.hpp"
#include "runtime/waits.hpp"

namespace heddle::cpu::plugin {
namespace {

/// Writes the body of a function that reads the running thread's ThreadView.
class Reader : public llvm::IRBuilder<> {
public:
    explicit Reader(llvm::Function& function)
        : IRBuilder(llvm::BasicBlock::Create(function.getContext(), "", &function)),
          view_(CreateCall(function.getParent()->getOrInsertFunction(thread_function, getPtrTy()))) {
        function.setLinkage(llvm::GlobalValue::InternalLinkage);
        function.addFnAttr(llvm::Attribute::AlwaysInline);
        view_->setDoesNotAccessMemory();
        view_->setDoesNotThrow();
        view_->addFnAttr(llvm::Attribute::WillReturn);
    }

    llvm::Value* field(llvm::Type* type, std::size_t offset, llvm::Value* element) {
        llvm::LoadInst* load =
            CreateLoad(type, CreateGEP(type, CreateConstGEP1_64(getInt8Ty(), view_, offset), element));
        load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(getContext(), {}));
        return load;
    }

    llvm::Value* index(llvm::Value* which) { return field(getInt32Ty(), offsetof(ThreadView, indices), which); }

    llvm::Value* lane() {
        llvm::Value* rank = index(getInt32(thread_index + 2));
        for (const unsigned axis : {1U, 0U}) {
            rank = CreateAdd(CreateMul(rank, index(getInt32(block_size + axis))), index(getInt32(thread_index + axis)));
        }
        return CreateURem(rank, getInt32(warp_threads));
    }

private:
    llvm::CallInst* view_;
};

}  // namespace

void bind_to_running_thread(llvm::Module& module) {
    if (llvm::Function* index = module.getFunction(index_function)) {
        Reader reader(*index);
        llvm::Value* is_lane = reader.CreateICmpEQ(index->getArg(0), reader.getInt32(lane_index));
        llvm::Value* other = reader.index(reader.CreateSelect(is_lane, reader.getInt32(0), index->getArg(0)));
        reader.CreateRet(reader.CreateSelect(is_lane, reader.lane(), other));
    }
    if (llvm::Function* shared = module.getFunction(shared_function)) {
        Reader reader(*shared);
        reader.CreateRet(reader.field(reader.getPtrTy(), offsetof(ThreadView, shared), reader.getInt32(0)));
    }
}

void poll_at_atomics(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::Instruction& instruction : llvm::instructions(function)) {
            if (llvm::isa<llvm::FenceInst>(instruction) || (instruction.isAtomic() && !instruction.use_empty())) {
                llvm::IRBuilder<> builder(&instruction);
                builder.CreateCall(module.getOrInsertFunction(poll_function, builder.getVoidTy()));
            }
        }
    }
}

}  // namespace heddle::cpu::plugin
