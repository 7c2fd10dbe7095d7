#include "support/os.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <system_error>

#include "support/failure.hpp"

namespace heddle::cli::os {
namespace {

std::atomic<int> interrupting_signal{0};
std::atomic<pid_t> program_in_front{0};
std::atomic<int> early_signal{0};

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
        throw_errno();
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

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

void create_file(const Path& path) {
    std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error, as a full disk is.
    const File file(path, O_WRONLY | O_CREAT | O_EXCL);
}

void append_to_file(const Path& path, Bytes bytes) {
    const File file(path, O_WRONLY | O_APPEND);
    while (!bytes.empty()) {
        const ssize_t written = write(file.descriptor(), bytes.data(), bytes.size());
        if (written < 0) {
            throw_errno();
        }
        bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
}

void sync_file(const Path& path) {
    if (fsync(File(path, O_WRONLY).descriptor()) != 0) {
        throw_errno();
    }
}

bool is_writable(const Path& path) {
    return access(path.c_str(), W_OK) == 0;
}

void spare_addresses_if_capped() {
#ifdef M_ARENA_MAX
    if (rlimit cap{}; getrlimit(RLIMIT_AS, &cap) == 0 && cap.rlim_cur != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, 1);
    }
#endif
}

Path executable() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::string environment(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

void set_environment(const char* name, const std::string& value) {
    if (setenv(name, value.c_str(), 1) != 0) {
        throw_errno();
    }
}

bool stderr_is_terminal() {
    return isatty(STDERR_FILENO) != 0;
}

std::wstring without_case(std::string_view text) {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(utf8);
    std::wstring letters;
    while (!text.empty()) {
        std::mbstate_t state{};
        wchar_t letter = static_cast<unsigned char>(text.front());  // A byte that begins no letter stands for itself.
        const auto size = static_cast<std::ptrdiff_t>(std::mbrtowc(&letter, text.data(), text.size(), &state));
        letters += static_cast<wchar_t>(std::towlower(letter));
        text.remove_prefix(std::max<std::ptrdiff_t>(size, 1));
    }
    uselocale(before);
    return letters;
}

TemporaryFolder::TemporaryFolder() {
    const std::string chosen = environment("TMPDIR");
    const Path parent = std::filesystem::absolute(chosen.empty() ? "/tmp" : chosen);
    std::string name = parent / "heddle-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        fail("Cannot make a temporary folder in \"{}\": {}. Set TMPDIR to another place.", parent.string(),
             std::generic_category().message(errno));
    }
    path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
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
