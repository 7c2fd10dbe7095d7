#include "compiler/loaded_object.hpp"

#include <llvm/ExecutionEngine/RuntimeDyld.h>
#include <llvm/ExecutionEngine/SectionMemoryManager.h>
#include <llvm/Object/ObjectFile.h>

#include <bit>

#include "core/error.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

class Sections final : public llvm::SectionMemoryManager {
public:
    std::uint64_t getSymbolAddress(const std::string& name) override {
        return std::bit_cast<std::uint64_t>(runtime_symbol(name));
    }

    // Kernels throw nothing.
    void registerEHFrames(std::uint8_t*, std::uint64_t, std::size_t) override {}
};

class Object final : public LoadedObject {
public:
    explicit Object(std::string_view image) {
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

std::unique_ptr<LoadedObject> load_object(std::string_view image) {
    return std::make_unique<Object>(image);
}

}  // namespace heddle::cpu::plugin
