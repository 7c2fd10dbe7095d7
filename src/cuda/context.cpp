#include "cuda/context.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "cuda/installation.hpp"

namespace heddle::cuda {
namespace {

/// The errors after which the driver refuses every call, or the GPU's memory cannot be trusted.
bool is_fault(Result result) {
    constexpr std::array faults{
        error_contained,       error_illegal_address,     error_launch_timeout,       error_assert,
        error_hardware_stack,  error_illegal_instruction, error_misaligned_address,   error_invalid_address_space,
        error_invalid_pc,      error_launch_failed,       error_tensor_memory_leak,   error_mps_client_terminated,
        error_external_device, error_ecc_uncorrectable,   error_nvlink_uncorrectable,
    };
    return std::ranges::find(faults, result) != faults.end();
}

const char* likely_cause(Result fault) {
    switch (fault) {
        case error_illegal_address: return " Check its indices against the lengths of its arrays.";
        case error_misaligned_address: return " Check its pointer casts.";
        case error_assert: return " The assertion is on standard error.";
        case error_launch_timeout: return " A GPU that drives a display limits a kernel's time: split the work.";
        case error_ecc_uncorrectable:
        case error_nvlink_uncorrectable: return " The cause is in the hardware: see `nvidia-smi -q`.";
        default: return "";
    }
}

std::string remedy_for(Result result) {
    switch (result) {
        case error_out_of_memory: return "Release buffers, or end other programs that use the GPU.";
        case error_unsupported_ptx:
            return fmt::format("NVRTC is newer than the driver: {}.", installation.newer_nvrtc_remedy);
        default: return fmt::format("{} checks the driver and the GPU.", installation.checker);
    }
}

std::string name_suspects(const std::list<Stream>& streams) {
    std::vector<std::string> kernels;
    bool is_complete = true;
    for (const Stream& stream : streams) {
        is_complete = stream.list_unfinished(kernels) && is_complete;
    }
    std::ranges::sort(kernels);
    kernels.erase(std::ranges::unique(kernels).begin(), kernels.end());
    if (kernels.empty()) {
        return is_complete ? "Other CUDA code in this process" : "A kernel";
    }
    if (!is_complete) {
        kernels.emplace_back("an earlier one");
    }
    return fmt::format("The kernel {}", fmt::join(kernels, " or "));
}

}  // namespace

Context::Scope::Scope(Context& context) {
    context.require_usable();
    ContextHandle current = nullptr;
    context.check(context.api().cuCtxGetCurrent(&current), "find the thread's context");
    if (current != context.handle_) {
        context.check(context.api().cuCtxPushCurrent(context.handle_), "enter the context");
        pushed_with_ = &context.api();
    }
}

Context::Scope::~Scope() {
    if (pushed_with_ != nullptr) {
        ContextHandle popped = nullptr;
        pushed_with_->cuCtxPopCurrent(&popped);
    }
}

Context::Context(const Driver& driver, core::Device& device, int ordinal)
    : driver_(driver), device_(device), ordinal_(ordinal) {
    check(api().cuDevicePrimaryCtxRetain(&handle_, ordinal), "start a context");
}

void Context::require_usable() const {
    if (generation_ != core::fork_generation()) {
        refuse_forked_child();
    }
    if (const std::string* first = fault()) {
        core::fail(HEDDLE_ERROR_FAULT, "{} {}", *first, fault_remedy);
    }
}

void Context::fail(Result result, std::string_view action, std::string_view subject) {
    if (is_fault(result)) {
        record_fault(result);
    }
    require_usable();
    core::fail(result == error_out_of_memory ? HEDDLE_ERROR_OUT_OF_MEMORY : HEDDLE_ERROR_DEVICE,
               "Cannot {}{}{} on {}: {}. {}", action, subject.empty() ? "" : " ", subject, device_.info().id,
               driver_.describe(result), remedy_for(result));
}

void Context::record_fault(Result result) {
    const std::scoped_lock lock(mutex_);
    if (!has_fault_) {
        fault_ = fmt::format("{} faulted on {}: {}.{}", name_suspects(streams_), device_.info().id,
                             driver_.describe(result), likely_cause(result));
        has_fault_ = true;
    }
}

bool Context::check_done(Result result) {
    if (result == error_not_ready) {
        return false;
    }
    check(result, "ask about queued work");
    return true;
}

Stream& Context::borrow_stream(const Reach& reach) {
    {
        const std::scoped_lock lock(mutex_);
        // A new queue must not wait behind what a released one left running.
        const auto idle = std::ranges::find_if(spare_streams_, [&](const Stream* spare) {
            return spare->reach() == reach && api().cuStreamQuery(spare->handle()) == success;
        });
        if (idle != spare_streams_.end()) {
            Stream& stream = **idle;
            spare_streams_.erase(idle);
            Mark::end_of(stream).set_finished();
            return stream;
        }
    }
    // Room is made first, since a stream is never destroyed.
    std::list<Stream> made;
    Stream& stream = made.emplace_back(nullptr, reach);
    std::unique_lock lock(mutex_);
    spare_streams_.reserve(++streams_asked_for_);
    lock.unlock();
    check(reach.green == nullptr
              ? api().cuStreamCreate(stream.place_of_handle(), stream_non_blocking)
              : api().cuGreenCtxStreamCreate(stream.place_of_handle(), reach.green, stream_non_blocking, 0),
          "make a queue");
    lock.lock();
    streams_.splice(streams_.end(), made);
    return stream;
}

Stream& Context::adopt_stream(StreamHandle handle, const Reach& reach) {
    const std::scoped_lock lock(mutex_);
    const auto known = std::ranges::find_if(
        streams_, [&](const Stream& stream) { return stream.handle() == handle && stream.reach() == reach; });
    return known != streams_.end() ? *known : streams_.emplace_back(handle, reach);
}

void Context::give_back(Stream& stream) {
    const std::scoped_lock lock(mutex_);
    spare_streams_.push_back(&stream);
}

bool Context::has_finished(const Mark& mark) {
    if (mark.is_known_finished()) {
        return true;
    }
    const Mark end = Mark::end_of(*mark.stream);
    const bool is_idle = check_done(api().cuStreamQuery(mark.stream->handle()));
    if (is_idle) {
        end.set_finished();
    }
    return is_idle;
}

void Context::wait(Stream& stream) {
    const Mark end = Mark::end_of(stream);
    check(api().cuStreamSynchronize(stream.handle()), "wait for a queue");
    end.set_finished();
}

void Context::wait_for_all() {
    std::unique_lock lock(mutex_);
    for (Stream& stream : streams_) {
        if (!Mark::end_of(stream).is_known_finished()) {
            lock.unlock();
            wait(stream);
            lock.lock();
        }
    }
}

const std::string& Context::remember(const std::string& kernel) {
    const std::scoped_lock lock(mutex_);
    return *kernel_names_.insert(kernel).first;
}

}  // namespace heddle::cuda
