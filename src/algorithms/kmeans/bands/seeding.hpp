// Makes centres of cells.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "algorithms/kmeans/chunks/data.hpp"

namespace heddle::algorithms::kmeans::bands {

class Seeding {
public:
    /// `model` has the fit's factors and ranges. `lineage` is one that no other Seeding of this data has had.
    Seeding(Data& data, Worker& worker, Pass model, std::vector<double> centres, std::uint64_t lineage);

    /// Adds the best of a few cells that are drawn by their distance from the centres, as greedy k-means++ does. False
    /// if every cell is a centre.
    bool add_drawn(std::uint64_t seed);
    /// Adds the cell that lies farthest from the centres, the first of equals. False likewise.
    bool add_farthest();

    const std::vector<double>& centres() const { return pass_.centres; }

private:
    Summary run(const Races& races);
    std::size_t best_of(const std::vector<Pick>& picks, double greatest_mass);

    Data& data_;
    Worker& worker_;
    Pass pass_;
};

}  // namespace heddle::algorithms::kmeans::bands
