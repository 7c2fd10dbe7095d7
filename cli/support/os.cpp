#include "support/os.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <cwchar>
#include <cwctype>
#include <system_error>

#include "support/failure.hpp"

namespace heddle::cli::os {
namespace {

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

void* load_symbol(const Path& library, const char* name) {
    void* handle = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* symbol = handle == nullptr ? nullptr : dlsym(handle, name);
    if (symbol == nullptr) {
        fail("{}", dlerror());
    }
    return symbol;
}

}  // namespace heddle::cli::os
