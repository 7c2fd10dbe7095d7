#include "core/cache.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <functional>
#include <system_error>
#include <utility>
#include <vector>

#include "core/files.hpp"

namespace heddle::core {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t digest_length = 32;
constexpr std::string_view extension = ".heddle";

// The key is part of it, so that an entry under another's name is a miss too.
std::string checksum(const std::string& key, std::string_view value) {
    return digest(key + digest(value));
}

// True of a temporary file that a killed process left, too. The folder may hold the user's own files.
bool is_entry(const std::string& name) {
    return name.find_first_not_of("0123456789abcdef") == digest_length &&
           std::string_view(name).substr(digest_length).starts_with(extension);
}

}  // namespace

std::string digest(std::string_view bytes) {
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

Cache::Cache(fs::path folder, CacheLimits limits) : folder_(std::move(folder)), limits_(limits) {}

Cache Cache::of_user() {
    const fs::path chosen = environment("HEDDLE_CACHE_DIR");
    return Cache(chosen.empty() ? user_folder(UserFolder::cache) : chosen);
}

fs::path Cache::path_of(const std::string& key) const {
    return folder_ / (key + std::string(extension));
}

std::optional<std::string> Cache::read(const std::string& key) const {
    std::optional<std::string> entry = folder_.empty() ? std::nullopt : read_file(path_of(key));
    if (!entry || entry->size() < digest_length ||
        !entry->starts_with(checksum(key, std::string_view(*entry).substr(digest_length)))) {
        return std::nullopt;
    }
    std::error_code ignored;
    fs::last_write_time(path_of(key), fs::file_time_type::clock::now(), ignored);
    entry->erase(0, digest_length);
    return entry;
}

std::optional<std::string> Cache::write(const std::string& key, std::string_view value) const {
    if (folder_.empty()) {
        return fmt::format("There is no cache folder, since {} is not set.", home_variable);
    }
    if (value.size() + digest_length > limits_.bytes) {
        return fmt::format("{} bytes of code exceed the cache's limit of {}.", value.size(), limits_.bytes);
    }
    try {
        fs::create_directories(folder_);
        replace_file(path_of(key), checksum(key, value).append(value));
    } catch (const std::system_error& error) {
        return fmt::format("The cache folder {} cannot be written: {}.", folder_.string(), error.code().message());
    }
    trim();
    return std::nullopt;
}

void Cache::trim() const {
    struct Entry {
        fs::file_time_type used;
        std::uint64_t bytes;
        fs::path path;
    };
    std::vector<Entry> entries;
    std::error_code error;
    for (const std::string& name : names_in(folder_)) {
        if (is_entry(name)) {
            // Another process may have dropped it since it was listed.
            std::error_code gone;
            const fs::path file = folder_ / name;
            Entry entry{fs::last_write_time(file, gone), fs::file_size(file, gone), file};
            if (!gone) {
                entries.push_back(std::move(entry));
            }
        }
    }
    std::ranges::sort(entries, std::greater{}, &Entry::used);
    std::uint64_t bytes = 0;
    std::uint64_t count = 0;
    for (const Entry& entry : entries) {
        bytes += entry.bytes;
        if (++count > limits_.entries || bytes > limits_.bytes) {
            fs::remove(entry.path, error);
        }
    }
}

}  // namespace heddle::core
