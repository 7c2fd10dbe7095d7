#include "scenario/fingerprint.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "support/digest.hpp"
#include "support/outputs.hpp"

namespace heddle::cli {
namespace {

/// Also of an #include that is commented out, or that an #if skips: a header too many does no harm.
std::vector<Path> names_included_by(const std::string& text) {
    std::vector<Path> names;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t open = line.find_first_of("\"<", line.find("include", line.find('#')));
        if (open != std::string::npos) {
            names.emplace_back(line.substr(open + 1, line.find_first_of("\">", open + 1) - open - 1));
        }
    }
    return names;
}

/// Of the source, and of the headers that lie beside their includers or in the include folders.
std::vector<std::string> digests_of_sources(const WorkloadEntry& workload) {
    std::vector<std::string> digests;
    for (std::vector<Path> files{workload.source}; digests.size() < files.size();) {
        const Path file = files[digests.size()];
        const os::Memory contents = os::Memory::of_file(file);
        std::string text(contents.as<char>().begin(), contents.as<char>().end());
        std::erase(text, '\r');
        digests.push_back(digest(std::as_bytes(std::span(text))));

        std::vector<Path> folders{file.parent_path()};
        folders.insert(folders.end(), workload.compile.include_folders.begin(), workload.compile.include_folders.end());
        for (const Path& name : names_included_by(text)) {
            for (const Path& folder : folders) {
                const Path header = folder / name;
                std::error_code absent;
                if (std::filesystem::is_regular_file(header, absent) &&
                    std::ranges::none_of(files, [&](const Path& known) { return same_file(known, header); })) {
                    files.push_back(header);
                }
            }
        }
    }
    return digests;
}

std::string text_of(const std::optional<Extent>& extent) {
    return extent ? fmt::format("{},{},{}", extent->x, extent->y, extent->z) : "-";
}

}  // namespace

std::string fingerprint_of(const WorkloadEntry& workload, const KernelArguments& arguments, bool is_checked) {
    const LaunchShape& shape = workload.shape;
    return fmt::format("{}\nsources {}\ndefines {}\nflags {}\nchecked {}\ncover {} grid {} block {} shared {}\n{}",
                       workload.kernel, fmt::join(digests_of_sources(workload), " "),
                       fmt::join(workload.compile.defines, "\n"), fmt::join(workload.compile.flags, "\n"), is_checked,
                       text_of(shape.cover), text_of(shape.grid), text_of(shape.block), shape.shared_bytes.value_or(0),
                       arguments.fingerprint());
}

}  // namespace heddle::cli
