#pragma once

#include <string>
#include <vector>

#include "gdal/module.h"
#include "support/console.hpp"

namespace heddle::cli {

/// A table as the GDAL module takes one. It refers to its arguments.
class Sheet {
public:
    /// `types` are those of heddle_column. Each of `rows` has a field for each name.
    Sheet(const Row& names, const std::vector<heddle_type>& types, const std::vector<Row>& rows) {
        for (std::size_t column = 0; column < names.size(); ++column) {
            columns_.push_back({names[column].c_str(), types[column]});
        }
        for (const Row& row : rows) {
            for (const std::string& field : row) {
                fields_.push_back(field.c_str());
            }
        }
        rows_ = {columns_.data(), columns_.size(), fields_.data(), rows.size()};
    }
    Sheet(const Sheet&) = delete;
    Sheet& operator=(const Sheet&) = delete;

    const heddle_rows* get() const { return &rows_; }

private:
    std::vector<heddle_column> columns_;
    std::vector<const char*> fields_;
    heddle_rows rows_{};
};

}  // namespace heddle::cli
