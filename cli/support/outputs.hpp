#pragma once

#include <initializer_list>
#include <string>
#include <vector>

#include "support/os.hpp"

namespace heddle::cli {

/// Also through links, and for files that do not exist yet.
bool same_file(const Path& a, const Path& b);

/// In lower case, with its dot.
std::string extension_of(const Path& path);

/// A hidden name beside `path` that nothing else uses.
Path temporary_sibling(const Path& path);

/// Fails now, before the work, if `path` could not be written after it.
void check_writable(const Path& path);

/// Files that appear whole or not at all: each is written under a temporary name, and commit() renames them.
class Outputs {
public:
    Outputs();
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;
    ~Outputs();

    void write(const Path& path, std::initializer_list<Bytes> pieces);
    /// Gives the empty file that commit() will rename to `path`, for what is written in parts.
    Path stage(const Path& path);
    /// To a `path` that was staged or written.
    void append(const Path& path, Bytes bytes);
    /// Has commit() delete a file that describes what an output replaces.
    void retire(const Path& path) { retired_.push_back(path); }
    void commit();

private:
    struct Staged {
        Path name;
        Path temporary;
        Path target;
    };

    std::vector<Staged> staged_;
    std::vector<Path> retired_;
};

}  // namespace heddle::cli
