#include "algorithms/kmeans/bands/description.hpp"

#include <numeric>
#include <utility>

namespace heddle::algorithms::kmeans::bands {

Description describe(Data& data, Worker& worker, Pass pass) {
    pass.question = Question::describe;
    Summary summary = data.ask(worker, pass);
    const std::uint32_t k = pass.centre_count();
    const TableView sums = pass.grid.table_at(summary.sums.data(), k, pass.grid.exponents.data());
    const TableView squares =
        pass.grid_of_squares.table_at(&summary.sums[pass.grid.words_for(k)], k, pass.grid_of_squares.exponents.data());
    Description description{.counts = {sums.counts, sums.counts + k},
                            .means = means_in(pass, summary),
                            .ranges = Ranges::in(summary.peaks, pass.form)};
    for (std::uint32_t cluster = 0; cluster < k; ++cluster) {
        description.weights.push_back(weight_of(sums, cluster, pass.form.bands).high);
        for (std::uint32_t band = 0; band < pass.form.bands; ++band) {
            const Long total = total_of(squares, cluster, band);
            description.squares.push_back(total.high + total.low);
        }
    }
    return description;
}

Clusters Description::clusters(const Pass& pass) && {
    Long inertia;
    for (std::size_t index = 0; index < squares.size(); ++index) {
        const double factor = pass.factors[index % pass.form.bands];
        inertia.add(squares[index] * factor * factor);
    }
    Clusters clusters{.bands = pass.form.bands,
                      .centres = pass.centres,
                      .minima = std::move(ranges.least),
                      .maxima = std::move(ranges.greatest),
                      .counts = counts,
                      .valid = std::reduce(counts.begin(), counts.end()),
                      .inertia = inertia.high + inertia.low,
                      .method = HEDDLE_KMEANS_LLOYD,
                      .factors = pass.factors};
    judge(clusters, means, weights);
    return clusters;
}

}  // namespace heddle::algorithms::kmeans::bands
