// precompile-prelude STANDARD OUTPUT: a step of the build. Parsing the prelude takes far longer than a small kernel.
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "compiler/invocation.hpp"

namespace {

/// Clang lists each CUDA function, to look again for errors that it put off. So every compile would load the whole
/// prelude, which has none. The list is private, and this file is built with -fno-access-control.
class ForgetFunctions final : public clang::ASTConsumer {
public:
    explicit ForgetFunctions(clang::CompilerInstance& clang) : clang_(clang) {}

    void HandleTranslationUnit(clang::ASTContext&) override { clang_.getSema().DeclsToCheckForDeferredDiags.clear(); }

private:
    clang::CompilerInstance& clang_;
};

class Action final : public clang::GeneratePCHAction {
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& clang,
                                                          llvm::StringRef file) override {
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<ForgetFunctions>(clang));
        consumers.push_back(GeneratePCHAction::CreateASTConsumer(clang, file));
        return consumers.back() ? std::make_unique<clang::MultiplexConsumer>(std::move(consumers)) : nullptr;
    }
};

}  // namespace

int main(int count, char** words) {
    if (count != 3) {
        llvm::errs() << "Usage: precompile-prelude STANDARD OUTPUT\n";
        return 2;
    }
    clang::CompilerInstance clang;
    if (!heddle::cpu::plugin::configure(clang,
                                        {std::string("-std=c++") + words[1], "-fpch-instantiate-templates",
                                         "-fno-pch-timestamp", "-o", words[2], "/heddle/headers/prelude.cu"},
                                        llvm::errs())) {
        return 1;
    }
    clang.createFileManager(heddle::cpu::plugin::device_headers());
    Action action;
    return clang.ExecuteAction(action) ? 0 : 1;
}
