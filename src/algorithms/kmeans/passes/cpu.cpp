#include <algorithm>
#include <atomic>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/passes/cpu_loops.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Each worker has a table of its own, and together they stay within this.
constexpr std::uint64_t most_table_bytes = std::uint64_t{32} << 20;

class CpuPasses final : public DevicePasses {
public:
    CpuPasses(const core::Queue& queue, const Tactic& tactic, core::Progress& progress)
        : threads_(std::min(queue.units(), tactic.most_threads)),
          task_cells_(tactic.task_cells),
          level_(level_of(tactic)),
          progress_(progress) {}

    std::vector<std::uint64_t> sample(const ResidentCells& cells) override {
        std::vector<std::uint64_t> keys(sample_size);
        with_cell_type(cells.element.type, [&, view = cells.view()]<class Cell>(Cell) {
            for (std::uint32_t index = 0; index < sample_size; ++index) {
                keys[index] = sampled_key<Cell>(view, index);
            }
        });
        return keys;
    }

    std::vector<Tally> tally(const ResidentCells& cells, const WindowTable& table) override {
        const std::uint64_t affordable = most_table_bytes / (table.bins() * sizeof(Tally));
        const auto workers = static_cast<std::uint32_t>(std::clamp<std::uint64_t>(affordable, 1, threads_));
        std::vector<std::vector<Tally>> tallies(workers);
        tallies[0].resize(table.bins());
        with_key_type(cells, [&]<class Key>(Key) {
            const Sieve<Key> sieve(table.windows());
            for_each_strip<Key>(cells, workers, [&](Strip<Key>& strip, std::uint64_t, std::uint32_t worker) {
                tallies[worker].resize(table.bins());
                cpu::run_at(level_, [&] {
                    sieve.sift(strip);
                    tally_strip(strip, table.lookup(), tallies[worker].data());
                });
            });
        });
        for (std::uint32_t worker = 1; worker < workers; ++worker) {
            for (std::size_t bin = 0; bin < tallies[worker].size(); ++bin) {
                merge_into(tallies[0][bin], tallies[worker][bin]);
            }
        }
        return std::move(tallies[0]);
    }

    void gather(const ResidentCells& cells, const WindowTable& table, const ResidentCells& into) override {
        std::atomic<std::uint64_t> found = 0;
        with_key_type(cells, [&]<class Key>(Key) {
            // Workers reserve room a good many cells at a time, or they would queue for `found`.
            struct alignas(64) Held {
                std::vector<Key> keys;
            };
            std::vector<Held> held(threads_);
            const auto flush = [&](std::vector<Key>& keys) {
                if (const std::uint64_t first = found.fetch_add(keys.size()); first + keys.size() <= into.count) {
                    with_cell_type(into.element.type, [&]<class Cell>(Cell) {
                        std::ranges::transform(keys, static_cast<Cell*>(into.values.address()) + first,
                                               [](Key key) { return cell_of<Cell>(static_cast<KeyOf<Cell>>(key)); });
                    });
                }
                keys.clear();
            };
            const Sieve<Key> sieve(table.windows());
            for_each_strip<Key>(cells, threads_, [&](Strip<Key>& strip, std::uint64_t, std::uint32_t worker) {
                std::vector<Key>& keys = held[worker].keys;
                cpu::run_at(level_, [&] { sieve.sift(strip); });
                strip.for_each_valid([&keys, lookup = table.lookup()](Key key) {
                    if (lookup.find(key).bin != no_bin) {
                        keys.push_back(key);
                    }
                });
                if (keys.size() >= Strip<Key>::size) {
                    flush(keys);
                }
            });
            for (Held& worker : held) {
                flush(worker.keys);
            }
        });
        check_unchanged(found == into.count);
    }

    void label(const ResidentCells& cells, const Labelling& labelling, const Labels& labels) override {
        with_key_type(cells, [&]<class Key>(Key) {
            for_each_strip<Key>(cells, threads_, [&](Strip<Key>& strip, std::uint64_t first, std::uint32_t) {
                const std::size_t count = std::min<std::uint64_t>(Strip<Key>::size, cells.count - first);
                cpu::run_at(level_, [&] {
                    if (labels.type == HEDDLE_TYPE_UINT8) {
                        label_strip(strip, labelling, static_cast<std::uint8_t*>(labels.values.address()) + first,
                                    count);
                    } else {
                        label_strip(strip, labelling, static_cast<std::int32_t*>(labels.values.address()) + first,
                                    count);
                    }
                });
            });
        });
    }

private:
    template <class Visit>
    static void with_key_type(const ResidentCells& cells, const Visit& visit) {
        if (cells.element.type == HEDDLE_TYPE_FLOAT64) {
            visit(std::uint64_t{});
        } else {
            visit(std::uint32_t{});
        }
    }

    template <class Key>
    void read_strip(Strip<Key>& strip, const CellView& view, heddle_type type, std::uint64_t first) const {
        with_cell_type(type, [&]<class Cell>(Cell) {
            if constexpr (std::is_same_v<Key, KeyOf<Cell>>) {
                cpu::run_at(level_, [&] { strip.template read<Cell>(view, first); });
            }
        });
    }

    /// Calls visit(strip, its first cell, worker).
    template <class Key, class Visit>
    void for_each_strip(const ResidentCells& cells, std::uint32_t workers, const Visit& visit) {
        const CellView view = cells.view();
        const std::uint64_t tasks = divide_up(cells.count, task_cells_);
        core::parallel_for(tasks, workers, [&](std::uint64_t task, std::uint32_t worker) {
            if (worker == 0) {
                progress_.report(static_cast<double>(task) / static_cast<double>(tasks));
            }
            Strip<Key> strip;
            const std::uint64_t end = std::min(cells.count, (task + 1) * task_cells_);
            for (std::uint64_t first = task * task_cells_; first < end; first += Strip<Key>::size) {
                read_strip(strip, view, cells.element.type, first);
                visit(strip, first, worker);
            }
        });
    }

    std::uint32_t threads_;
    std::uint64_t task_cells_;
    cpu::SimdLevel level_;
    core::Progress& progress_;
};

}  // namespace

std::unique_ptr<DevicePasses> passes_on_cpu(const core::Queue& queue, const Tactic& tactic, core::Progress& progress) {
    return std::make_unique<CpuPasses>(queue, tactic, progress);
}

std::uint64_t table_bytes_on_cpu(const core::Queue& queue, const Tactic& tactic, std::uint64_t cells,
                                 std::uint64_t bins) {
    const std::uint64_t table = bins * sizeof(Tally);
    const std::uint64_t threads = std::min(queue.units(), tactic.most_threads);
    const std::uint64_t workers = std::min(threads, divide_up(cells, tactic.task_cells));
    return std::max(table, std::min(workers * table, most_table_bytes));
}

}  // namespace heddle::algorithms::kmeans
