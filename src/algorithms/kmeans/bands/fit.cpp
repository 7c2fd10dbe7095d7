#include "algorithms/kmeans/bands/fit.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>
#include <utility>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/bands/description.hpp"
#include "algorithms/kmeans/bands/menu.hpp"
#include "algorithms/kmeans/bands/seeding.hpp"
#include "algorithms/kmeans/bands/survey.hpp"

namespace heddle::algorithms::kmeans::bands {
namespace {

class Fit {
public:
    Fit(Data& data, Pass surveyed, const Options& options, core::Progress& progress)
        : data_(data),
          options_(options),
          progress_(progress),
          pass_(std::move(surveyed)),
          bands_(pass_.form.bands),
          zero_(bands_),
          worker_(worker_for(data.queue(), pass_)) {}

    Clusters run() {
        if (options_.standardize) {
            standardize();
        }
        std::optional<Clusters> best;
        const Tactic* tactic = nullptr;
        for (std::uint32_t restart = 0; restart < std::max(options_.restarts, 1U); ++restart) {
            start(hash_of(options_.seed, restart));
            if (tactic == nullptr) {
                tactic = &chosen_tactic(data_, pass_, progress_);
                worker_ = rows_worker(data_.queue(), *tactic);
            }
            const Traced traced(task_for(pass_.form, pass_.cell_count, options_.k), data_.queue(), *tactic);
            if (Clusters clusters = iterate(); !best || clusters.inertia < best->inertia) {
                best = std::move(clusters);
                best->placement.candidate = implementation_of(data_.queue(), *tactic);
            }
        }
        return *std::move(best);  // NOLINT(bugprone-unchecked-optional-access): the loop ran.
    }

private:
    std::span<const double> row(const std::vector<double>& centres, std::size_t index) const {
        return std::span(centres).subspan(index * bands_, bands_);
    }

    void standardize() {
        progress_.begin("measuring the bands");
        zero_ = pass_.centres = data_.ask_means(*worker_, pass_);
        const Description whole = describe(data_, *worker_, pass_);
        std::ranges::transform(whole.squares, pass_.factors.begin(),
                               [&](double squares) { return standardizing_factor(squares, whole.weights.front()); });
    }

    void start(std::uint64_t seed) {
        pass_.centres.assign(options_.initial_centres.begin(), options_.initial_centres.end());
        for (std::size_t index = 0; index < pass_.centres.size(); ++index) {
            check_magnitude(pass_.centres[index], "initial centres");
            pass_.least[index % bands_] = std::min(pass_.least[index % bands_], pass_.centres[index]);
            pass_.greatest[index % bands_] = std::max(pass_.greatest[index % bands_], pass_.centres[index]);
        }
        if (options_.start == HEDDLE_START_EVEN) {
            for (std::size_t index = 0; index < std::size_t{options_.k} * bands_; ++index) {
                const double least = pass_.least[index % bands_];
                const std::size_t centre = index / bands_;
                const double range = pass_.greatest[index % bands_] - least;
                pass_.centres.push_back(least + ((static_cast<double>(centre) + 0.5) * range / options_.k));
            }
        } else if (pass_.centres.empty()) {
            progress_.begin("choosing the first centres");
            Seeding seeding(data_, *worker_, pass_, {}, ++lineages_);
            for (std::uint32_t count = 1; count <= options_.k && seeding.add_drawn(seed); ++count) {
                progress_.report(static_cast<double>(count) / options_.k);
            }
            pass_.centres = seeding.centres();
        }
    }

    Clusters iterate() {
        progress_.begin("moving the centres");
        std::uint32_t done = 0;
        bool converged = false;
        for (; !converged && done < options_.most_iterations(); ++done) {
            progress_.report(static_cast<double>(done) / options_.most_iterations());
            const std::vector<double> before = std::exchange(pass_.centres, data_.ask_means(*worker_, pass_));
            restart_empty(pass_.centres);
            converged = pass_.centres == before || has_settled(before);
        }
        Clusters clusters = describe_with_none_empty().clusters(pass_);
        clusters.iterations = done;
        clusters.converged = converged;
        return clusters;
    }

    /// The centres whose rows in `means` are NaN move to far cells, or go if there are none.
    bool restart_empty(const std::vector<double>& means) {
        const auto is_empty = [&](std::size_t index) { return std::isnan(means[index * bands_]); };
        const std::size_t count = pass_.centre_count();
        std::size_t first_empty = 0;
        while (first_empty < count && !is_empty(first_empty)) {
            ++first_empty;
        }
        if (first_empty == count) {
            return false;
        }
        std::vector<double> centres;
        for (std::size_t index = 0; index < count; ++index) {
            if (!is_empty(index)) {
                std::ranges::copy(row(pass_.centres, index), std::back_inserter(centres));
            }
        }
        Seeding seeding(data_, *worker_, pass_, std::exchange(centres, {}), ++lineages_);
        bool has_far_cells = true;
        for (std::size_t index = 0; index < count; ++index) {
            if (!is_empty(index)) {
                std::ranges::copy(row(pass_.centres, index), std::back_inserter(centres));
            } else if (has_far_cells = has_far_cells && seeding.add_farthest(); has_far_cells) {
                std::ranges::copy(std::span(seeding.centres()).last(bands_), std::back_inserter(centres));
            }
        }
        pass_.centres = std::move(centres);
        return true;
    }

    bool has_settled(const std::vector<double>& before) const {
        if (options_.precision == 0 || before.size() != pass_.centres.size()) {
            return false;
        }
        double motion = 0;
        double magnitude = 0;
        for (std::uint32_t index = 0; index < pass_.centre_count(); ++index) {
            const double* centre = row(pass_.centres, index).data();
            motion += std::sqrt(distance(centre, row(before, index).data(), pass_.factors.data(), bands_));
            magnitude += std::sqrt(distance(centre, zero_.data(), pass_.factors.data(), bands_));
        }
        return motion <= options_.precision * magnitude;
    }

    void sort_centres() {
        std::vector<std::uint32_t> order(pass_.centre_count());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, std::ranges::lexicographical_compare,
                          [&](std::uint32_t index) { return row(pass_.centres, index); });
        std::vector<double> sorted;
        for (const std::uint32_t index : order) {
            std::ranges::copy(row(pass_.centres, index), std::back_inserter(sorted));
        }
        pass_.centres = std::move(sorted);
    }

    /// The last move of the centres may have left one of them with no cell.
    Description describe_with_none_empty() {
        progress_.begin("measuring the clusters");
        while (true) {
            if (options_.initial_centres.empty() || bands_ == 1) {
                sort_centres();
            }
            if (Description description = describe(data_, *worker_, pass_); !restart_empty(description.means)) {
                return description;
            }
        }
    }

    Data& data_;
    const Options& options_;
    core::Progress& progress_;
    Pass pass_;
    std::uint32_t bands_;
    std::vector<double> zero_;  ///< What a centre's magnitude is measured from.
    std::unique_ptr<Worker> worker_;
    std::uint64_t lineages_ = 0;
};

}  // namespace

std::optional<Clusters> fit(Data& data, const Options& options, core::Progress& progress) {
    progress.begin("counting the values");
    Survey surveyed = survey(data, options.k);
    if (surveyed.valid == 0) {
        return std::nullopt;
    }
    return Fit(data, std::move(surveyed.pass), options, progress).run();
}

}  // namespace heddle::algorithms::kmeans::bands
