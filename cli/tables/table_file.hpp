#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gdal/module.h"
#include "support/os.hpp"
#include "tables/header.hpp"

namespace heddle::cli {

/// By its name. Such a file needs no GDAL.
bool is_delimited_text(const Path& path);

/// How delimited text was saved, so that it can be written back alike.
struct Dialect {
    char separator = ',';
    bool has_byte_order_mark = false;
    std::string line_end = "\n";
};

/// Delimited text, a sheet or a layer of features, with its header found.
struct TableFile {
    /// These throw a clause that tells what is wrong with the file.
    TableFile(const std::string& name, os::Memory bytes, const Row& wanted);
    /// Through GDAL. `layer` may be empty.
    TableFile(const std::string& name, const std::string& layer, const Row& wanted);

    /// Such as "line 7".
    std::string place(std::uint64_t number) const;

    Rows rows;
    Header header;
    std::vector<Path> files;
    Dialect dialect;
    std::shared_ptr<heddle_vector> vector;  ///< Null for delimited text.
    bool has_geometry = false;

private:
    void check_header(const Row& wanted) const;

    os::Memory text_;
};

}  // namespace heddle::cli
