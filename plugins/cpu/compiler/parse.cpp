#include "compiler/parse.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include <array>
#include <string_view>

#include "compiler/flags.hpp"
#include "core/error.hpp"

namespace heddle::cpu::plugin {
namespace {

constexpr auto device_headers = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "header_table.inc"
});

constexpr const char* main_file = "/heddle/main.cu";
constexpr llvm::StringLiteral request_prefix = "__heddle_request_";

/// Does what code generation would not do unasked: it emits the probe's answers, which nothing uses, and it names the
/// kernels that the requests at the end of the source point to.
class Requests final : public clang::ASTConsumer {
public:
    Requests(clang::CodeGenerator& generator, std::vector<std::string>& symbols)
        : generator_(generator), symbols_(symbols) {}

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
            generator_.GetAddrOfGlobal(answer, false);
        }
        for (const clang::Decl* declaration : context.getTranslationUnitDecl()->decls()) {
            const auto* request = llvm::dyn_cast<clang::VarDecl>(declaration);
            if (request != nullptr && request->getIdentifier() != nullptr &&
                request->getName().starts_with(request_prefix)) {
                symbols_.push_back(symbol_of(request->evaluateValue()));
            }
        }
    }

private:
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
    std::vector<std::string>& symbols_;
    std::vector<const clang::VarDecl*> answers_;
};

class Action final : public clang::ASTFrontendAction {
public:
    Action(llvm::LLVMContext& context, std::vector<std::string>& symbols) : context_(context), symbols_(symbols) {}

    std::unique_ptr<llvm::Module> module;

private:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang, llvm::StringRef) override {
        generator_ = clang::CreateLLVMCodeGen(clang.getDiagnostics(), "kernels", &clang.getVirtualFileSystem(),
                                              clang.getHeaderSearchOpts(), clang.getPreprocessorOpts(),
                                              clang.getCodeGenOpts(), context_);
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<Requests>(*generator_, symbols_));
        consumers.emplace_back(generator_);
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override { module.reset(generator_->ReleaseModule()); }

    llvm::LLVMContext& context_;
    std::vector<std::string>& symbols_;
    clang::CodeGenerator* generator_ = nullptr;
};

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files_of(const core::Unit& unit) {
    const auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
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
    for (const auto& [name, header] : device_headers) {
        add(fmt::format("/heddle/{}", name), header);
    }
    auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
    files->pushOverlay(memory);
    return files;
}

}  // namespace

std::unique_ptr<llvm::Module> parse(const core::Unit& unit, llvm::LLVMContext& context,
                                    core::Translation& translation) {
    std::vector<std::string> arguments = clang_arguments(unit.flags);
    arguments.emplace_back("-I/heddle/given");
    for (const std::string& folder : unit.include_folders) {
        arguments.push_back("-I" + folder);
    }
    arguments.insert(arguments.end(), {"-isystem", "/heddle/headers", "-include", "prelude.cuh", main_file});
    std::vector<const char*> pointers(arguments.size());
    std::ranges::transform(arguments, pointers.begin(), &std::string::c_str);

    llvm::raw_string_ostream log(translation.log);
    clang::CompilerInstance clang;
    clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
    if (!clang::CompilerInvocation::CreateFromArgs(clang.getInvocation(), pointers, clang.getDiagnostics())) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The CPU's compiler refused a flag: {}", translation.log);
    }
    // Again, now that the options of warnings are known.
    clang.createDiagnostics(new clang::TextDiagnosticPrinter(log, &clang.getDiagnosticOpts()));
    clang.setVerboseOutputStream(log);
    clang.createFileManager(files_of(unit));
    Action action(context, translation.requested_symbols);
    return clang.ExecuteAction(action) ? std::move(action.module) : nullptr;
}

}  // namespace heddle::cpu::plugin
