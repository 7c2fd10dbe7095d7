#include "compiler/translate.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "compiler/lower.hpp"
#include "compiler/parse.hpp"
#include "compiler/survey.hpp"
#include "compiler/target.hpp"

namespace heddle::cpu::plugin {

core::Translation translate(const core::Unit& unit) {
    llvm::LLVMContext context;
    core::Translation translation;
    const std::unique_ptr<llvm::Module> module = parse(unit, context, translation);
    if (module == nullptr) {
        return translation;
    }
    const Survey found = survey(*module);
    if (!found.errors.empty()) {
        translation.log += found.errors;
        return translation;
    }
    for (const Survey::Kernel& kernel : found.kernels) {
        translation.kernels.push_back({kernel.function->getName().str(), kernel.variables});
    }
    for (const llvm::GlobalVariable* variable : found.variables) {
        translation.variables.push_back({variable->getName().str(), variable->getAddressSpace() == constant_space});
    }
    llvm::StripDebugInfo(*module);
    const Target target;
    target.adopt(*module);
    lower(*module, found);
    translation.image = target.emit(*module);
    translation.succeeded = true;
    return translation;
}

}  // namespace heddle::cpu::plugin
