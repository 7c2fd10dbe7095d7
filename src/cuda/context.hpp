#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/device.hpp"
#include "core/process.hpp"
#include "cuda/driver.hpp"
#include "cuda/stream.hpp"

namespace heddle::cuda {

/// A GPU's primary context, which other CUDA code in the process shares. It is never released.
class Context {
public:
    /// Makes the context current while it lives, and then leaves the thread's own as it was. Fails after a fault and
    /// in a forked child, where locks may be held for ever: so make one before taking any lock.
    class Scope {
    public:
        explicit Scope(Context& context);
        ~Scope();
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        const Api* pushed_with_ = nullptr;
    };

    /// `ordinal` is the driver's handle of `device`.
    Context(const Driver& driver, core::Device& device, int ordinal);

    const Api& api() const { return driver_.api; }
    core::Device& device() const { return device_; }
    const Driver& driver() const { return driver_; }
    int ordinal() const { return ordinal_; }
    Reach whole_device() const { return {handle_, nullptr, device_.info().units}; }

    /// Null until a kernel faults. Then it says what happened, for good.
    const std::string* fault() const { return has_fault_.load(std::memory_order_acquire) ? &fault_ : nullptr; }
    /// Fails after a fault, and in a forked child.
    void require_usable() const;

    /// `action` and `subject` complete "Cannot ...", as in "launch" and "saxpy".
    void check(Result result, std::string_view action, std::string_view subject = {}) {
        if (result != success) [[unlikely]] {
            fail(result, action, subject);
        }
    }
    /// For the answer to a query: whether the work is done.
    bool check_done(Result result);

    /// For releases, which report nothing. A fault that `cleanup` meets is kept for the next call. Nobody else can try
    /// again, so a refused one is run once more.
    template <class Cleanup>
    void quietly(const Cleanup& cleanup) noexcept {
        for (int tries = 0; tries < 2; ++tries) {
            try {
                const Scope scope(*this);
                cleanup();
                return;
            } catch (...) {  // NOLINT(bugprone-empty-catch)
            }
        }
    }

    // The rest need a Scope.

    Stream& borrow_stream(const Reach& reach);
    /// It allocates nothing, as no release may.
    void give_back(Stream& stream);
    /// Another's stream, which is never given back. Wait for it before its owner may destroy it.
    Stream& adopt_stream(StreamHandle handle, const Reach& reach);

    /// Asks the driver unless the answer is known. It may say no while later work runs on that stream.
    bool has_finished(const Mark& mark);
    void wait(Stream& stream);
    /// For all of Heddle's work, and nobody else's.
    void wait_for_all();

    /// A copy that is never freed, so that a fault can name a kernel that has been released.
    const std::string& remember(const std::string& kernel);

private:
    [[noreturn]] void fail(Result result, std::string_view action, std::string_view subject);
    void record_fault(Result result);

    const Driver& driver_;
    core::Device& device_;
    int ordinal_;
    ContextHandle handle_ = nullptr;
    std::uint32_t generation_ = core::fork_generation();

    std::mutex mutex_;
    std::list<Stream> streams_;
    std::vector<Stream*> spare_streams_;
    std::size_t streams_asked_for_ = 0;
    std::set<std::string> kernel_names_;
    std::string fault_;
    std::atomic<bool> has_fault_ = false;
};

inline constexpr const char* fault_remedy = "Only a new process can use this GPU again; the CPU still works.";

}  // namespace heddle::cuda
