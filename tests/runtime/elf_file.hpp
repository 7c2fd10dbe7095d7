#pragma once

#include <elf.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <span>
#include <string>

namespace heddle::testing {

/// What a shared library shows to the loader.
class ElfFile {
public:
    explicit ElfFile(const std::filesystem::path& path) : bytes_(std::filesystem::file_size(path), '\0') {
        std::ifstream(path).read(bytes_.data(), std::ssize(bytes_));
    }

    std::set<std::string> exports() const { return symbols(true); }
    std::set<std::string> imports() const { return symbols(false); }

    std::set<std::string> needed_libraries() const {
        std::set<std::string> names;
        for (const Elf64_Dyn& entry : entries<Elf64_Dyn>(SHT_DYNAMIC)) {
            if (entry.d_tag == DT_NEEDED) {
                names.insert(name_at(entry.d_un.d_val));
            }
        }
        return names;
    }

private:
    std::span<const Elf64_Shdr> sections() const {
        const auto* header = reinterpret_cast<const Elf64_Ehdr*>(bytes_.data());
        return {reinterpret_cast<const Elf64_Shdr*>(&bytes_[header->e_shoff]), header->e_shnum};
    }

    const Elf64_Shdr& section(Elf64_Word type) const {
        return *std::ranges::find(sections(), type, &Elf64_Shdr::sh_type);
    }

    template <class Entry>
    std::span<const Entry> entries(Elf64_Word type) const {
        return {reinterpret_cast<const Entry*>(&bytes_[section(type).sh_offset]),
                section(type).sh_size / sizeof(Entry)};
    }

    std::string name_at(std::size_t offset) const {
        return &bytes_[sections()[section(SHT_DYNSYM).sh_link].sh_offset + offset];
    }

    std::set<std::string> symbols(bool defined) const {
        std::set<std::string> names;
        for (const Elf64_Sym& symbol : entries<Elf64_Sym>(SHT_DYNSYM)) {
            if ((symbol.st_shndx != SHN_UNDEF) == defined && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL) {
                names.insert(name_at(symbol.st_name));
            }
        }
        return names;
    }

    std::string bytes_;
};

}  // namespace heddle::testing
