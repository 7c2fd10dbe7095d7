#include "compiler/guard.hpp"

#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>
#include <pthread.h>

#include <csetjmp>
#include <cstdint>
#include <exception>
#include <mutex>
#include <optional>

#include "core/error.hpp"

namespace heddle::cpu::plugin {
namespace {

constexpr std::size_t stack_bytes = std::size_t{256} << 20;
// At 8 MiB Clang would go on in a thread of its own, which has no guard.
constexpr std::size_t parser_stack_bytes = std::size_t{7} << 20;

struct Job {
    const std::function<std::string()>& work;
    std::string result;
    std::exception_ptr exception;
    std::optional<std::string> fatal_error;
    std::uintptr_t stack_top = 0;
    std::jmp_buf start;
};

thread_local Job* running = nullptr;

std::uintptr_t stack_position() {
    return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
}

// Jumps and does not throw: LLVM has no cleanups of its own, and its objects may be unfit to destroy.
void abandon(void*, const char* reason, bool) {
    if (running != nullptr) {
        running->fatal_error = reason;
        std::longjmp(running->start, 1);  // NOLINT(cert-err52-cpp)
    }
}

void* run(void* job) {
    running = static_cast<Job*>(job);
    running->stack_top = stack_position();
    if (setjmp(running->start) == 0) {  // NOLINT(cert-err52-cpp)
        try {
            running->result = running->work();
        } catch (...) {
            running->exception = std::current_exception();
        }
    }
    return nullptr;
}

}  // namespace

std::string guarded(const std::function<std::string()>& work) {
    static std::once_flag installed;
    std::call_once(installed, [] {
        llvm::install_fatal_error_handler(abandon);
        llvm::install_bad_alloc_error_handler(abandon);
    });
    Job job{.work = work};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_bytes);
    pthread_t thread = {};
    const int refusal = pthread_create(&thread, &attributes, run, &job);
    pthread_attr_destroy(&attributes);
    if (refusal != 0) {
        core::fail(HEDDLE_ERROR_OUT_OF_MEMORY,
                   "The CPU's compiler needs a thread with {} MiB of address space, but the system refused it.",
                   stack_bytes >> 20);
    }
    pthread_join(thread, nullptr);
    if (job.fatal_error) {
        core::fail(HEDDLE_ERROR_COMPILE, "The CPU's compiler gave up on this source: {}", *job.fatal_error);
    }
    if (job.exception) {
        std::rethrow_exception(job.exception);
    }
    return std::move(job.result);
}

void guard(llvm::LLVMContext& context) {
    context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo* diagnostic, void*) {
        if (diagnostic->getSeverity() == llvm::DS_Error) {
            std::string reason;
            llvm::raw_string_ostream stream(reason);
            llvm::DiagnosticPrinterRawOStream printer(stream);
            diagnostic->print(printer);
            llvm::report_fatal_error(reason.c_str());
        }
    });
}

bool is_deep_in_stack() {
    return running != nullptr && running->stack_top - stack_position() > parser_stack_bytes;
}

}  // namespace heddle::cpu::plugin
