#include "algorithms/kmeans/chunks/trim.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

#include "algorithms/kmeans/passes/window_table.hpp"
#include "algorithms/kmeans/sources.hpp"
#include "core/notice.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// It runs on the host whatever the device, since a few passes of it cost less than one fit.
class RankingWorker final : public Worker {
public:
    explicit RankingWorker(core::Queue& queue) : queue_(queue) {}

    void begin(const Pass& pass, bool /*sees_all*/) override {
        pass_ = &pass;
        parts_.assign(is_cpu(queue_) ? queue_.units() : core::hardware_threads(), Summary::empty_for(pass));
    }

    void add(Chunk& chunk, core::Progress& progress) override {
        const std::uint64_t row_bytes = pass_->form.bands * core::type_size(pass_->form.type);
        const std::uint64_t step = divide_up(std::uint64_t{1} << 20, row_bytes);
        const auto workers = static_cast<std::uint32_t>(parts_.size());
        core::parallel_for(divide_up(chunk.count, step), workers, [&](std::uint64_t task, std::uint32_t worker) {
            progress.repeat();
            const std::uint64_t count = std::min(step, chunk.count - (task * step));
            const auto count_rows = [&]<class Value>(Value) {
                std::vector<Value> rows(count * pass_->form.bands);
                chunk.values.read(queue_, task * step * row_bytes, rows.data(), count * row_bytes);
                for (std::size_t first = 0; first < rows.size(); first += pass_->form.bands) {
                    add_row(&rows[first], parts_[worker]);
                }
            };
            pass_->form.type == HEDDLE_TYPE_FLOAT32 ? count_rows(float{}) : count_rows(double{});
        });
    }

    Summary finish() override {
        for (std::size_t part = 1; part < parts_.size(); ++part) {
            parts_.front().merge(parts_[part]);
        }
        return std::move(parts_.front());
    }

private:
    template <class Value>
    void add_row(const Value* row, Summary& summary) const {
        if (!bands::has_data(row, pass_->form.bands)) {
            return;
        }
        for (std::size_t index = 0; index < pass_->windows.size(); ++index) {
            const double value = row[index / 2];
            const std::uint64_t key =
                key_of(pass_->centres.empty() ? value : std::abs(value - pass_->centres[index / 2]));
            if (const Window& window = pass_->windows[index]; key >= window.first && key <= window.last) {
                const std::uint64_t bin = window.first_bin + (key >> window.shift) - (window.first >> window.shift);
                ++summary.sums[bin];
                summary.peaks[2 * bin] = std::max(summary.peaks[2 * bin], key);
                summary.peaks[(2 * bin) + 1] = std::max(summary.peaks[(2 * bin) + 1], ~key);
            }
        }
    }

    core::Queue& queue_;
    const Pass* pass_ = nullptr;
    std::vector<Summary> parts_;
};

/// The keys among which the value of one rank lies.
struct Search {
    KeyRange keys{0, UINT64_MAX};
    std::uint64_t below = 0;  ///< How many values lie below them.

    void narrow(std::uint64_t rank, const Window& window, const Summary& summary) {
        for (std::uint64_t bin = window.first_bin; bin < window.first_bin + bins_in(window); ++bin) {
            if (below + summary.sums[bin] > rank) {
                keys = {~summary.peaks[(2 * bin) + 1], summary.peaks[2 * bin]};
                return;
            }
            below += summary.sums[bin];
        }
        check_unchanged(false);
    }
};

/// Of each band's values, or of their distances from `from`. It sets `valid`, and is empty if that is 0.
std::vector<double> medians_of(Data& data, const std::vector<double>& from, std::uint64_t& valid) {
    RankingWorker worker(data.queue());
    Pass pass = data.new_pass(Question::rank);
    pass.centres = from;
    const std::uint64_t bins = std::clamp(32768 / pass.form.bands, 16U, 4096U);
    // The two middle values of each band.
    std::vector<Search> searches(std::size_t{2} * pass.form.bands);
    while (std::ranges::any_of(searches, [](const Search& search) { return search.keys.low != search.keys.high; })) {
        const bool is_first = pass.windows.empty();
        pass.windows.clear();
        std::uint32_t first_bin = 0;
        for (const Search& search : searches) {
            Window& window = pass.windows.emplace_back(window_over(search.keys, bins));
            window.first_bin = std::exchange(first_bin, first_bin + bins_in(window));
        }
        const Summary summary = data.ask(worker, pass);
        if (is_first) {
            valid = std::reduce(summary.sums.begin(), summary.sums.begin() + bins_in(pass.windows.front()));
        }
        if (valid == 0) {
            return {};
        }
        for (std::size_t index = 0; index < searches.size(); ++index) {
            searches[index].narrow((valid - 1 + (index % 2)) / 2, pass.windows[index], summary);
        }
    }
    std::vector<double> medians;
    for (std::size_t index = 0; index < searches.size(); index += 2) {
        medians.push_back(
            std::midpoint(cell_of<double>(searches[index].keys.low), cell_of<double>(searches[index + 1].keys.low)));
    }
    return medians;
}

/// The first of `keys` that `is_past`, or the one after them.
template <class IsPast>
std::uint64_t first_key_that(KeyRange keys, const IsPast& is_past) {
    for (++keys.high; keys.low < keys.high;) {
        if (const std::uint64_t middle = std::midpoint(keys.low, keys.high); is_past(middle)) {
            keys.high = middle;
        } else {
            keys.low = middle + 1;
        }
    }
    return keys.low;
}

}  // namespace

std::unique_ptr<Worker> ranking_worker(core::Queue& queue) {
    return std::make_unique<RankingWorker>(queue);
}

void Limits::apply_to(Form& form, const Layer& layer) const {
    if (form.has_rows || least.empty()) {
        form.least = least;
        form.greatest = greatest;
        return;
    }
    Validity& validity = form.validity;
    const KeyRange keys{validity.first_key, validity.first_key + validity.span};
    const auto value = [&](std::uint64_t key) { return (value_of(form.type, key) * layer.scale) + layer.offset; };
    const auto is_low = [&](std::uint64_t key) { return value(key) < least.front(); };
    const auto is_high = [&](std::uint64_t key) { return value(key) > greatest.front(); };
    const bool ascends = layer.scale > 0;
    const std::uint64_t first = first_key_that(keys, [&](auto key) { return !(ascends ? is_low(key) : is_high(key)); });
    const std::uint64_t end = first_key_that(keys, [&](auto key) { return ascends ? is_high(key) : is_low(key); });
    // With no key between the limits, the one that is left is made no-data.
    validity = first < end ? Validity{first, end - first - 1, validity.nodata_key, validity.has_nodata}
                           : Validity{keys.low, 0, keys.low, true};
}

Limits trimming_limits(Data& data, double deviations) {
    Limits limits;
    const std::vector<double> medians = medians_of(data, {}, limits.valid);
    const std::vector<double> spreads = medians.empty() ? medians : medians_of(data, medians, limits.valid);
    for (std::size_t band = 0; band < spreads.size(); ++band) {
        if (spreads[band] == 0) {
            core::notice(
                fmt::format("Band {} is not trimmed: over half of its cells are {}, so their median absolute "
                            "deviation is 0.",
                            band + 1, medians[band]));
        }
        const double reach = spreads[band] == 0 ? std::numeric_limits<double>::infinity() : deviations * spreads[band];
        limits.least.push_back(medians[band] - reach);
        limits.greatest.push_back(medians[band] + reach);
    }
    return limits;
}

}  // namespace heddle::algorithms::kmeans
