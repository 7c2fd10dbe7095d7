#include "cpu/model_name.hpp"

#include <cpuid.h>

#include <array>
#include <string_view>

namespace heddle::cpu {

std::string model_name(const std::filesystem::path& /*proc*/) {
    constexpr unsigned first_leaf = 0x80000002;
    std::array<unsigned, 13> words{};  // The last stays 0, to end the text.
    for (unsigned leaf = 0; leaf < 3; ++leaf) {
        unsigned* part = &words.at(std::size_t{4} * leaf);
        __get_cpuid(first_leaf + leaf, part, part + 1, part + 2, part + 3);
    }
    const std::string_view name = reinterpret_cast<const char*>(words.data());
    const std::size_t first = name.find_first_not_of(' ');
    return first == std::string_view::npos ? "CPU"
                                           : std::string(name.substr(first, name.find_last_not_of(' ') + 1 - first));
}

}  // namespace heddle::cpu
