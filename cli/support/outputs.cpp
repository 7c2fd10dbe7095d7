#include "support/outputs.hpp"

#include <algorithm>
#include <cctype>
#include <random>
#include <ranges>
#include <system_error>

#include "support/console.hpp"
#include "support/failure.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

/// Writing through a link replaces the file that it names, not the link. That file may be yet to be made.
Path final_target(Path path) {
    constexpr int most_links = 40;
    std::error_code error;
    for (int link = 0; link < most_links && fs::is_symlink(path, error); ++link) {
        path = path.parent_path() / fs::read_symlink(path, error);
    }
    const Path target = fs::weakly_canonical(fs::absolute(path, error), error);
    return error ? path : target;
}

[[noreturn]] void cannot_write(const Path& path, std::string_view why) {
    fail("Cannot write \"{}\": {}.", path.string(), why);
}

template <class Step>
void while_writing(const Path& path, const Step& step) {
    try {
        step();
    } catch (const std::system_error& error) {
        cannot_write(path, error.code().message() + ". No output was changed");
    }
}

}  // namespace

bool same_file(const Path& a, const Path& b) {
    std::error_code absent;
    return fs::equivalent(a, b, absent) || final_target(a) == final_target(b);
}

std::string extension_of(const Path& path) {
    std::string extension = path.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
    return extension;
}

Path temporary_sibling(const Path& path) {
    std::random_device random;
    return path.parent_path() / fmt::format(".heddle-{:08x}{:08x}.tmp", random(), random());
}

void check_writable(const Path& path) {
    const Path target = final_target(path);
    const Path folder = target.parent_path();
    std::error_code error;
    const fs::file_status status = fs::status(target, error);
    if (!fs::status_known(status)) {
        cannot_write(path, error.message());
    }
    if (!fs::is_directory(folder, error)) {
        cannot_write(path, fmt::format("there is no folder \"{}\". Create it first", folder.string()));
    }
    if (fs::exists(status) && !fs::is_regular_file(status)) {
        cannot_write(path, "it exists and is not a regular file. Choose another name");
    }
    if (!os::is_writable(folder) || (fs::exists(status) && !os::is_writable(target))) {
        cannot_write(path, "it or its folder is read-only. Choose another place");
    }
}

Outputs::Outputs() {
    os::catch_interrupts();
}

Outputs::~Outputs() {
    for (const Staged& file : staged_) {
        std::error_code ignored;
        fs::remove(file.temporary, ignored);
    }
}

void Outputs::write(const Path& path, std::initializer_list<Bytes> pieces) {
    stage(path);
    for (const Bytes piece : pieces) {
        append(path, piece);
    }
}

Path Outputs::stage(const Path& path) {
    stop_if_interrupted();
    const Path target = final_target(path);
    const Staged& file = staged_.emplace_back(Staged{path, temporary_sibling(target), target});
    while_writing(path, [&] { os::create_file(file.temporary); });
    std::error_code ignored;  // Some file systems have no permissions.
    if (const fs::file_status replaced = fs::status(target, ignored); fs::exists(replaced)) {
        fs::permissions(file.temporary, replaced.permissions(), ignored);
    }
    return file.temporary;
}

void Outputs::append(const Path& path, Bytes bytes) {
    stop_if_interrupted();
    const auto file = std::ranges::find(staged_ | std::views::reverse, path, &Staged::name);
    while_writing(path, [&] { os::append_to_file(file->temporary, bytes); });
}

void Outputs::commit() {
    for (const Staged& file : staged_) {
        while_writing(file.name, [&] { os::sync_file(file.temporary); });
    }
    stop_if_interrupted();
    std::error_code error;
    for (const Path& path : retired_) {
        if (fs::exists(path, error) && !fs::remove(path, error)) {
            fail("Cannot remove \"{}\", which describes the file being replaced: {}.", path.string(), error.message());
        }
    }
    for (const Staged& file : staged_) {
        fs::rename(file.temporary, file.target, error);
        if (error) {
            cannot_write(file.target, error.message());
        }
    }
    staged_.clear();
}

}  // namespace heddle::cli
