// Every call of the command that is particular to an operating system.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

using Path = std::filesystem::path;
using Bytes = std::span<const std::byte>;

namespace os {

/// Page-aligned, and writable without touching any file.
class Memory {
public:
    Memory() = default;

    static Memory zeros(std::uint64_t size);
    static Memory of_file(const Path& path);

    std::byte* data() const { return pages_.get(); }
    std::uint64_t size() const { return size_; }
    Bytes bytes() const { return {data(), size_}; }

    template <class T>
    std::span<T> as() const {
        return {reinterpret_cast<T*>(data()), size_ / sizeof(T)};
    }

private:
    Memory(void* pages, std::uint64_t size);

    std::shared_ptr<std::byte> pages_;
    std::uint64_t size_ = 0;
};

/// These three throw std::system_error. The first needs a `path` that does not exist.
void create_file(const Path& path);
void append_to_file(const Path& path, Bytes bytes);
/// Returns once the file is on the disk.
void sync_file(const Path& path);
bool is_writable(const Path& path);

/// Under a cap on addresses, stops the allocator from reserving 64 MB of them for each thread.
void spare_addresses_if_capped();

Path executable();
/// Empty if it is not set.
std::string environment(const char* name);
void set_environment(const char* name, const std::string& value);
bool stderr_is_terminal();

/// The same for all spellings of UTF-8 `text` that differ only in their letters' case, whatever the user's locale.
std::wstring without_case(std::string_view text);

/// Private to the user, and removed with all that it holds.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const Path& path() const { return path_; }

private:
    Path path_;
};

enum class Sink : std::uint8_t { standard_output, standard_error, nowhere };

/// While it lives, what the process writes to stdout goes to `sink`.
class DivertedStdout {
public:
    explicit DivertedStdout(Sink sink);
    DivertedStdout(const DivertedStdout&) = delete;
    DivertedStdout& operator=(const DivertedStdout&) = delete;
    ~DivertedStdout();

private:
    int saved_;
};

/// The library stays loaded. Throws the loader's own words.
void* load_symbol(const Path& library, const char* name);

/// From now on, Ctrl-C and the like only set interrupted(). A second one ends the process.
void catch_interrupts();
bool interrupted();
/// Ends the process by the signal that came, which is how a shell knows to stop the loop or script that runs it.
void end_if_interrupted();

/// Runs a program on the path, with no shell and with its output on stderr, and gives its exit status.
/// Throws std::system_error if it cannot start.
int run_program(std::vector<std::string> command);

/// The same with its stdout in `sink`, and in this process's stead: Ctrl-C, SIGTERM and the like are for the program
/// alone, and end this process neither while it runs nor afterwards.
int run_in_front(std::vector<std::string> command, Sink sink);

}  // namespace os
}  // namespace heddle::cli
