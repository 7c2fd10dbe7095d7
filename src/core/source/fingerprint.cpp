#include "core/source/fingerprint.hpp"

#include <fmt/ranges.h>

#include "core/cache.hpp"

namespace heddle::core {
namespace {

std::string digest_of_text(std::string_view text) {
    std::string plain = plain_text(text);
    std::erase(plain, '\r');
    return digest(plain);
}

}  // namespace

std::string fingerprint(const Source& given, const PreparedSource& prepared, const Closure& closure) {
    std::string text = fmt::format("{}\n{}\n{}\n", digest_of_text(given.text), prepared.directives,
                                   fmt::join(prepared.source.flags, "\n"));
    for (const auto& [alias, header] : closure.headers) {
        // The first line holds its path.
        text += digest_of_text(std::string_view(header).substr(header.find('\n') + 1));
    }
    return digest(text);
}

}  // namespace heddle::core
