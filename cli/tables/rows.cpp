#include "tables/rows.hpp"

namespace heddle::cli {

std::string_view trimmed(std::string_view text) {
    using namespace std::string_view_literals;
    for (std::size_t before = 0; before != text.size();) {
        before = text.size();
        for (const std::string_view blank : {" "sv, "\t"sv, "\u00a0"sv, "\ufeff"sv}) {
            text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
            text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
        }
    }
    return text;
}

std::size_t width_of(const Row& row) {
    std::size_t width = row.size();
    while (width != 0 && trimmed(row[width - 1]).empty()) {
        --width;
    }
    return width;
}

}  // namespace heddle::cli
