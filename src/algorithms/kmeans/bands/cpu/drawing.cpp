#include "algorithms/kmeans/bands/cpu/drawing.hpp"

#include <algorithm>

namespace heddle::algorithms::kmeans::bands {
namespace {

template <class Value>
void catch_up(const Pass& pass, const RowsView& rows, const CatchingUp& catching_up, const Batch& batch,
              double* nearest) {
    const CentresView centres = pass.centres_view();
    for (std::uint32_t index = 0; index < batch.count; ++index) {
        const std::uint32_t cell = batch.cells[index];
        const auto* row = rows.row<Value>(cell);
        nearest[cell] = nearest_after(catching_up, centres, row, batch.labels[index], nearest + cell,
                                      [&](const double* to) { return distance(row, to, centres.factors, rows.bands); });
    }
}

template <class Value>
void add_potentials(const Pass& pass, const RowsView& rows, std::span<const std::uint32_t> cells, const double* nearest,
                    Summary& part) {
    for (std::size_t trial = 0; trial < part.sums.size(); ++trial) {
        const double* candidate = &pass.candidates[trial * rows.bands];
        std::int64_t sum = 0;
        for (const std::uint32_t cell : cells) {
            sum +=
                potential_of(nearest[cell], distance(rows.row<Value>(cell), candidate, pass.factors.data(), rows.bands),
                             rows.weight(cell), pass.units_per_mass);
        }
        part.sums[trial] += sum;
    }
}

void run_races(const Pass& pass, const Chunk& chunk, std::span<const std::uint32_t> cells, const double* nearest,
               Summary& part) {
    const RowsView rows = chunk.rows(pass.form);
    const Races races = pass.races;
    for (std::uint32_t race = 0; race < races.count; ++race) {
        Leader leader = part.picks[race].leader;
        for (const std::uint32_t cell : cells) {
            races.enter(leader, race, chunk.first + cell, nearest[cell], rows.weight(cell));
        }
        part.picks[race].leader = leader;
    }
    double greatest = 0;
    for (const std::uint32_t cell : cells) {
        greatest = std::max(greatest, nearest[cell] * rows.weight(cell));
    }
    part.peaks[0] = std::max(part.peaks[0], key_of(greatest));
}

}  // namespace

void draw_on_cpu(const Pass& pass, const Chunk& chunk, const CatchingUp& catching_up, const CpuSieve* sieve,
                 cpu::SimdLevel level, Batch& batch, Summary& part) {
    const RowsView rows = chunk.rows(pass.form);
    auto* nearest = static_cast<double*>(chunk.nearest.address());
    const auto cells = std::span<const std::uint32_t>(batch.cells).first(batch.count);
    if (catching_up.update == Update::from_label) {
        sieve->label(rows, batch, false);
    }
    const auto run = [&]<class Value>(Value) {
        if (catching_up.update != Update::none) {
            catch_up<Value>(pass, rows, catching_up, batch, nearest);
        }
        if (pass.question == Question::potentials) {
            add_potentials<Value>(pass, rows, cells, nearest, part);
        }
    };
    cpu::run_at(level, [&] { pass.form.type == HEDDLE_TYPE_FLOAT32 ? run(float{}) : run(double{}); });
    if (pass.question == Question::draw) {
        run_races(pass, chunk, cells, nearest, part);
    }
}

}  // namespace heddle::algorithms::kmeans::bands
