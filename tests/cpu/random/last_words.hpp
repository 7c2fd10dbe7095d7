#pragma once

#include <unistd.h>

#include <array>
#include <csignal>
#include <string>
#include <utility>

namespace heddle::testing {

/// Prints a text if the process crashes or is stopped while this lives. Wrong code often does not return.
class LastWords {
public:
    explicit LastWords(std::string text) {
        text_ = std::move(text);
        struct sigaction action{};
        action.sa_handler = speak;
        for (const int signal : signals) {
            sigaction(signal, &action, &earlier_[signal]);
        }
    }
    LastWords(const LastWords&) = delete;
    LastWords& operator=(const LastWords&) = delete;
    ~LastWords() { restore(); }

private:
    static constexpr std::array signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM};

    static void restore() {
        for (const int signal : signals) {
            sigaction(signal, &earlier_[signal], nullptr);
        }
    }

    static void speak(int signal) {
        [[maybe_unused]] const auto written = write(STDERR_FILENO, text_.data(), text_.size());
        restore();
        raise(signal);
    }

    static inline std::string text_;
    static inline std::array<struct sigaction, NSIG> earlier_;
};

}  // namespace heddle::testing
