#include "algorithms/kmeans/bands/cpu/worker.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <optional>
#include <utility>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/bands/cpu/adder.hpp"
#include "algorithms/kmeans/bands/cpu/bounds.hpp"
#include "algorithms/kmeans/bands/cpu/drawing.hpp"
#include "algorithms/kmeans/bands/cpu/extremes.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::kmeans::bands {
namespace {

class CpuWorker final : public RowsWorker {
public:
    CpuWorker(core::Queue& queue, const Tactic& tactic)
        : queue_(queue), tactic_(tactic), level_(level_of(tactic)), threads_(queue.units()) {}

    void begin(const Pass& pass, bool sees_all) override {
        pass_ = &pass;
        sieve_.reset();
        summary_ = Summary::empty_for(pass);
        uses_bounds_ = tactic_.uses_bounds && sees_all && pass.question == Question::means;
        has_bounds_ = uses_bounds_ && bounds_.advance_to(pass);
        if (has_bounds_) {
            summary_.sums = std::exchange(bounds_.sums, {});
        }
    }

    void add(Chunk& chunk, core::Progress& progress) override {
        const RowsView rows = chunk.rows(pass_->form);
        if (pass_->question == Question::draw || pass_->question == Question::potentials) {
            draw(chunk, progress);
        } else if (uses_bounds_) {
            if (chunk.bounds.address() == nullptr) {
                chunk.bounds = Resident(queue_.allocate(chunk.count * sizeof(Bound), core::Residence::device));
            }
            add_with_bounds(rows, static_cast<Bound*>(chunk.bounds.address()), progress);
        } else {
            make_sieve();
            for_each_batch(rows.count, progress, [&](Thread& thread) {
                sieve_->label(rows, thread.batch, false);
                add_labelled(rows, thread);
            });
        }
    }

    void label(const Chunk& chunk, const Resident& labels, heddle_type type, core::Progress& progress) override {
        make_sieve();
        for_each_batch(chunk.count, progress, [&](Thread& thread) {
            Batch& batch = thread.batch;
            sieve_->label(chunk.rows(pass_->form), batch, false);
            if (type == HEDDLE_TYPE_UINT8) {
                std::copy_n(batch.labels.begin(), batch.count,
                            static_cast<std::uint8_t*>(labels.address()) + batch.cells[0]);
            } else {
                std::copy_n(batch.labels.begin(), batch.count,
                            static_cast<std::int32_t*>(labels.address()) + batch.cells[0]);
            }
        });
    }

    Summary finish() override {
        const auto carry_over = [](auto& share) {
            if (share) {
                share->finish();
                share.reset();
            }
        };
        for (Thread& thread : threads_) {
            carry_over(thread.sums);
            carry_over(thread.squares);
            carry_over(thread.extremes);
        }
        if (uses_bounds_) {
            bounds_.sums = summary_.sums;
        }
        return std::move(summary_);
    }

private:
    struct alignas(64) Thread {
        Batch batch;
        std::optional<Adder> sums;
        std::optional<Adder> squares;
        std::optional<Extremes> extremes;
        Summary part;  ///< Of a draw.
    };

    void make_sieve() {
        if (sieve_ == nullptr) {
            sieve_ = std::make_unique<CpuSieve>(*pass_, level_);
        }
    }

    /// Calls visit(first cell, end, thread) for stretches that are worth a task.
    template <class Visit>
    void for_each_stretch(std::uint32_t count, core::Progress& progress, const Visit& visit) {
        const std::uint64_t batches = std::clamp<std::uint64_t>((1U << 15) / (pass_->centres.size() + 512), 4, 32);
        const std::uint64_t step = Batch::capacity * (pass_->centres.size() > (1U << 20) ? 1 : batches);
        core::parallel_for(divide_up(count, step), queue_.units(), [&](std::uint64_t task, std::uint32_t worker) {
            progress.repeat();
            visit(static_cast<std::uint32_t>(task * step),
                  static_cast<std::uint32_t>(std::min<std::uint64_t>(count, (task + 1) * step)), threads_[worker]);
        });
    }

    /// Calls visit(thread), with neighbouring cells in its batch.
    template <class Visit>
    void for_each_batch(std::uint32_t count, core::Progress& progress, const Visit& visit) {
        for_each_stretch(count, progress, [&](std::uint32_t first, std::uint32_t end, Thread& thread) {
            for (; first < end; first += Batch::capacity) {
                thread.batch.count = std::min(Batch::capacity, end - first);
                std::iota(thread.batch.cells.begin(), thread.batch.cells.end(), first);
                visit(thread);
            }
        });
    }

