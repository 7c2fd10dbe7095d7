#include "algorithms/kmeans/chunks/worker.hpp"

#include "algorithms/kmeans/bands/cpu/worker.hpp"
#include "algorithms/kmeans/bands/gpu/worker.hpp"
#include "algorithms/kmeans/bands/menu.hpp"
#include "algorithms/kmeans/chunks/one_band.hpp"
#include "algorithms/kmeans/chunks/trim.hpp"

namespace heddle::algorithms::kmeans {

std::vector<double> Worker::finish_as_means(const Pass& pass) {
    Summary summary = finish();
    return means_in(pass, summary);
}

std::vector<double> means_in(const Pass& pass, Summary& summary) {
    const bands::TableView table =
        pass.grid.table_at(summary.sums.data(), pass.centre_count(), pass.grid.exponents.data());
    std::vector<double> means;
    means.reserve(pass.centres.size());
    for (std::uint32_t cluster = 0; cluster < pass.centre_count(); ++cluster) {
        for (std::uint32_t band = 0; band < pass.form.bands; ++band) {
            means.push_back(bands::mean_of(table, cluster, band, pass.form.bands));
        }
    }
    return means;
}

std::unique_ptr<RowsWorker> rows_worker(core::Queue& queue, const bands::Tactic& tactic) {
    return is_cpu(queue) ? bands::worker_on_cpu(queue, tactic) : bands::worker_on_gpu(queue, tactic);
}

std::unique_ptr<Worker> worker_for(core::Queue& queue, const Pass& pass) {
    if (!pass.form.has_rows) {
        return one_band_worker(queue);
    }
    if (pass.question == Question::rank) {
        return ranking_worker(queue);
    }
    return rows_worker(queue, bands::default_tactic(queue, pass));
}

}  // namespace heddle::algorithms::kmeans
