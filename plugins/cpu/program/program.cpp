#include "program/program.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/advice.hpp"
#include "compiler/guard.hpp"
#include "compiler/invocation.hpp"
#include "compiler/normalise.hpp"
#include "compiler/parse.hpp"
#include "compiler/target.hpp"
#include "compiler/translate.hpp"
#include "core/error.hpp"
#include "core/record.hpp"
#include "program/arguments.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {
namespace {

/// The C++ library's inline functions call the C library by its own names, where Heddle's headers have a prefix.
void open_c_library(llvm::Module& module) {
    for (llvm::Function& function : llvm::make_early_inc_range(module)) {
        const std::string name = "__heddle_c_" + function.getName().str();
        if (function.isDeclaration() && function.onlyReadsMemory() && runtime_symbol(name) != nullptr) {
            function.replaceAllUsesWith(
                module.getOrInsertFunction(name, function.getFunctionType(), function.getAttributes()).getCallee());
            function.eraseFromParent();
        }
    }
}

/// Much host code is C, where a function may end with no return statement. In C++ it would run on into other code, so
/// here it returns zero. Clang keeps such a function's result in a local variable, which it loads at the end.
void define_missing_results(llvm::Module& module) {
    for (llvm::Function& function : module) {
        for (llvm::BasicBlock& block : function) {
            const auto* end = llvm::dyn_cast<llvm::ReturnInst>(block.getTerminator());
            auto* result = end == nullptr ? nullptr : llvm::dyn_cast_or_null<llvm::LoadInst>(end->getReturnValue());
            if (auto* slot =
                    result == nullptr ? nullptr : llvm::dyn_cast<llvm::AllocaInst>(result->getPointerOperand())) {
                llvm::IRBuilder<>(slot->getNextNode())
                    .CreateAlignedStore(llvm::Constant::getNullValue(result->getType()), slot, slot->getAlign());
            }
        }
    }
}

llvm::StringMap<std::vector<std::uint64_t>> parameter_sizes(const llvm::Module& module) {
    llvm::StringMap<std::vector<std::uint64_t>> sizes;
    for (const llvm::Function& function : module) {
        for (const llvm::Argument& parameter : function.args()) {
            llvm::Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
            sizes[function.getName()].push_back(
                type->isSized() ? module.getDataLayout().getTypeAllocSize(type).getFixedValue() : 0);
        }
    }
    return sizes;
}

/// A macro such as N or T would wreck the prelude. Gives those that are not meant for the C library, as a header.
std::string take_own_macros(clang::PreprocessorOptions& options) {
    std::string header = "#line 1 \"<command line>\"\n";
    std::erase_if(options.Macros, [&](const auto& macro) {
        const auto [name, value] = llvm::StringRef(macro.first).split('=');
        if (name.starts_with('_') || name == "NDEBUG") {
            return false;
        }
        header += macro.second ? fmt::format("#undef {}\n", name.str())
                               : fmt::format("#define {} {}\n", name.str(), name == macro.first ? "1" : value.str());
        return true;
    });
    return header;
}

/// A folder of the caller's may count as the system's.
class AllFiles final : public clang::DependencyCollector {
    bool needSystemDependencies() override { return true; }
};

class Builder {
public:
    explicit Builder(const core::Unit& unit) : unit_(unit) {
        guard(context_);
        files_->pushOverlay(memory_);
    }

    Program build() {
        if (compile_kernels()) {
            compile_host_code();
        }
        llvm::copy_if(read_->getDependencies(), std::back_inserter(program_.files),
                      [](const std::string& file) { return !file.starts_with("/heddle/"); });
        return std::move(program_);
    }

private:
    struct Parsed {
        std::unique_ptr<llvm::Module> module;
        unsigned optimisation;
    };

    Parsed parse_side(Side side, core::Translation& translation) {
        llvm::raw_string_ostream log(translation.log);
        clang::CompilerInstance clang;
        if (!configure_exactly(clang, front_end_arguments(unit_, side, files_), log)) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The CPU's compiler refused a flag: {}", translation.log);
        }
        clang::PreprocessorOptions& preprocessor = clang.getPreprocessorOpts();
        const char* macros = side == Side::host ? "/heddle/host_macros.h" : "/heddle/device_macros.h";
        memory_->addFile(macros, 0, llvm::MemoryBuffer::getMemBufferCopy(take_own_macros(preprocessor)));
        preprocessor.Includes.insert(preprocessor.Includes.begin() + 1, macros);
        clang.createFileManager(files_);
        clang.addDependencyCollector(read_);
        return {generate(clang, context_, translation, HostCode::allowed), clang.getCodeGenOpts().OptimizationLevel};
    }

    bool compile_kernels() {
        ProgramImage image{.name = unit_.name, .is_checked = llvm::is_contained(unit_.flags, check_flag)};
        core::Translation& translation = image.kernels;
        if (const std::unique_ptr<llvm::Module> module = parse_side(Side::device, translation).module) {
            normalise(*module);
            open_c_library(*module);
            const auto sizes = parameter_sizes(*module);
            translate_module(*module, unit_.flags, translation);
            for (const core::Translation::Kernel& kernel : translation.kernels) {
                image.parameter_sizes.push_back(sizes.lookup(kernel.symbol));
            }
        }
        if (!translation.succeeded) {
            advise(translation, HostCode::allowed);
        }
        program_.log = std::exchange(translation.log, {});
        program_.remedy = translation.remedy;
        const std::string bytes = fmt::format("{}{}\n{}", program_heading, HEDDLE_VERSION,
                                              core::RecordWriter()(core::RecordWriter()(image).bytes()).bytes());
        memory_->addFile(image_file, 0, llvm::MemoryBuffer::getMemBufferCopy(bytes));
        return translation.succeeded;
    }

    void compile_host_code() {
        core::Translation translation;
        const auto [module, optimisation] = parse_side(Side::host, translation);
        program_.log += translation.log;
        if (module != nullptr) {
            define_missing_results(*module);
            const Target target;
            target.run_passes(*module, fmt::format("default<O{}>", optimisation).c_str());
            program_.object = target.emit(*module);
        }
    }

    const core::Unit& unit_;
    llvm::LLVMContext context_;
    llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> memory_ = device_headers();
    llvm::IntrusiveRefCntPtr<llvm::vfs::OverlayFileSystem> files_ =
        llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    std::shared_ptr<clang::DependencyCollector> read_ = std::make_shared<AllFiles>();
    Program program_;
};

}  // namespace

Program compile_program(const core::Unit& unit) {
    return Builder(unit).build();
}

}  // namespace heddle::cpu::plugin