    Adder& adder_in(std::optional<Adder>& adder, bool adds_squares) {
        if (!adder) {
            const std::uint32_t k = pass_->centre_count();
            const Grid& grid = adds_squares ? pass_->grid_of_squares : pass_->grid;
            std::int64_t* start = &summary_.sums[adds_squares ? pass_->grid.words_for(k) : 0];
            adder.emplace(Adder::Job{grid.table_at(start, k, grid.exponents.data()), k,
                                     pass_->form.type == HEDDLE_TYPE_FLOAT32, grid.has_float32_terms,
                                     adds_squares ? pass_->centres.data() : nullptr, level_});
        }
        return *adder;
    }

    void add_labelled(const RowsView& rows, Thread& thread) {
        const Batch& batch = thread.batch;
        const Labelled cells{std::span(batch.cells).first(batch.count), batch.labels.data()};
        if (pass_->question == Question::survey) {
            std::atomic_ref(summary_.sums[0]) += std::count(cells.labels, cells.labels + batch.count, 0);
        } else {
            adder_in(thread.sums, false).add(rows, cells);
        }
        if (pass_->question == Question::describe) {
            adder_in(thread.squares, true).add(rows, cells);
        }
        if (pass_->question != Question::means) {
            if (!thread.extremes) {
                thread.extremes.emplace(*pass_, summary_.peaks.data(), level_);
            }
            thread.extremes->add(rows, cells);
        }
    }

    void add_with_bounds(const RowsView& rows, Bound* bounds, core::Progress& progress) {
        make_sieve();
        for_each_stretch(rows.count, progress, [&](std::uint32_t cell, std::uint32_t end, Thread& thread) {
            Batch& batch = thread.batch;
            while (cell < end) {
                std::uint32_t count = 0;
                for (; cell < end && count < Batch::capacity; ++cell) {
                    batch.cells[count] = cell;
                    count += has_bounds_ && bounds_.holds(bounds[cell]) ? 0 : 1;
                }
                batch.count = count;
                sieve_->label(rows, batch, true);
                move_changed(rows, bounds, thread);
            }
        });
    }

    /// Moves the batch's cells whose label has changed from one cluster's sums to the other's.
    void move_changed(const RowsView& rows, Bound* bounds, Thread& thread) {
        Batch& batch = thread.batch;
        std::array<std::int32_t, Batch::capacity> before{};
        std::uint32_t changed = 0;
        for (std::uint32_t index = 0; index < batch.count; ++index) {
            const std::uint32_t cell = batch.cells[index];
            const std::int32_t label = batch.labels[index];
            before[changed] = has_bounds_ ? bounds[cell].label : no_label;
            bounds[cell] = {label, batch.leads[index]};
            batch.cells[changed] = cell;
            batch.labels[changed] = label;
            changed += before[changed] == label ? 0 : 1;
        }
        const auto cells = std::span(batch.cells).first(changed);
        adder_in(thread.sums, false).add(rows, {cells, before.data()}, -1);
        adder_in(thread.sums, false).add(rows, {cells, batch.labels.data()});
    }

    void draw(Chunk& chunk, core::Progress& progress) {
        const CatchingUp catching_up = chunk.catch_up_with(*pass_, queue_);
        if (catching_up.update == Update::from_label) {
            make_sieve();
        }
        for (Thread& thread : threads_) {
            thread.part = Summary::empty_for(*pass_);
        }
        for_each_batch(chunk.count, progress, [&](Thread& thread) {
            draw_on_cpu(*pass_, chunk, catching_up, sieve_.get(), level_, thread.batch, thread.part);
        });
        for (const Thread& thread : threads_) {
            summary_.merge(thread.part);
        }
        chunk.fill_in_rows(summary_.picks, pass_->form, queue_);
    }

    core::Queue& queue_;
    Tactic tactic_;
    cpu::SimdLevel level_;
    std::vector<Thread> threads_;
    const Pass* pass_ = nullptr;
    std::unique_ptr<CpuSieve> sieve_;
    Summary summary_;
    Bounds bounds_;
    bool uses_bounds_ = false;
    bool has_bounds_ = false;
};

}  // namespace

std::unique_ptr<RowsWorker> worker_on_cpu(core::Queue& queue, const Tactic& tactic) {
    return std::make_unique<CpuWorker>(queue, tactic);
}

}  // namespace heddle::algorithms::kmeans::bands
