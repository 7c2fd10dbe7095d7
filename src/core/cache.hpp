#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::core {

/// A 128-bit hash, as 32 hexadecimal digits.
std::string digest(std::string_view bytes);

struct CacheLimits {
    std::uint64_t bytes = std::uint64_t{256} << 20;
    std::uint64_t entries = 4096;  ///< Each write lists the folder, so this bounds its cost.
};

/// One file for each key. Any number of processes may share the folder, with no locks: an entry is renamed into
/// place whole, and one that fails its checksum is a miss. The entries that were used longest ago are dropped.
class Cache {
public:
    explicit Cache(std::filesystem::path folder, CacheLimits limits = {});

    /// HEDDLE_CACHE_DIR, else the user's cache folder.
    static Cache of_user();

    const std::filesystem::path& folder() const { return folder_; }

    /// `key` is a digest.
    std::optional<std::string> read(const std::string& key) const;

    /// Gives what went wrong, or nothing: a cache that cannot be written stops no compile.
    [[nodiscard]] std::optional<std::string> write(const std::string& key, std::string_view value) const;

private:
    std::filesystem::path path_of(const std::string& key) const;
    void trim() const;

    std::filesystem::path folder_;
    CacheLimits limits_;
};

}  // namespace heddle::core
