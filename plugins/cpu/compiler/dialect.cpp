#include "compiler/dialect.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

#include "compiler/guard.hpp"

// Clang refuses a __shared__ object with a constructor, and has no switch for that. NVRTC only leaves the constructor
// out, as Clang's code generator does too. The linker sends the calls of Sema's check here: see CMakeLists.txt.
#define HEDDLE_INITIALISER_CHECK "_ZN5clang8SemaCUDA23checkAllowedInitializerEPNS_7VarDeclE"

namespace heddle::cpu::plugin {

// NOLINTBEGIN(misc-use-internal-linkage)
void clangs_initialiser_check(void* sema, clang::VarDecl* variable) asm("__real_" HEDDLE_INITIALISER_CHECK);
void initialiser_check(void* sema, clang::VarDecl* variable) asm("__wrap_" HEDDLE_INITIALISER_CHECK);

void initialiser_check(void* sema, clang::VarDecl* variable) {
    const clang::Expr* initialiser = variable->getInit();
    const auto* construction =
        initialiser == nullptr ? nullptr : llvm::dyn_cast<clang::CXXConstructExpr>(initialiser->IgnoreImplicit());
    if (!variable->hasAttr<clang::CUDASharedAttr>() || !variable->isStaticLocal() || construction == nullptr ||
        !construction->getConstructor()->isDefaultConstructor()) {
        clangs_initialiser_check(sema, variable);
    }
}
// NOLINTEND(misc-use-internal-linkage)

namespace {

/// Sees each token before the parser does, and may change its kind.
class Watcher {
public:
    Watcher(clang::DiagnosticsEngine& diagnostics, HostCode host_code)
        : diagnostics_(diagnostics), host_code_(host_code) {}

    void operator()(const clang::Token& seen) {
        namespace tok = clang::tok;
        auto& token = const_cast<clang::Token&>(seen);
        if (token.is(tok::lesslessless) && previous_ != tok::kw_operator && host_code_ == HostCode::refused) {
            refuse(token, "a launch from a kernel (<<<...>>>) cannot run on the CPU");
        }
        // Among a declaration's specifiers, as in `__shared__ alignas(16) float`, Clang takes only C's spelling.
        if (token.is(tok::kw_alignas) && follows_specifier()) {
            token.setKind(tok::kw__Alignas);
        }
        if (is_deep_in_stack()) {
            refuse(token, "this nests too deeply");
            token.setKind(tok::eof);  // Nothing else stops the parser's recursion.
        }
        is_in_class_head_ = token.isOneOf(tok::kw_struct, tok::kw_class, tok::kw_union) ||
                            (is_in_class_head_ && !token.isOneOf(tok::l_brace, tok::semi, tok::greater));
        previous_ = token.getKind();
    }

private:
    /// A closing parenthesis ends each of CUDA's qualifiers.
    bool follows_specifier() const {
        namespace tok = clang::tok;
        return !is_in_class_head_ && (previous_ == tok::r_paren || tok::getKeywordSpelling(previous_) != nullptr);
    }

    void refuse(const clang::Token& token, const char* reason) {
        diagnostics_.Report(token.getLocation(), diagnostics_.getCustomDiagID(clang::DiagnosticsEngine::Fatal, "%0"))
            << reason;
    }

    clang::DiagnosticsEngine& diagnostics_;
    HostCode host_code_;
    clang::tok::TokenKind previous_ = clang::tok::unknown;
    bool is_in_class_head_ = false;
};

}  // namespace

void follow_nvrtc(clang::CompilerInstance& clang, HostCode host_code) {
    namespace diag = clang::diag;
    clang::DiagnosticsEngine& diagnostics = clang.getDiagnostics();
    for (const char* group : {"c++11-narrowing", "return-mismatch"}) {
        diagnostics.setSeverityForGroup(diag::Flavor::WarningOrError, group, diag::Severity::Ignored);
    }
    for (const diag::kind lenient : {diag::err_goto_into_protected_scope, diag::err_switch_into_protected_scope,
                                     diag::err_pragma_loop_precedes_nonloop}) {
        diagnostics.setSeverity(lenient, diag::Severity::Ignored, {});
    }
    clang.getPreprocessor().setTokenWatcher(Watcher(diagnostics, host_code));
}

}  // namespace heddle::cpu::plugin
