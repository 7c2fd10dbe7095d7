#include "algorithms/kmeans/chunks/one_band.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/kmeans/solve.hpp"
#include "core/error.hpp"

namespace heddle::algorithms::kmeans {
namespace {

constexpr Tactic without_copies{.name = "copies=none", .copies = Copies::none};

void add_in_halves(std::span<const std::uint64_t> words, std::int64_t* halves) {
    for (const std::uint64_t word : words) {
        *halves++ += static_cast<std::int64_t>(word & UINT32_MAX);
        *halves++ += static_cast<std::int64_t>(word >> 32);
    }
}

void join_halves(const std::int64_t* halves, std::span<std::uint64_t> words) {
    std::uint64_t carry = 0;
    for (std::uint64_t& word : words) {
        const std::uint64_t low = carry + *halves++;
        const std::uint64_t high = (low >> 32) + *halves++;
        word = (low & UINT32_MAX) | (high << 32);
        carry = high >> 32;
    }
}

class OneBandWorker final : public Worker {
public:
    explicit OneBandWorker(core::Queue& queue) : queue_(queue) {}

    void begin(const Pass& pass, bool /*sees_all*/) override {
        pass_ = &pass;
        summary_ = Summary::empty_for(pass);
    }

    void add(Chunk& chunk, core::Progress& /*progress*/) override {
        const Form& form = pass_->form;
        const ResidentCells cells{chunk.values, chunk.mask, core::Element::of(form.type), chunk.count, form.validity};
        if (pass_->question == Question::sample) {
            add_sample(cells, chunk.first);
        } else {
            add_tallies(cells);
        }
    }

    Summary finish() override { return std::move(summary_); }

private:
    void add_sample(const ResidentCells& cells, std::uint64_t first) {
        for (std::uint32_t index = 0; index < sample_size; ++index) {
            if (const std::uint64_t at = sampled_cell(pass_->cell_count, index) - first; at < cells.count) {
                std::uint64_t value = 0;
                std::uint8_t flag = 1;
                cells.values.read(queue_, at * cells.element.size, &value, cells.element.size);
                if (cells.mask.address() != nullptr) {
                    cells.mask.read(queue_, at, &flag, 1);
                }
                summary_.peaks[index] = 1 + with_cell_type(cells.element.type, [&]<class Cell>(Cell cell) {
                                            std::memcpy(&cell, &value, sizeof cell);
                                            return sampled_key<Cell>({&cell, &flag, 1, cells.validity}, 0);
                                        });
            }
        }
    }

    void add_tallies(const ResidentCells& cells) {
        core::Progress unheard(nullptr, nullptr);
        const std::vector<Tally> tallies =
            passes_on(queue_, without_copies, cells.element.type, unheard)->tally(cells, WindowTable(pass_->windows));
        for (std::size_t bin = 0; bin < tallies.size(); ++bin) {
            const Tally& tally = tallies[bin];
            std::int64_t* sums = &summary_.sums[bin * sums_per_tally];
            sums[0] += static_cast<std::int64_t>(tally.count);
            add_in_halves(tally.sum, sums + 1);
            add_in_halves(tally.squares, sums + 5);
            std::uint64_t* peaks = &summary_.peaks[2 * bin];
            peaks[0] = std::max(peaks[0], tally.highest);
            peaks[1] = std::max(peaks[1], tally.lowest_inverted);
        }
    }

    core::Queue& queue_;
    const Pass* pass_ = nullptr;
    Summary summary_;
};

/// With no copies and no labels, a histogram only samples and tallies, and always all the cells.
class PassesOverChunks final : public Passes {
public:
    explicit PassesOverChunks(Data& data) : data_(data), worker_(data.queue()) {}

    std::vector<std::uint64_t> sample(const ResidentCells& /*cells*/) override {
        std::vector<std::uint64_t> keys = data_.ask(worker_, data_.new_pass(Question::sample)).peaks;
        for (std::uint64_t& key : keys) {
            --key;
        }
        return keys;
    }

    std::vector<Tally> tally(const ResidentCells& /*cells*/, const WindowTable& table) override {
        Pass pass = data_.new_pass(Question::tally);
        pass.windows = table.windows();
        const Summary summary = data_.ask(worker_, pass);
        std::vector<Tally> tallies(table.bins());
        for (std::size_t bin = 0; bin < tallies.size(); ++bin) {
            Tally& tally = tallies[bin];
            const std::int64_t* sums = &summary.sums[bin * sums_per_tally];
            tally.count = sums[0];
            join_halves(sums + 1, tally.sum);
            join_halves(sums + 5, tally.squares);
            tally.highest = summary.peaks[2 * bin];
            tally.lowest_inverted = summary.peaks[(2 * bin) + 1];
        }
        return tallies;
    }

private:
    Data& data_;
    OneBandWorker worker_;
};

}  // namespace

std::unique_ptr<Worker> one_band_worker(core::Queue& queue) {
    return std::make_unique<OneBandWorker>(queue);
}

std::optional<Clusters> solve_in_chunks(Data& data, const Options& options, core::Progress& progress) {
    const Pass whole = data.new_pass(Question::sample);
    const ResidentCells cells{{}, {}, core::Element::of(whole.form.type), whole.cell_count, whole.form.validity};
    PassesOverChunks passes(data);
    std::optional<Clusters> clusters = solve_with(data.queue(), passes, without_copies, cells, options, progress);
    if (clusters) {
        clusters->placement.candidate = implementation_of(data.queue(), without_copies);
    }
    return clusters;
}

}  // namespace heddle::algorithms::kmeans
