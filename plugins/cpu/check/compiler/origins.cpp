#include "check/compiler/origins.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

#include "check/interface.hpp"
#include "compiler/survey.hpp"

namespace heddle::cpu::plugin::check {
namespace {

using Kind = Object::Kind;

/// Without its scope and what LLVM has appended. Empty for a literal or a temporary.
std::string source_name(llvm::StringRef symbol) {
    const std::string scoped = llvm::demangle(symbol.split('.').first);
    const std::string name = scoped.substr(scoped.rfind(':') + 1);
    return llvm::is_contained({"agg", "ref", "retval", "tmp", "__const"}, name) ? "" : name;
}

llvm::Constant* describe(Hooks& hooks, Kind kind, const llvm::Value& variable, llvm::Type* type) {
    llvm::Module& module = *hooks.GetInsertBlock()->getModule();
    const llvm::DataLayout& layout = module.getDataLayout();
    llvm::Type* element = type;
    while (element->isArrayTy()) {
        element = element->getArrayElementType();
    }
    llvm::Constant* fields = llvm::ConstantStruct::getAnon(
        {hooks.getInt64(static_cast<std::uint64_t>(kind)), hooks.text(source_name(variable.getName())),
         hooks.getInt64(type->isSized() ? layout.getTypeAllocSize(type).getFixedValue() : 0),
         hooks.getInt64(element == type ? 0 : layout.getTypeAllocSize(element).getFixedValue())});
    return new llvm::GlobalVariable(module, fields->getType(), true, llvm::GlobalValue::PrivateLinkage, fields,
                                    "heddle.object");
}

Origins::Values ask(Hooks& hooks, const char* hook, llvm::ArrayRef<llvm::Value*> arguments) {
    llvm::Value* origin = hooks.call(hook, arguments, llvm::StructType::get(hooks.getPtrTy(), hooks.getPtrTy()));
    return {hooks.CreateExtractValue(origin, 0), hooks.CreateExtractValue(origin, 1)};
}

bool calls_instrumented_code(const llvm::CallBase& call) {
    return call.getCalledFunction() == nullptr || !call.getCalledFunction()->isDeclaration();
}

llvm::Value* size_of(Hooks& hooks, llvm::Type* type) {
    return hooks.getInt64(hooks.GetInsertBlock()->getDataLayout().getTypeAllocSize(type));
}

}  // namespace

llvm::Type* local_type(const llvm::Value& value) {
    if (const auto* local = llvm::dyn_cast<llvm::AllocaInst>(&value)) {
        return local->isArrayAllocation() ? nullptr : local->getAllocatedType();
    }
    const auto* argument = llvm::dyn_cast<llvm::Argument>(&value);
    return argument == nullptr ? nullptr : argument->getParamByValType();
}

Origins::Origins(llvm::Function& function, bool is_kernel) : function_(function), is_kernel_(is_kernel) {
    Hooks hooks(entry());
    for (llvm::Argument& argument : function.args()) {
        if (llvm::Type* type = argument.getParamByValType()) {
            // Nothing is known of address 0, so a kernel starts with a clean slate.
            llvm::Value* slot = hooks.address(is_kernel ? 0 : call_slot(argument.getArgNo() + 1));
            hooks.call(copy_hook, {&argument, slot, size_of(hooks, type)});
        }
    }
}

Origins::Values Origins::of(llvm::Value* pointer) {
    while (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator, llvm::BitCastOperator>(pointer)) {
        pointer = llvm::cast<llvm::User>(pointer)->getOperand(0);
    }
    if (const auto found = known_.find(pointer); found != known_.end()) {
        return found->second;
    }
    const Values derived = derive(pointer);
    return known_[pointer] = derived;
}

Origins::Values Origins::derive(llvm::Value* pointer) {
    if (llvm::Type* type = local_type(*pointer)) {
        return of_local(*pointer, type);
    }
    if (auto* global = llvm::dyn_cast<llvm::GlobalVariable>(pointer)) {
        return of_global(*global);
    }
    if (auto* argument = llvm::dyn_cast<llvm::Argument>(pointer)) {
        return of_argument(*argument);
    }
    if (auto* phi = llvm::dyn_cast<llvm::PHINode>(pointer)) {
        return of_phi(*phi);
    }
    if (auto* select = llvm::dyn_cast<llvm::SelectInst>(pointer)) {
        const Values first = of(select->getTrueValue());
        const Values second = of(select->getFalseValue());
        Hooks hooks(select);
        return {hooks.CreateSelect(select->getCondition(), first.start, second.start),
                hooks.CreateSelect(select->getCondition(), first.object, second.object)};
    }
    if (auto* load = llvm::dyn_cast<llvm::LoadInst>(pointer)) {
        Hooks hooks(load->getNextNode());
        return ask(hooks, recall_hook, {load->getPointerOperand(), load});
    }
    if (auto* call = llvm::dyn_cast<llvm::CallInst>(pointer);
        call != nullptr && !llvm::isa<llvm::IntrinsicInst>(call)) {
        Hooks hooks(call->getNextNode());
        return ask(hooks, recall_hook, {hooks.address(calls_instrumented_code(*call) ? result_slot : 0), call});
    }
    return unknown();
}

Origins::Values Origins::of_phi(llvm::PHINode& phi) {
    Hooks hooks(&phi);
    llvm::PHINode* start = hooks.CreatePHI(hooks.getPtrTy(), phi.getNumIncomingValues());
    llvm::PHINode* object = hooks.CreatePHI(hooks.getPtrTy(), phi.getNumIncomingValues());
    known_[&phi] = {start, object};  // A loop leads back here.
    for (unsigned edge = 0; edge < phi.getNumIncomingValues(); ++edge) {
        const Values incoming = of(phi.getIncomingValue(edge));
        start->addIncoming(incoming.start, phi.getIncomingBlock(edge));
        object->addIncoming(incoming.object, phi.getIncomingBlock(edge));
    }
    return {start, object};
}

Origins::Values Origins::of_argument(llvm::Argument& argument) {
    Hooks hooks(entry());
    if (is_kernel_) {
        const std::string name = argument.hasName() ? source_name(argument.getName()) : "";
        return ask(hooks, parameter_hook,
                   {hooks.getInt32(argument.getArgNo()), &argument,
                    hooks.text(name.empty() ? '#' + std::to_string(argument.getArgNo() + 1) : name)});
    }
    return ask(hooks, recall_hook, {hooks.address(call_slot(argument.getArgNo() + 1)), &argument});
}

Origins::Values Origins::of_global(llvm::GlobalVariable& global) {
    Kind kind = global.isConstant() || global.getAddressSpace() == constant_space ? Kind::constant : Kind::variable;
    if (global.getAddressSpace() == shared_space) {
        kind = global.isDeclaration() ? Kind::dynamic_shared : Kind::shared;
    }
    Hooks hooks(entry());
    return {hooks.generic(&global), describe(hooks, kind, global, global.getValueType())};
}

Origins::Values Origins::of_local(llvm::Value& local, llvm::Type* type) {
    Hooks hooks(entry());
    return {&local, describe(hooks, Kind::local, local, type)};
}

Origins::Values Origins::unknown() const {
    llvm::Constant* null = llvm::Constant::getNullValue(llvm::PointerType::get(function_.getContext(), 0));
    return {null, null};
}

void Origins::remember(llvm::Instruction& before, llvm::Value* location, llvm::Value* pointer) {
    if (pointer != nullptr && pointer->getType()->isPointerTy()) {
        const Values origin = of(pointer);
        Hooks(&before).call(remember_hook, {origin.start, origin.object, location, pointer});
    }
}

void Origins::follow(llvm::Instruction& instruction) {
    Hooks hooks(&instruction);
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction)) {
        remember(*store, store->getPointerOperand(), store->getValueOperand());
    } else if (auto* exit = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) {
        remember(*exit, hooks.address(result_slot), exit->getReturnValue());
    } else if (auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&instruction)) {
        hooks.call(copy_hook,
                   {copy->getRawDest(), copy->getRawSource(), hooks.CreateZExt(copy->getLength(), hooks.getInt64Ty())});
    } else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
               call != nullptr && calls_instrumented_code(*call)) {
        for (unsigned index = 0; index < call->arg_size(); ++index) {
            llvm::Value* slot = hooks.address(call_slot(index + 1));
            if (llvm::Type* type = call->getParamByValType(index)) {
                hooks.call(copy_hook, {slot, call->getArgOperand(index), size_of(hooks, type)});
            } else {
                remember(*call, slot, call->getArgOperand(index));
            }
        }
    }
}

}  // namespace heddle::cpu::plugin::check
