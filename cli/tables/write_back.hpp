#pragma once

#include <cstdint>
#include <span>

#include "support/outputs.hpp"
#include "tables/table.hpp"

namespace heddle::cli {

/// Refuses a name whose format the table cannot take.
void check_can_write_back(const Table& table, const Path& path);

/// The header and the rows of data, with a column of zones. `zones` has one for each cell, and 0 leaves it empty.
void write_back(Outputs& outputs, const Path& path, const Table& table, std::span<const std::int32_t> zones);

}  // namespace heddle::cli
