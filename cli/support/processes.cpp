// The part of os.hpp that deals in signals and other programs.
#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "support/os.hpp"

namespace heddle::cli::os {
namespace {

std::atomic<int> interrupting_signal{0};
std::atomic<pid_t> program_in_front{0};
std::atomic<int> early_signal{0};

void handle_unless_ignored(std::initializer_list<int> signals, const struct sigaction& action) {
    for (const int signal : signals) {
        struct sigaction before{};
        sigaction(signal, nullptr, &before);
        if (before.sa_handler != SIG_IGN) {  // As under nohup.
            sigaction(signal, &action, nullptr);
        }
    }
}

void pass_on(int signal, siginfo_t* origin, void* /*context*/) {
    const int saved_errno = errno;
    if (const pid_t program = program_in_front; program == 0) {
        early_signal = signal;
    } else if (origin->si_code != SI_KERNEL ||
               signal == SIGHUP) {  // A terminal's keys reach the program by themselves.
        kill(program, signal);
    }
    errno = saved_errno;
}

pid_t start(std::vector<std::string> command, Sink sink) {
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);

    std::signal(SIGCHLD, SIG_DFL);  // If our parent left it ignored, the status would be thrown away.
    const DivertedStdout diverted(sink);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command.front().c_str(), nullptr, nullptr, words.data(), environ);
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    return child;
}

int wait_for(pid_t child) {
    int status = 0;
    if (waitpid(child, &status, 0) < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace

DivertedStdout::DivertedStdout(Sink sink)
    : saved_(sink == Sink::standard_output ? -1 : fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)) {
    if (saved_ >= 0) {
        const int nowhere = sink == Sink::nowhere ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
        dup2(nowhere >= 0 ? nowhere : STDERR_FILENO, STDOUT_FILENO);
        if (nowhere >= 0) {
            close(nowhere);
        }
    }
}

DivertedStdout::~DivertedStdout() {
    if (saved_ >= 0) {
        std::fflush(stdout);
        dup2(saved_, STDOUT_FILENO);
        close(saved_);
    }
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int signal) { interrupting_signal = signal; };
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    handle_unless_ignored({SIGINT, SIGTERM, SIGHUP}, action);
}

bool interrupted() {
    return interrupting_signal != 0;
}

void end_if_interrupted() {
    if (interrupted()) {
        std::raise(interrupting_signal);  // Its handler was reset when it came.
    }
}

int run_program(std::vector<std::string> command) {
    return wait_for(start(std::move(command), Sink::standard_error));
}

int run_in_front(std::vector<std::string> command, Sink sink) {
    struct sigaction action{};
    action.sa_sigaction = pass_on;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    handle_unless_ignored({SIGINT, SIGQUIT, SIGTERM, SIGHUP}, action);
    const pid_t child = start(std::move(command), sink);
    program_in_front = child;
    if (const int early = early_signal.exchange(0); early != 0) {
        kill(child, early);
    }
    const int status = wait_for(child);
    program_in_front = 0;
    return status;
}

}  // namespace heddle::cli::os
