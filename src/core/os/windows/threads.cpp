#include "core/os/threads.hpp"

#include <windows.h>

#include <timeapi.h>

#include <algorithm>
#include <new>
#include <thread>
#include <tuple>
#include <utility>

#include "core/os/windows/errors.hpp"

#include "core/os/aside.hpp"

namespace heddle::core {
namespace {

constexpr UINT finest_tick_ms = 1;

bool is_exiting = false;

}  // namespace

std::error_code get_affinity(CpuSet& cpus) {
    GROUP_AFFINITY affinity{};
    if (GetThreadGroupAffinity(GetCurrentThread(), &affinity) == 0) {
        return last_error();
    }
    cpus = {};
    cpus.words.at(affinity.Group) = affinity.Mask;
    return {};
}

std::error_code set_affinity(const CpuSet& cpus) {
    // A thread has one group, so every set that comes from get_affinity lies in one word.
    const auto* word = std::ranges::max_element(cpus.words);
    const GROUP_AFFINITY affinity{.Mask = *word, .Group = static_cast<WORD>(word - cpus.words.data())};
    return SetThreadGroupAffinity(GetCurrentThread(), &affinity, nullptr) == 0 ? last_error() : std::error_code();
}

std::future<void> run_aside(std::function<void()> body) {
    return std::async(std::launch::async | std::launch::deferred, std::move(body));
}

void start_helper(std::function<void()> body) {
    // A new thread has the process's affinity, not its maker's.
    CpuSet cpus{};
    std::ignore = get_affinity(cpus);
    std::thread([cpus, body = std::move(body)] {
        std::ignore = set_affinity(cpus);
        body();
    }).detach();
}

void run_on_stack_of(std::size_t bytes, const std::function<void()>& body) {
    std::packaged_task<void()> task(std::cref(body));
    const auto run = [](void* given) -> DWORD {
        (*static_cast<std::packaged_task<void()>*>(given))();
        return 0;
    };
    HANDLE thread = CreateThread(nullptr, bytes, run, &task, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
    if (thread == nullptr) {
        throw std::bad_alloc();
    }
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
    task.get_future().get();
}

// The usual tick is 15.6 ms.
PunctualWakes::PunctualWakes() {
    timeBeginPeriod(finest_tick_ms);
}

PunctualWakes::~PunctualWakes() {
    timeEndPeriod(finest_tick_ms);
}

bool is_last_thread_at_exit() {
    return is_exiting;
}

}  // namespace heddle::core

// NOLINTNEXTLINE(readability-identifier-naming): Windows calls it, before the library's exit handlers.
extern "C" BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* /*reserved*/) {
    if (reason == DLL_PROCESS_ATTACH) {
        // Pooled threads outlive a FreeLibrary, so their code must too.
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                           reinterpret_cast<const wchar_t*>(self), &self);
    } else if (reason == DLL_PROCESS_DETACH) {
        heddle::core::is_exiting = true;
    }
    return TRUE;
}
