#include "targets.hpp"

#include <fstream>
#include <stdexcept>

#include "core/files.hpp"
#include "support/os.hpp"

namespace heddle::fuzz {

std::vector<Target> all_targets() {
    std::vector<Target> targets(library_targets().begin(), library_targets().end());
    targets.insert(targets.end(), command_targets().begin(), command_targets().end());
    return targets;
}

bool takes(const Target& target, const std::string& input) {
    try {
        target.run(input);
        return true;
    } catch (const Refusal&) {
        return false;
    }
}

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(what);
    }
}

std::string stored(const char* name) {
    return core::read_file(std::filesystem::path(HEDDLE_STORED_FOLDER) / name).value();
}

const std::filesystem::path& scratch_folder() {
    static const cli::os::TemporaryFolder folder;
    return folder.path();
}

std::filesystem::path written(const std::filesystem::path& path, std::string_view contents) {
    // A file that is cut short and written again is flushed to the disk at once.
    std::filesystem::remove(path);
    std::ofstream(path, std::ios::binary) << contents;
    return path;
}

}  // namespace heddle::fuzz
