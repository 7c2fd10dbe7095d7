#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>

#include "spool.hpp"

namespace heddle::spool {

/// One thread at a time may use it.
class Writer {
public:
    explicit Writer(const std::filesystem::path& folder);

    template <class Entry>
    void add(const Entry& entry, std::string_view text = {}) {
        constexpr std::size_t size = std::is_empty_v<Entry> ? 0 : sizeof(Entry);
        const Header header{Entry::tag, static_cast<std::uint32_t>(size + text.size())};
        pending_.append(reinterpret_cast<const char*>(&header), sizeof header);
        pending_.append(reinterpret_cast<const char*>(&entry), size);
        pending_.append(text);
    }

    /// Adds the name if it is new.
    std::uint32_t number_of(std::string_view name);

    /// After one failure nothing more is written: the file then lacks its End, which the command reports.
    void write();

private:
    std::string path_;
    std::string pending_;
    std::map<std::string, std::uint32_t, std::less<>> names_;
    bool is_broken_ = false;
};

}  // namespace heddle::spool
