#include "core/source/includes.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "core/cache.hpp"
#include "core/error.hpp"
#include "core/files.hpp"
#include "core/source/c_headers.hpp"
#include "core/source/tokens.hpp"

namespace heddle::core {
namespace {

namespace fs = std::filesystem;

/// Each token takes some 24 bytes here, and far more in a compiler.
constexpr std::size_t most_source_bytes = std::size_t{64} << 20;

struct Includes {
    std::vector<std::string_view> operands;  ///< With their quotes or angle brackets, inside the text.
    bool is_opaque = false;

    void add(const Token& first, std::string_view text) {
        const std::string_view rest = text.substr(first.text.data() - text.data());
        const std::size_t end = rest.find_first_of(first == "<" ? ">\n" : "\"\n", 1);
        if ((first == "<" || rest.front() == '"') && end != std::string_view::npos && rest[end] != '\n') {
            operands.push_back(rest.substr(0, end + 1));
        } else {
            is_opaque = true;
        }
    }
};

Includes find_includes(std::string_view text) {
    Includes found;
    std::vector<Token> tokens = tokenize(text);
    std::erase_if(tokens, [](const Token& token) { return token.directive == 0; });
    for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
        const bool names_directive = tokens[i - 1] == "#" && (i == 1 || tokens[i - 2].directive != tokens[i].directive);
        if (names_directive && tokens[i] == "include") {
            found.add(tokens[i + 1], text);
        } else if (names_directive && tokens[i] == "include_next") {
            found.is_opaque = true;
        } else if (tokens[i] == "__has_include" && tokens[i - 1] != "define" && tokens[i + 1] == "(" &&
                   i + 2 < tokens.size()) {
            found.add(tokens[i + 2], text);
        }
    }
    return found;
}

class Gatherer {
public:
    Gatherer(const Source& source, std::span<const fs::path> system_folders)
        : source_(source), system_folders_(system_folders) {}

    Closure gather() {
        files_.push_back({.path = source_.name, .text = source_.text});
        // Reading a file appends those that it includes.
        for (std::size_t next = 0; next < files_.size(); ++next) {  // NOLINT(modernize-loop-convert)
            read(files_[next]);
        }
        const bool is_opaque = !closure_.opaque_file.empty();
        closure_.text = std::move(is_opaque ? files_.front().text : files_.front().rewritten);
        files_.pop_front();
        for (const File& file : files_) {
            if (file.is_system) {
                closure_.system_headers.emplace_back(file.path.string(), digest(file.text));
            } else {
                closure_.headers.emplace_back(file.alias, line_directive(file.path.string()) + file.rewritten);
            }
        }
        if (is_opaque) {
            for (const auto& header : source_.headers) {
                closure_.headers.push_back(header);
                closure_.taken_names.insert(header.first);
            }
        }
        return std::move(closure_);
    }

private:
    struct File {
        fs::path path;
        std::string text;
        bool is_system = false;
        std::string alias;
        std::string rewritten;
    };

    void read(File& file) {
        if (file.text.size() > most_source_bytes) {
            fail(HEDDLE_ERROR_COMPILE, "{} has over {} MiB, the most for a source. Pass large tables as arrays.",
                 file.path.string(), most_source_bytes >> 20);
        }
        if (file.text.find('\0') != std::string::npos) {
            fail(HEDDLE_ERROR_COMPILE, "{} has a NUL byte, so it is not UTF-8 text. If it is UTF-16, save it as UTF-8.",
                 file.path.string());
        }
        const Includes includes = find_includes(file.text);
        // What a vendor's header names by macro is another of the vendor's headers.
        if (includes.is_opaque && !file.is_system) {
            closure_.opaque_file = file.path.string();
        }
        std::size_t copied = 0;
        for (const std::string_view operand : includes.operands) {
            const File* header = resolve(operand, file);
            const std::size_t offset = operand.data() - file.text.data();
            if (!file.is_system && offset >= copied) {
                // With quotes, the compiler might find a file in the working folder that is not in the cache's key.
                file.rewritten.append(file.text, copied, offset - copied).append('<' + name_for(header, operand) + '>');
                copied = offset + operand.size();
            }
        }
        if (!file.is_system) {
            file.rewritten.append(file.text, copied);
        }
    }

    static std::string name_for(const File* header, std::string_view operand) {
        const std::string_view name = operand.substr(1, operand.size() - 2);
        if (header != nullptr) {
            return header->is_system ? std::string(name) : header->alias;
        }
        return is_c_header(name) ? c_header_alias(name) : std::string(name);
    }

