// The GDAL module, which is loaded at first use.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "gdal/module.h"
#include "support/outputs.hpp"

namespace heddle::cli {

Path gdal_module_path();

/// The module is absent, or cannot be loaded.
struct NoGdal : std::runtime_error {
    NoGdal(const std::string& problem_text, const std::string& remedy_text);

    std::string problem;
    std::string remedy;
};

const heddle_gdal& gdal();

/// Fails with what a function of the module gave, unless that is null.
void check_gdal_call(const char* problem, std::string_view action, const std::string& name);

/// Of a list that ends in null.
std::vector<Path> paths_in(const char* const* list);

/// The other files that GDAL takes to be parts of this one: its statistics, overviews, attributes or index.
std::vector<Path> sidecars_of(const Path& path);
/// Those of a file that is replaced would mislead.
void retire_sidecars(Outputs& outputs, const Path& path);

/// `encode` calls one of the module's encoders.
void write_encoded(Outputs& outputs, const Path& path, const std::function<const char*(heddle_receiver)>& encode);

}  // namespace heddle::cli
