#include "tables/csv.hpp"

#include <optional>

#include "tables/fields.hpp"

namespace heddle::cli {
namespace {

class CsvReader {
public:
    CsvReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

    bool is_done() const { return rest_.empty(); }
    std::uint64_t line() const { return line_; }

    void take_row(Row& row) {
        row.clear();
        do {
            rest_ = after_blanks(rest_);
            std::optional<std::string> quoted = take_quoted();
            row.push_back(quoted ? std::move(*quoted) : take_plain());
        } while (take(separator_));
        take('\r');
        take('\n');
        ++line_;
    }

private:
    bool ends_field(char character) const { return character == separator_ || character == '\r' || character == '\n'; }

    std::string_view after_blanks(std::string_view text) const {
        return text.substr(std::min(text.find_first_not_of(separator_ == '\t' ? " " : " \t"), text.size()));
    }

    bool take(char character) {
        const bool is_next = rest_.starts_with(character);
        rest_.remove_prefix(is_next ? 1 : 0);
        return is_next;
    }

    std::string take_plain() {
        const std::string_view field(rest_.begin(),
                                     std::ranges::find_if(rest_, [&](char next) { return ends_field(next); }));
        rest_.remove_prefix(field.size());
        return std::string(trimmed(field));
    }

    /// Takes nothing unless the whole field is in quotes.
    std::optional<std::string> take_quoted() {
        if (!rest_.starts_with('"')) {
            return std::nullopt;
        }
        std::string field;
        std::string_view ahead = rest_;
        for (bool is_first = true; ahead.starts_with('"'); is_first = false) {
            const std::size_t closing = ahead.find('"', 1);
            if (closing == std::string_view::npos) {
                return std::nullopt;
            }
            field += is_first ? ahead.substr(1, closing - 1) : ahead.substr(0, closing);  // Two quotes stand for one.
            ahead.remove_prefix(closing + 1);
        }
        ahead = after_blanks(ahead);
        if (!ahead.empty() && !ends_field(ahead.front())) {
            return std::nullopt;
        }
        rest_ = ahead;
        line_ += std::max(std::ranges::count(field, '\n'), std::ranges::count(field, '\r'));
        return field;
    }

    std::string_view rest_;
    char separator_;
    std::uint64_t line_ = 1;
};

bool is_formula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t\r\n");
    return first != std::string_view::npos && first + 1 < text.size() && text.find_first_of("=+-@") == first;
}

std::string csv_field(const std::string& field, char separator) {
    const bool is_number = number_in(field).has_value();
    // A spreadsheet may split text at any of the separators, whichever the file has.
    const std::string special = is_number ? std::string{separator} : std::string(csv_separators) + "\"\r\n";
    std::string text = !is_number && is_formula(field) ? '\'' + field : field;
    if (text.find_first_of(special) == std::string::npos && trimmed(text) == text) {
        return text;
    }
    std::string quoted = "\"";
    for (const char character : text) {
        quoted.append(character == '"' ? 2 : 1, character);
    }
    return quoted + '"';
}

}  // namespace

Rows csv_rows(std::string_view text, char separator) {
    return [text, separator](const RowVisitor& visit) {
        Row row;
        for (CsvReader reader(text, separator); !reader.is_done();) {
            const std::uint64_t line = reader.line();
            reader.take_row(row);
            if (!visit(row, line)) {
                return;
            }
        }
    };
}

std::string csv_line(const Row& row, char separator) {
    std::string line;
    for (const std::string& field : row) {
        line += csv_field(field, separator) + separator;
    }
    line.pop_back();
    return line;
}

}  // namespace heddle::cli
