// Turns what CUPTI and the driver tell into entries of the spool.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "libraries.hpp"
#include "spool_writer.hpp"

namespace heddle::cupti {

void add_records(const Library& cupti, std::span<std::uint8_t> buffer, spool::Writer& writer);

/// With their names. None if the driver cannot answer yet, or any more.
std::vector<std::pair<spool::Gpu, std::string>> describe_gpus(const DriverFunctions& driver);

}  // namespace heddle::cupti
