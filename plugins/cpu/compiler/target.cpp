#include "compiler/target.hpp"

#include <gnu/libc-version.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>

#include <atomic>
#include <set>

#include "core/error.hpp"

namespace heddle::cpu::plugin {
namespace {

std::string host_features() {
    std::set<std::string> features;
    for (const auto& [name, is_present] : llvm::sys::getHostCPUFeatures()) {
        features.insert((is_present ? "+" : "-") + name.str());
    }
    return fmt::to_string(fmt::join(features, ","));
}

const llvm::Target& native_target() {
    static const llvm::Target* const target = [] {
        llvm::InitializeNativeTarget();
        llvm::InitializeNativeTargetAsmPrinter();
        llvm::InitializeNativeTargetAsmParser();
        std::string ignored;
        return llvm::TargetRegistry::lookupTarget(llvm::sys::getProcessTriple(), ignored);
    }();
    return *target;
}

/// Without AVX-512, LLVM 19 can turn a select of two constant vectors into a sum with one of them, even if that one has
/// undefined lanes where the other is chosen (llvm/llvm-project#129181). A phi may yet become such a constant.
void define_all_lanes(llvm::Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (!llvm::isa<llvm::SelectInst, llvm::PHINode>(instruction)) {
            continue;
        }
        for (llvm::Use& operand : instruction.operands()) {
            if (auto* vector = llvm::dyn_cast<llvm::ConstantVector>(operand)) {
                // Not replaceUndefsWith, which returns a scalar for a mix of undef and poison.
                llvm::SmallVector<llvm::Constant*, 32> lanes;
                for (llvm::Value* lane : vector->operand_values()) {
                    lanes.push_back(llvm::isa<llvm::UndefValue>(lane) ? llvm::Constant::getNullValue(lane->getType())
                                                                      : llvm::cast<llvm::Constant>(lane));
                }
                operand = llvm::ConstantVector::get(lanes);
            }
        }
    }
}

/// LLVM may crash on a malformed module, and take the caller's process with it.
void verify(const llvm::Module& module) {
    std::string problem;
    if (llvm::raw_string_ostream stream(problem); llvm::verifyModule(module, &stream)) {
        core::fail(HEDDLE_ERROR_INTERNAL, "The CPU's compiler made wrong code: {}", problem);
    }
}

/// One takes a tenth of a small compile to set up, and serves one thread at a time.
std::atomic<llvm::TargetMachine*> spare_machine = nullptr;

}  // namespace

const std::string& processor_name() {
    static const std::string name =
        llvm::sys::getHostCPUName().str() + " " + host_features() + " glibc " + gnu_get_libc_version();
    return name;
}

unsigned vector_bits() {
    const auto has = [](const char* feature) { return processor_name().find(feature) != std::string::npos; };
    return has("+avx512f") ? 512 : has("+avx2") ? 256 : 128;
}

Target::Target() : machine_(spare_machine.exchange(nullptr)) {
    if (machine_ == nullptr) {
        llvm::TargetOptions options;
        options.UseInitArray = true;  // For host code's constructors.
        machine_.reset(native_target().createTargetMachine(llvm::sys::getProcessTriple(), llvm::sys::getHostCPUName(),
                                                           host_features(), options, llvm::Reloc::PIC_));
    }
}

Target::~Target() {
    machine_.reset(spare_machine.exchange(machine_.release()));
}

void Target::adopt(llvm::Module& module) const {
    module.setTargetTriple(machine_->getTargetTriple().str());
    module.setDataLayout(machine_->createDataLayout());
    if (llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations")) {
        module.eraseNamedMetadata(annotations);
    }
    for (llvm::Function& function : module) {
        function.removeFnAttr("target-cpu");
        function.removeFnAttr("target-features");
        // With none, vectors of any width are used whole.
        function.removeFnAttr("min-legal-vector-width");
    }
}

llvm::TargetTransformInfo Target::abilities(const llvm::Function& function) const {
    return machine_->getTargetTransformInfo(function);
}

void Target::run_passes(llvm::Module& module, const char* pipeline) const {
    verify(module);
    llvm::LoopAnalysisManager loops;
    llvm::FunctionAnalysisManager functions;
    llvm::CGSCCAnalysisManager cycles;
    llvm::ModuleAnalysisManager modules;
    llvm::PassBuilder builder(machine_.get());
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(cycles);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, cycles, modules);
    builder.registerPipelineParsingCallback([](llvm::StringRef name, llvm::FunctionPassManager& passes, auto) {
        // LLVM 19 has no name for the pass with this option.
        if (name == "scalarize-all") {
            llvm::ScalarizerPass pass;
            pass.setScalarizeLoadStore(true);
            passes.addPass(std::move(pass));
        }
        return name == "scalarize-all";
    });
    llvm::ModulePassManager passes;
    if (llvm::Error error = builder.parsePassPipeline(passes, pipeline)) {
        core::fail(HEDDLE_ERROR_INTERNAL, "{}", llvm::toString(std::move(error)));
    }
    passes.run(module, modules);
}

std::string Target::emit(llvm::Module& module) const {
    llvm::for_each(module, define_all_lanes);
    verify(module);
    llvm::SmallString<0> object;
    llvm::raw_svector_ostream stream(object);
    llvm::legacy::PassManager passes;
    machine_->addPassesToEmitFile(passes, stream, nullptr, llvm::CodeGenFileType::ObjectFile);
    passes.run(module);
    return std::string(object);
}

}  // namespace heddle::cpu::plugin
