#pragma once

#include <pthread.h>

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <span>

namespace heddle::cpu {

/// The process's allocations of one `Kind`, to be found by address. It holds in a forked child and during exit.
template <class Kind>
class LiveRanges {
public:
    void add(std::span<const std::byte> range) {
        const std::scoped_lock lock(state().mutex);
        state().sizes.insert_or_assign(range.data(), range.size());
    }

    /// Says whether one started there.
    bool remove(const std::byte* start) {
        const std::scoped_lock lock(state().mutex);
        return state().sizes.erase(start) != 0;
    }

    /// The one that holds or ends at `address`. Its data() is null if there is none.
    std::span<const std::byte> find(const std::byte* address) const {
        const std::scoped_lock lock(state().mutex);
        const auto found = state().sizes.lower_bound(address);
        if (found == state().sizes.end() || std::greater()(address, found->first + found->second)) {
            return {};
        }
        return {found->first, found->second};
    }

private:
    struct State {
        std::mutex mutex;
        std::map<const std::byte*, std::size_t, std::greater<>> sizes;
    };

    static State& state() {
        static State* state = nullptr;
        static pthread_once_t once = PTHREAD_ONCE_INIT;
        pthread_once(&once, [] {
            state = new State;
            // Windows has no fork, and there this call is a macro that drops its arguments.
            [[maybe_unused]] const auto unlock = [] { state->mutex.unlock(); };
            static_cast<void>(pthread_atfork([] { state->mutex.lock(); }, unlock, unlock));
        });
        return *state;
    }
};

}  // namespace heddle::cpu
