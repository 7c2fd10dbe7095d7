#include "tables/table_file.hpp"

#include <fmt/format.h>

#include "formats/gdal_module.hpp"
#include "support/failure.hpp"
#include "tables/csv.hpp"

namespace heddle::cli {
namespace {

void check_vector_call(const char* problem) {
    if (problem != nullptr) {
        fail("{}", problem);
    }
}

}  // namespace

bool is_delimited_text(const Path& path) {
    const std::string extension = extension_of(path);
    return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

void TableFile::check_header(const Row& wanted) const {
    if (header.names.empty()) {
        fail("it is empty. Export or copy it again");
    }
    if (header.columns.empty()) {
        constexpr std::size_t longest_list = 600;
        const auto has_comma = [](const std::string& name) { return name.find(',') != std::string::npos; };
        fail(R"(no row names all of the columns "{}". Its {} has "{}". Give --columns among those{}{})",
             fmt::join(wanted, "\", \""), has_geometry ? "layer" : place(header.number),
             fmt::format("{}", fmt::join(header.names, "\", \"")).substr(0, longest_list),
             std::ranges::any_of(header.names, has_comma)
                 ? R"(, with double quotes around one that has a comma, as in --columns '"a, b",c')"
                 : "",
             vector ? "" : ", or save it as UTF-8 with a header, and commas, semicolons or tabs between its fields");
    }
}

std::string TableFile::place(std::uint64_t number) const {
    return has_geometry ? fmt::format("feature {}", number - 1) : fmt::format("{} {}", vector ? "row" : "line", number);
}

TableFile::TableFile(const std::string& name, os::Memory bytes, const Row& wanted)
    : files{name}, text_(std::move(bytes)) {
    std::string_view text(text_.as<const char>().data(), text_.size());
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        fail("it is UTF-16, which spreadsheets call Unicode text. Save it as CSV in UTF-8");
    }
    dialect.has_byte_order_mark = text.starts_with(byte_order_mark);
    dialect.line_end = text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    text.remove_prefix(dialect.has_byte_order_mark ? byte_order_mark.size() : 0);
    text.remove_suffix(text.ends_with('\x1a') ? 1 : 0);  // DOS's end of file.
    for (const char separator : csv_separators) {
        if (Header found = find_header(csv_rows(text, separator), wanted); found.beats(header)) {
            header = std::move(found);
            dialect.separator = separator;
        }
    }
    if (header.columns.empty() && text.find('\0') != std::string_view::npos) {
        fail("it is not plain text. Save it as CSV in UTF-8, or give it the ending of its format, such as .xlsx");
    }
    if (header.names.size() == 1 && dialect.separator == ',') {
        // With one column, a comma before more text can only be a decimal mark.
        csv_rows(text, ',')([&](const Row& row, std::uint64_t number) {
            dialect.separator = number > header.number && width_of(row) > 1 ? ';' : ',';
            return dialect.separator == ',';
        });
    }
    rows = csv_rows(text, dialect.separator);
    check_header(wanted);
}

TableFile::TableFile(const std::string& name, const std::string& layer, const Row& wanted) : files{name} {
    heddle_vector* opened = nullptr;
    heddle_vector_info info{};
    check_vector_call(gdal().open_vector(name.c_str(), layer.c_str(), &opened, &info));
    vector.reset(opened, gdal().close_vector);
    has_geometry = info.has_geometry != 0;
    dialect.has_byte_order_mark = true;  // Excel takes CSV for UTF-8 only with it.
    std::ranges::copy(paths_in(info.files), std::back_inserter(files));
    rows = [opened](const RowVisitor& visit) {
        Row row;
        for (std::uint64_t number = 1;; ++number) {
            const char* const* fields = nullptr;
            check_vector_call(gdal().read_row(opened, number, &fields));
            if (fields == nullptr) {
                return;
            }
            for (row.clear(); *fields != nullptr; ++fields) {
                row.emplace_back(*fields);
            }
            if (!visit(row, number)) {
                return;
            }
        }
    };
    header = find_header(rows, wanted);
    check_header(wanted);
}

}  // namespace heddle::cli
