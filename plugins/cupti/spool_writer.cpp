#include "spool_writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace heddle::spool {

// The name is not the pid, which a process keeps across exec.
Writer::Writer(const std::filesystem::path& folder) : path_(folder / "XXXXXX") {
    const int file = mkostemp(path_.data(), O_CLOEXEC);
    is_broken_ = file < 0;
    if (!is_broken_) {
        close(file);
    }
    add(Start{format, static_cast<std::uint32_t>(getpid())}, program_invocation_short_name);
    write();
}

std::uint32_t Writer::number_of(std::string_view name) {
    auto known = names_.find(name);
    if (known == names_.end()) {
        known = names_.emplace(name, static_cast<std::uint32_t>(names_.size())).first;
        add(Name{}, name);
    }
    return known->second;
}

void Writer::write() {
    if (!is_broken_ && !pending_.empty()) {
        // Opened each time, since a program may close descriptors that it does not know and reuse their numbers. Not
        // through stdio, whose buffer a forked child would write again.
        const int file = open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
        is_broken_ = file < 0 || ::write(file, pending_.data(), pending_.size()) != std::ssize(pending_);
        if (file >= 0) {
            close(file);
        }
    }
    pending_.clear();
}

}  // namespace heddle::spool
