#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <type_traits>

namespace heddle::bench {

/// What `body` returns in a child process, which has loaded and started only what this one has.
template <class Body, class Outcome = std::invoke_result_t<Body>>
    requires std::is_trivially_copyable_v<Outcome>
Outcome in_fresh_process(const Body& body) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) {
        throw std::runtime_error("Cannot make a pipe.");
    }
    Outcome outcome{};
    const pid_t child = fork();
    if (child == 0) {
        try {
            outcome = body();
            _exit(write(ends[1], &outcome, sizeof outcome) == sizeof outcome ? 0 : 1);
        } catch (const std::exception& error) {
            static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
            _exit(1);
        }
    }
    close(ends[1]);
    const bool arrived = read(ends[0], &outcome, sizeof outcome) == sizeof outcome;
    close(ends[0]);
    waitpid(child, nullptr, 0);
    if (!arrived) {
        throw std::runtime_error("A child process failed.");
    }
    return outcome;
}

}  // namespace heddle::bench