    // Null for one of the C headers, and for one that is absent: the compiler reports that, unless an #if skips it.
    const File* resolve(std::string_view operand, const File& includer) {
        const fs::path name = operand.substr(1, operand.size() - 2);
        const bool is_quoted = operand.front() == '"';
        const fs::path beside = includer.path.parent_path() / name;
        if (includer.is_system && is_c_header(name.string())) {
            const File* own = is_quoted ? on_disk(beside, true) : nullptr;
            if (own != nullptr) {
                closure_.taken_names.insert(name.string());
            }
            return own;
        }
        const File* found = nullptr;
        if (!includer.is_system) {
            found = is_quoted ? in_memory(beside) : nullptr;
            found = found == nullptr ? in_memory(name) : found;
        }
        if (found == nullptr && (is_quoted || name.is_absolute())) {
            found = on_disk(beside, includer.is_system);
        }
        for (const std::string& folder : source_.include_folders) {
            found = found == nullptr ? on_disk(folder / name, includer.is_system) : found;
        }
        if (!is_c_header(name.string())) {
            for (const fs::path& folder : system_folders_) {
                found = found == nullptr ? on_disk(folder / name, true) : found;
            }
        }
        return found;
    }

    const File* in_memory(const fs::path& path) {
        const auto header =
            std::ranges::find_if(source_.headers, [wanted = path.lexically_normal()](const auto& named) {
                return fs::path(named.first).lexically_normal() == wanted;
            });
        if (header == source_.headers.end()) {
            return nullptr;
        }
        const File*& file = by_identity_["memory:" + header->first];
        return file = file == nullptr ? add(header->first, header->second, false) : file;
    }

    const File* on_disk(const fs::path& path, bool is_system) {
        const std::string prefix = is_system ? "system:" : "file:";
        const auto [known, is_new] = by_path_.try_emplace(prefix + path.string());
        if (const std::optional<HeaderFile> header = is_new ? load(path, is_system) : std::nullopt) {
            // One file has one alias however it is reached, or #pragma once would not hold.
            const File*& file = by_identity_[prefix + header->identity];
            known->second = file = file == nullptr ? add(path, header->text, is_system) : file;
            if (!is_system) {
                closure_.header_files.emplace(path.string(), *header);
            }
        }
        return known->second;
    }

    std::optional<HeaderFile> load(const fs::path& path, bool is_system) const {
        if (!is_system && source_.header_files) {
            const auto kept = source_.header_files->find(path.string());
            return kept == source_.header_files->end() ? std::nullopt : std::optional(kept->second);
        }
        if (!is_file(path)) {
            return std::nullopt;
        }
        std::optional<std::string> text = read_file(path);
        if (!text) {
            fail(HEDDLE_ERROR_NOT_FOUND, "The header {} cannot be read: {}.", path.string(), cause_of_unread_file());
        }
        return HeaderFile{resolved(path).string(), std::move(*text)};
    }

    const File* add(const fs::path& path, std::string_view text, bool is_system) {
        return &files_.emplace_back(
            File{path, plain_text(text), is_system, fmt::format("heddle-header-{}", files_.size())});
    }

    const Source& source_;
    std::span<const fs::path> system_folders_;
    std::deque<File> files_;
    std::map<std::string, const File*> by_path_;
    std::map<std::string, const File*> by_identity_;
    Closure closure_;
};

}  // namespace

Closure gather_includes(const Source& source, const std::vector<fs::path>& system_folders) {
    return Gatherer(source, system_folders).gather();
}

std::string plain_text(std::string_view text) {
    constexpr std::string_view bom = "\xEF\xBB\xBF";
    text.remove_prefix(text.starts_with(bom) ? bom.size() : 0);
    text.remove_suffix(text.ends_with('\x1A') ? 1 : 0);
    std::string plain(text);
    for (std::size_t at = plain.find('\r'); at != std::string::npos; at = plain.find('\r', at + 1)) {
        plain[at] = text.substr(at + 1).starts_with('\n') ? '\r' : '\n';
    }
    return plain;
}

std::string line_directive(std::string_view file) {
    std::string directive = "#line 1 \"";
    for (const char c : file) {
        if (c == '"' || c == '\\') {
            directive += '\\';
        }
        directive += c == '\n' || c == '\r' ? ' ' : c;
    }
    return directive + "\"\n";
}

}  // namespace heddle::core
