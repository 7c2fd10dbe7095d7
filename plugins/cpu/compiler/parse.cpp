#include "compiler/parse.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <algorithm>
#include <string_view>

#include "compiler/dialect.hpp"
#include "compiler/flags.hpp"
#include "compiler/invocation.hpp"
#include "compiler/normalise.hpp"
#include "compiler/prelude.hpp"
#include "core/error.hpp"

namespace heddle::cpu::plugin {
namespace {

constexpr const char* prelude_file = "/heddle/prelude.pch";
constexpr const char* main_file = "/heddle/main.cu";
constexpr llvm::StringLiteral request_prefix = "__heddle_request_";

/// Gives the symbols of the probe's answers, which need no code, and of the kernels that the requests at the end of the
/// source point to.
class Requests final : public clang::ASTConsumer {
public:
    Requests(clang::CodeGenerator& generator, core::Translation& translation)
        : generator_(generator), translation_(translation) {}

    void HandleCXXStaticMemberVarInstantiation(clang::VarDecl* variable) override {
        if (variable->getQualifiedNameAsString() == "heddle_probe::fact") {
            answers_.push_back(variable);
        }
    }

    void HandleTranslationUnit(clang::ASTContext& context) override {
        if (context.getDiagnostics().hasErrorOccurred()) {
            return;
        }
        for (const clang::VarDecl* answer : answers_) {
            translation_.variables.push_back({generator_.GetMangledName(answer).str()});
        }
        for (const clang::Decl* declaration : context.getTranslationUnitDecl()->noload_decls()) {
            const auto* request = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (request != nullptr && request->getIdentifier() != nullptr &&
                request->getName().starts_with(request_prefix)) {
                translation_.requested_symbols.push_back(symbol_of(request->evaluateValue()));
            }
        }
        order_variables_used_by_host(context);
    }

private:
    /// Clang would emit them in the order of their addresses' hashes, so that no two compiles gave the same bytes.
    void order_variables_used_by_host(clang::ASTContext& context) const {
        auto variables = llvm::to_vector(context.CUDADeviceVarODRUsedByHost);
        std::ranges::sort(variables, {}, &clang::Decl::getID);
        for (const clang::VarDecl* variable : variables) {
            generator_.GetAddrOfGlobal(variable, false);
        }
        context.CUDADeviceVarODRUsedByHost.clear();
    }

    /// Empty for anything but a kernel.
    std::string symbol_of(const clang::APValue* pointer) const {
        const auto* kernel = pointer == nullptr || !pointer->isLValue()
                                 ? nullptr
                                 : llvm::dyn_cast_or_null<clang::FunctionDecl>(
                                       pointer->getLValueBase().dyn_cast<const clang::ValueDecl*>());
        if (kernel == nullptr || !kernel->hasAttr<clang::CUDAGlobalAttr>()) {
            return {};
        }
        const clang::GlobalDecl global(kernel, clang::KernelReferenceKind::Kernel);
        generator_.GetAddrOfGlobal(global, false);
        return generator_.GetMangledName(global).str();
    }

    clang::CodeGenerator& generator_;
    core::Translation& translation_;
    std::vector<const clang::VarDecl*> answers_;
};

class Action final : public clang::ASTFrontendAction {
public:
    Action(llvm::LLVMContext& context, core::Translation& translation, HostCode host_code)
        : context_(context), translation_(translation), host_code_(host_code) {}

    std::unique_ptr<llvm::Module> module;

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang, llvm::StringRef) override {
        follow_nvrtc(clang, host_code_);
        generator_ = clang::CreateLLVMCodeGen(clang.getDiagnostics(), "kernels", &clang.getVirtualFileSystem(),
                                              clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                                              clang.getCodeGenOpts(), context_);
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<Requests>(*generator_, translation_));
        consumers.emplace_back(generator_);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override { module.reset(generator_->ReleaseModule()); }

    llvm::LLVMContext& context_;
    core::Translation& translation_;
    HostCode host_code_;
    clang::CodeGenerator* generator_ = nullptr;
};

std::string_view prelude_for(const clang::LangOptions& language) {
    const char* standard = clang::LangStandard::getLangStandardForKind(language.LangStd).getName();
    const std::string_view prelude = precompiled_prelude(standard);
    if (prelude.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The CPU's compiler takes -std=c++11 to -std=c++20, but got {}.", standard);
    }
    return prelude;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_of(const core::Unit& unit, std::string_view prelude) {
    const auto memory = device_headers();
    memory->addFile(prelude_file, 0, llvm::MemoryBuffer::getMemBuffer(prelude));
    const auto add = [&](const std::string& path, std::string_view text) {
        memory->addFile(path, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
    };
    std::string text = unit.text + "\n#line 1 \"<the kernels asked for>\"\n";
    for (std::size_t index = 0; index < unit.kernels.size(); ++index) {
        text += fmt::format("auto* const {}{} = {};\n", request_prefix.data(), index, unit.kernels[index]);
    }
    add(main_file, text);
    for (const auto& [name, header] : unit.headers) {
        add("/heddle/given/" + name, header);
    }
    auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    files->pushOverlay(memory);
    return files;
}

}  // namespace

std::unique_ptr<llvm::Module> generate(clang::CompilerInstance& clang, llvm::LLVMContext& context,
                                       core::Translation& translation, HostCode host_code) {
    Action action(context, translation, host_code);
    return clang.ExecuteAction(action) ? std::move(action.module) : nullptr;
}

std::unique_ptr<llvm::Module> parse(const core::Unit& unit, llvm::LLVMContext& context,
                                    core::Translation& translation) {
    std::vector<std::string> arguments = clang_arguments(unit.flags);
    arguments.emplace_back("-I/heddle/given");
    for (const std::string& folder : unit.include_folders) {
        arguments.push_back("-I" + folder);
    }
    // One prelude serves every flag but -std, since the others act only when code is generated.
    arguments.insert(arguments.end(), {"-include-pch", prelude_file, "-fno-validate-pch", main_file});

    llvm::raw_string_ostream log(translation.log);
    clang::CompilerInstance clang;
    if (!configure(clang, arguments, log)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The CPU's compiler refused a flag: {}", translation.log);
    }
    clang.createFileManager(files_of(unit, prelude_for(clang.getLangOpts())));
    std::unique_ptr<llvm::Module> module = generate(clang, context, translation, HostCode::refused);
    if (module != nullptr) {
        normalise(*module);
    }
    return module;
}

}  // namespace heddle::cpu::plugin
