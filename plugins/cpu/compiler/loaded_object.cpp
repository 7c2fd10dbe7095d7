#include "compiler/loaded_object.hpp"

#include <llvm/ExecutionEngine/RTDyldMemoryManager.h>
#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/Memory.h>
#include <llvm/Support/Process.h>

#include <bit>
#include <utility>

#include "core/error.hpp"
#include "runtime/memory.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

/// One mapping holds the whole object, since its code reaches its data by 32-bit distances.
class Sections final : public llvm::RTDyldMemoryManager {
public:
    explicit Sections(const LoadedObject* variables) : variables_(variables) {}
    ~Sections() override { module_data.remove(data_start()); }

    std::uint64_t getSymbolAddress(const std::string& name) override {
        const void* variable = variables_ == nullptr ? nullptr : variables_->address_of(name.c_str());
        return std::bit_cast<std::uint64_t>(variable != nullptr ? variable : runtime_symbol(name));
    }

    bool needsToReserveAllocationSpace() override { return true; }

    void reserveAllocationSpace(std::uintptr_t code_bytes, llvm::Align code_alignment, std::uintptr_t constant_bytes,
                                llvm::Align constant_alignment, std::uintptr_t data_bytes,
                                llvm::Align data_alignment) override {
        const std::size_t page = llvm::sys::Process::getPageSizeEstimate();
        code_bytes_ = llvm::alignTo(code_bytes + code_alignment.value(), page);
        std::error_code error;
        mapping_ = llvm::sys::OwningMemoryBlock(Memory::allocateMappedMemory(
            code_bytes_ + constant_bytes + constant_alignment.value() + data_bytes + data_alignment.value() + page,
            nullptr, Memory::MF_READ | Memory::MF_WRITE, error));
        if (error) {
            throw std::bad_alloc();
        }
        next_code_ = static_cast<std::uint8_t*>(mapping_.base());
        next_data_ = next_code_ + code_bytes_;
    }

    std::uint8_t* allocateCodeSection(std::uintptr_t size, unsigned alignment, unsigned, llvm::StringRef) override {
        return take(next_code_, size, alignment);
    }

    std::uint8_t* allocateDataSection(std::uintptr_t size, unsigned alignment, unsigned, llvm::StringRef,
                                      bool) override {
        return take(next_data_, size, alignment);
    }

    bool finalizeMemory(std::string*) override {
        if (const std::error_code error =
                Memory::protectMappedMemory({mapping_.base(), code_bytes_}, Memory::MF_READ | Memory::MF_EXEC)) {
            core::fail(HEDDLE_ERROR_UNSUPPORTED,
                       "Cannot run a kernel on the CPU: this process may not make memory executable ({}).",
                       error.message());
        }
        module_data.add({data_start(), reinterpret_cast<std::byte*>(next_data_)});
        return false;
    }

    // Kernels throw nothing.
    void registerEHFrames(std::uint8_t*, std::uint64_t, std::size_t) override {}

private:
    using Memory = llvm::sys::Memory;

    const std::byte* data_start() const { return static_cast<std::byte*>(mapping_.base()) + code_bytes_; }

    static std::uint8_t* take(std::uint8_t*& next, std::size_t size, unsigned alignment) {
        next += llvm::offsetToAlignedAddr(next, llvm::MaybeAlign(alignment).valueOrOne());
        return std::exchange(next, next + size);
    }

    const LoadedObject* variables_;
    llvm::sys::OwningMemoryBlock mapping_;
    std::size_t code_bytes_ = 0;
    std::uint8_t* next_code_ = nullptr;
    std::uint8_t* next_data_ = nullptr;
};

class Object final : public LoadedObject {
public:
    Object(std::string_view image, const LoadedObject* variables) : sections_(variables) {
        const auto copy = llvm::MemoryBuffer::getMemBufferCopy(image);  // For its alignment.
        auto file = llvm::object::ObjectFile::createObjectFile(*copy);
        if (!file) {
            fail(llvm::toString(file.takeError()));
        }
        linker_.loadObject(**file);
        if (!linker_.hasError()) {
            linker_.finalizeWithMemoryManagerLocking();
        }
        if (linker_.hasError()) {
            fail(linker_.getErrorString().str());
        }
    }

    void* address_of(const char* symbol) const override { return linker_.getSymbolLocalAddress(symbol); }

private:
    [[noreturn]] static void fail(const std::string& cause) {
        core::fail(HEDDLE_ERROR_INTERNAL, "Cannot load the code that was compiled for the CPU: {}", cause);
    }

    Sections sections_;
    llvm::RuntimeDyld linker_{sections_, sections_};
};

}  // namespace

std::unique_ptr<LoadedObject> load_object(std::string_view image, const LoadedObject* variables) {
    return std::make_unique<Object>(image, variables);
}

}  // namespace heddle::cpu::plugin
