#include "runtime/print.hpp"

#include <clocale>
#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>

namespace heddle::cpu::plugin {
namespace {

struct Arguments {
    const std::byte* bytes;
    std::size_t offset = 0;
    int taken = 0;

    template <class T>
    T next() {
        offset = (offset + sizeof(T) - 1) / sizeof(T) * sizeof(T);
        T value{};
        if (bytes != nullptr) {
            std::memcpy(static_cast<void*>(&value), bytes + offset, sizeof(T));
        }
        offset += sizeof(T);
        ++taken;
        return value;
    }
};

/// `conversion` runs from its % to its letter.
void print_one(std::string conversion, Arguments& arguments) {
    for (std::size_t star = conversion.find('*'); star != std::string::npos; star = conversion.find('*')) {
        conversion.replace(star, 1, std::to_string(arguments.next<int>()));
    }
    const auto is_one_of = [&](std::string_view letters) {
        return letters.find(conversion.back()) != std::string_view::npos;
    };
    if (is_one_of("aAeEfFgG")) {
        std::printf(conversion.c_str(), arguments.next<double>());
    } else if (is_one_of("sp")) {
        std::printf(conversion.c_str(), arguments.next<const char*>());
    } else if (is_one_of("diouxX") && conversion.find_first_of("lzjt") != std::string::npos) {
        std::printf(conversion.c_str(), arguments.next<long long>());
    } else if (is_one_of("cdiouxX")) {
        std::printf(conversion.c_str(), arguments.next<int>());
    } else {
        std::fputs(conversion == "%%" ? "%" : conversion.c_str(), stdout);
    }
}

}  // namespace

int print(const char* format, const std::byte* arguments) {
    if (format == nullptr) {
        return -1;
    }
    static auto* const c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
    auto* const callers = uselocale(c_locale);
    flockfile(stdout);
    Arguments packed{arguments};
    for (std::string_view rest = format; !rest.empty();) {
        std::size_t length = std::min(rest.find('%'), rest.size());
        std::fwrite(rest.data(), 1, length, stdout);
        if (length == 0) {
            length = std::min(rest.find_first_not_of("-+ #0123456789.*hlzjt", 1), rest.size() - 1) + 1;
            print_one(std::string(rest.substr(0, length)), packed);
        }
        rest.remove_prefix(length);
    }
    std::fflush(stdout);
    funlockfile(stdout);
    uselocale(callers);
    return packed.taken;
}

}  // namespace heddle::cpu::plugin
