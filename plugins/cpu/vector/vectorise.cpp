#include "vector/vectorise.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "runtime/waits.hpp"
#include "vector/analysis/divergence.hpp"
#include "vector/analysis/objections.hpp"
#include "vector/calls.hpp"
#include "vector/emit/control.hpp"
#include "vector/emit/deferred.hpp"
#include "vector/locals.hpp"
#include "vector/masks.hpp"
#include "vector/pacing.hpp"
#include "vector/prepare.hpp"
#include "vector/records.hpp"

namespace heddle::cpu::plugin {
namespace {

// None of these threads a jump or widens a counter: that would hide where lanes meet, or how their indices step.
const std::string combine = "instcombine<no-verify-fixpoint>";
const std::string tidy = "sroa<modify-cfg>,early-cse," + combine + ",simplifycfg";
const std::string optimise =
    "loop-mssa(loop-rotate,licm<allowspeculation>),loop-unroll<O3;no-partial;no-runtime;no-peeling>,simplifycfg," +
    tidy + ",early-cse<memssa>";
/// What the analysis takes: scalars, two-way branches, one return, and loops with one latch whose values leave by phis.
const std::string normalise = "scalarize-all,dce,lower-switch,mergereturn,loop-simplify,lcssa";

void run(const Target& target, llvm::Module& module, const std::string& function_passes) {
    target.run_passes(module, ("function(" + function_passes + ")").c_str());
}

bool has_loop(const llvm::Function& kernel) {
    llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
    llvm::FindFunctionBackedges(kernel, back_edges);
    return !back_edges.empty();
}

bool calls_any(const llvm::Function& kernel, std::initializer_list<Call> kinds) {
    return llvm::any_of(llvm::instructions(kernel), [&](const llvm::Instruction& instruction) {
        return llvm::is_contained(kinds, call_kind(instruction));
    });
}

/// Volatile memory is how older kernels rely on a warp's moving in step.
bool needs_warps(const llvm::Function& kernel) {
    return calls_any(kernel, {Call::shuffle, Call::ballot, Call::active_mask}) ||
           llvm::any_of(llvm::instructions(kernel),
                        [](const llvm::Instruction& instruction) { return instruction.isVolatile(); });
}

llvm::Function* block_function_for(llvm::Function& kernel) {
    std::vector<llvm::Type*> parameters = kernel.getFunctionType()->params();
    parameters.push_back(llvm::PointerType::getUnqual(kernel.getContext()));
    auto* function = llvm::Function::Create(llvm::FunctionType::get(kernel.getReturnType(), parameters, false),
                                            llvm::Function::ExternalLinkage, "heddle.block", kernel.getParent());
    for (const llvm::Argument& parameter : kernel.args()) {
        if (parameter.hasByRefAttr()) {
            function->addParamAttrs(parameter.getArgNo(),
                                    {kernel.getContext(), kernel.getAttributes().getParamAttrs(parameter.getArgNo())});
        }
    }
    function->addFnAttr(llvm::Attribute::AlwaysInline);
    function->setDoesNotThrow();
    return function;
}

}  // namespace

void simplify(llvm::Module& module, const Target& target) {
    mark_for_inlining(module);
    target.run_passes(module, ("globaldce,function(sroa<modify-cfg>),always-inline,globaldce,function(lower-expect," +
                               tidy + "," + normalise + ")")
                                  .c_str());
}

std::string objection_to_vectorising(llvm::Function& kernel) {
    const std::string objection = objection_to_form(kernel);
    return objection.empty() ? Divergence(kernel, 0).objection() : objection;
}

std::optional<BlockFunction> vectorise(llvm::Function& kernel, const Extent& block, const Target& target) {
    llvm::Module& module = *kernel.getParent();
    // Wider gangs have fewer turns to take, but their values must still fit the registers.
    const bool can_be_wide = vector_bits() == 512 && calls_any(kernel, {Call::barrier});
    Layout layout = layout_for(block, needs_warps(kernel), can_be_wide ? 2 * warp_threads : warp_threads);
    specialise(kernel, block, layout);
    split_short_copies(kernel);
    run(target, module, tidy + "," + (has_loop(kernel) ? optimise : "early-cse<memssa>") + "," + normalise);
    if (!objection_to_form(kernel).empty()) {
        return std::nullopt;
    }
    if (layout.width == warp_threads) {
        recognise_lanes(kernel);
    }
    interleave_local_arrays(kernel, layout.width);
    merge_fields(kernel, Divergence(kernel, layout.width).shapes());
    mark_deferrable_atomics(kernel);
    pace_grid_loops(kernel);
    if (calls_any(kernel, {Call::barrier})) {
        fetch_for_later_blocks(kernel);
    }
    const Divergence divergence(kernel, layout.width);
    if (!divergence.objection().empty()) {
        return std::nullopt;
    }

    const bool pauses = calls_any(kernel, {Call::barrier, Call::give_way});
    layout.runs_across_blocks = !pauses && !calls_any(kernel, {Call::shared});
    llvm::Function* function = block_function_for(kernel);
    const llvm::TargetTransformInfo machine = target.abilities(*function);
    Lanes lanes(*function, layout.width, machine, vector_bits());
    Turns turns(lanes, layout, function->getArg(static_cast<unsigned>(kernel.arg_size())));
    Values values(lanes, turns, divergence.shapes(), pauses);
    emit_control(values, divergence, layout.has_partial_gangs());
    return BlockFunction{function, turns.finish(), layout.runs_across_blocks};
}

void finish_vectorised(llvm::Module& module, const Target& target) {
    target.run_passes(module, ("globaldce,always-inline,function(simplifycfg,early-cse," + combine +
                               ",simplifycfg,loop-mssa(licm<allowspeculation>),adce)")
                                  .c_str());
    if (vector_bits() == 512) {
        hide_origins_of_masks(module);
    }
}

}  // namespace heddle::cpu::plugin
