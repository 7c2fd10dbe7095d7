#include "compiler/translate.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>

#include "check/compiler/instrument.hpp"
#include "compiler/advice.hpp"
#include "compiler/flags.hpp"
#include "compiler/guard.hpp"
#include "compiler/lower.hpp"
#include "compiler/parse.hpp"
#include "compiler/survey.hpp"
#include "compiler/target.hpp"
#include "compiler/variant.hpp"
#include "core/record.hpp"
#include "vector/vectorise.hpp"

namespace heddle::cpu::plugin {

void translate_module(llvm::Module& module, const std::vector<std::string>& flags, core::Translation& translation) {
    const Survey found = survey(module);
    if (!found.errors.empty()) {
        translation.log += found.errors;
        return;
    }
    for (const llvm::GlobalVariable* variable : found.variables) {
        translation.variables.push_back({variable->getName().str(), variable->getAddressSpace() == constant_space});
    }
    const Target target;
    target.adopt(module);
    const bool is_checked = llvm::is_contained(flags, check_flag);
    if (is_checked) {
        check::instrument(module, found);
    }
    llvm::StripDebugInfo(module);
    const std::uint64_t dynamic_shared_start = lower(module, found);
    Image image;
    image.variables = split_off_variables(module, found.variables, target);
    const bool is_scalar_asked = is_checked || llvm::is_contained(flags, scalar_path_flag);
    if (!is_scalar_asked) {
        simplify(module, target);
    }
    for (const Survey::Kernel& kernel : found.kernels) {
        const std::string objection = is_checked        ? "it is in checked mode"
                                      : is_scalar_asked ? "the options ask for it"
                                                        : objection_to_vectorising(*kernel.function);
        const std::string symbol = kernel.function->getName().str();
        translation.kernels.push_back({symbol, kernel.variables, objection.empty() ? "vector" : "scalar",
                                       objection.empty() ? "its threads can run in lock step" : objection});
        image.kernels.push_back({.symbol = symbol,
                                 .static_shared_bytes = kernel.static_shared_bytes,
                                 .dynamic_shared_start = dynamic_shared_start,
                                 .max_block_threads = static_cast<std::uint32_t>(kernel.max_block_threads),
                                 .threads_cooperate = kernel.threads_cooperate,
                                 .is_vectorised = objection.empty(),
                                 .is_checked = is_checked});
    }
    llvm::raw_string_ostream bitcode(image.bitcode);
    llvm::WriteBitcodeToFile(module, bitcode);
    translation.image = core::RecordWriter()(image).bytes();
    translation.succeeded = true;
}

core::Translation translate(const core::Unit& unit) {
    llvm::LLVMContext context;
    guard(context);
    core::Translation translation;
    if (const std::unique_ptr<llvm::Module> module = parse(unit, context, translation)) {
        translate_module(*module, unit.flags, translation);
    }
    if (!translation.succeeded) {
        advise(translation, HostCode::refused);
    }
    return translation;
}

}  // namespace heddle::cpu::plugin
