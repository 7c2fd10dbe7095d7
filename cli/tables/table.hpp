#pragma once

#include <string>
#include <vector>

#include "formats/host_array.hpp"
#include "tables/table_file.hpp"

namespace heddle::cli {

/// The numbers in some columns of a table. Each row of data is a cell.
struct Table {
    static Table read(const std::string& name, const std::string& layer, const Row& wanted);

    TableFile file;
    std::vector<HostArray> columns;          ///< float64, with NaN where a value is missing.
    std::vector<std::uint64_t> row_numbers;  ///< Of each cell.
};

}  // namespace heddle::cli
