#include "support/os.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "support/failure.hpp"

namespace heddle::cli::os {
namespace {

std::atomic<int> interrupting_signal{0};

[[noreturn]] void throw_errno() {
    throw std::system_error(errno, std::generic_category());
}

class File {
public:
    File(const Path& path, int flags) : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
        if (descriptor_ < 0) {
            throw_errno();
        }
    }
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() { close(descriptor_); }

    int descriptor() const { return descriptor_; }

private:
    int descriptor_;
};

}  // namespace

Memory::Memory(void* pages, std::uint64_t size)
    : pages_(static_cast<std::byte*>(pages), [size](std::byte* first) { munmap(first, size); }), size_(size) {}

Memory Memory::zeros(std::uint64_t size) {
    if (size == 0) {
        return {};
    }
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        fail("Cannot allocate {} bytes of memory. Use smaller data, or a machine with more memory.", size);
    }
    madvise(pages, size, MADV_HUGEPAGE);  // All of it is about to be written, and small pages fault 512 times as often.
    return {pages, size};
}

Memory Memory::of_file(const Path& path) {
    try {
        const File file(path, O_RDONLY | O_NONBLOCK);  // Opening a pipe would otherwise wait for its writer.
        struct stat facts{};
        if (fstat(file.descriptor(), &facts) != 0 || !S_ISREG(facts.st_mode)) {
            fail("Cannot read \"{}\": it is not a regular file.", path.string());
        }
        const auto size = static_cast<std::uint64_t>(facts.st_size);
        if (size == 0) {
            return {};
        }
        void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file.descriptor(), 0);
        if (pages == MAP_FAILED) {
            throw_errno();
        }
        return {pages, size};
    } catch (const std::system_error& error) {
        fail("Cannot read \"{}\": {}.", path.string(), error.code().message());
    }
}

void write_new_file(const Path& path, std::span<const Bytes> pieces) {
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error, as a full disk is.
    const File file(path, O_WRONLY | O_CREAT | O_EXCL);
    for (Bytes rest : pieces) {
        while (!rest.empty()) {
            const ssize_t written = write(file.descriptor(), rest.data(), rest.size());
            if (written < 0) {
                throw_errno();
            }
            rest = rest.subspan(static_cast<std::size_t>(written));
        }
    }
    if (fsync(file.descriptor()) != 0) {
        throw_errno();
    }
}

bool is_writable(const Path& path) {
    return access(path.c_str(), W_OK) == 0;
}

Path executable() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

bool stderr_is_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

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

void* load_symbol(const Path& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* symbol = handle == nullptr ? nullptr : dlsym(handle, name);
    if (symbol == nullptr) {
        fail("{}", dlerror());
    }
    return symbol;
}

void catch_interrupts() {
    struct sigaction action{};
    action.sa_handler = [](int signal) { interrupting_signal = signal; };
    action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before{};
        sigaction(signal, nullptr, &before);
        if (before.sa_handler != SIG_IGN) {  // As under nohup.
            sigaction(signal, &action, nullptr);
        }
    }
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
    std::vector<char*> words;
    words.reserve(command.size() + 1);
    for (std::string& word : command) {
        words.push_back(word.data());
    }
    words.push_back(nullptr);

    const DivertedStdout diverted(Sink::standard_error);
    pid_t child = 0;
    const int error = posix_spawnp(&child, command.front().c_str(), nullptr, nullptr, words.data(), environ);
    if (error != 0) {
        throw std::system_error(error, std::generic_category());
    }
    int status = 0;
    if (waitpid(child, &status, 0) < 0) {
        throw_errno();
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace heddle::cli::os
