#pragma once

#include <cstdint>
#include <heddle/cpp/clusters.hpp>
#include <optional>
#include <string>
#include <vector>

namespace heddle::cli {

struct ZoneCounts {
    std::uint32_t least = 0;
    std::uint32_t most = 0;
};

struct KMeansArguments {
    std::vector<std::string> inputs;
    std::vector<std::uint64_t> bands;  ///< Counting from 1, through all the inputs.
    std::vector<std::string> columns;
    std::optional<std::string> layer;
    std::optional<double> nodata;
    std::optional<std::uint64_t> memory;
    std::optional<std::string> model;

    std::optional<ZoneCounts> k;
    bool standardize = false;
    double trim = 0;
    std::optional<std::string> weights;
    KMeansMethod method = KMeansMethod::automatic;
    std::optional<std::string> init;
    std::optional<std::uint64_t> seed;
    std::uint32_t restarts = 0;
    std::optional<double> precision;
    std::uint32_t max_iterations = 0;

    std::optional<std::string> output;
    std::uint32_t smoothing = 0;
    std::uint64_t least_patch = 0;
    double least_hectares = 0;
    std::optional<std::string> polygons;
    std::optional<std::string> preview;
    std::optional<std::string> chart;
    std::optional<std::string> saved_model;
    bool statistics = false;

    /// For the cells as they are read, and again for the library's copies. The rest is for GDAL and the outputs.
    std::optional<std::uint64_t> memory_for_cells() const { return memory ? std::optional(*memory / 4 + 1) : memory; }
    bool compares_k() const { return k && k->least < k->most; }
    bool has_centres_file() const { return init && *init != "even" && *init != "kmeans++"; }
    bool simplifies() const { return smoothing != 0 || least_patch != 0 || least_hectares != 0; }
};

}  // namespace heddle::cli
