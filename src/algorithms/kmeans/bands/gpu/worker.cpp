#include "algorithms/kmeans/bands/gpu/worker.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "algorithms/kmeans/bands/gpu/files.hpp"
#include "algorithms/kmeans/bands/gpu/labellers.hpp"
#include "algorithms/kmeans/bands/gpu/shapes.cuh"
#include "algorithms/kmeans/bands/rules/extremes.cuh"

namespace heddle::algorithms::kmeans::bands {
namespace {

/// A launch of a kernel that folds.
struct Folding {
    Slicing slicing;
    core::LaunchShape shape;
    bool has_groups;

    /// `bytes_per_word` is what a cluster needs for one column, beside a count.
    Folding(const core::Queue& queue, std::uint32_t cells, std::uint32_t clusters, std::uint32_t columns,
            std::uint64_t bytes_per_word, bool may_group = false) {
        constexpr std::uint64_t widest = 64;
        const std::uint64_t room = queue.device().info().max_shared_bytes / clusters;
        const std::uint64_t that_fit = room < 4 ? 0 : (room - 4) / bytes_per_word;
        // Whole sectors of a row, if the slices are several.
        const std::uint64_t width =
            columns <= std::min(widest, that_fit)
                ? columns
                : std::bit_floor(that_fit == 0 ? std::min<std::uint64_t>(columns, widest) : std::min(widest, that_fit));
        const std::uint64_t bytes_per_copy = (width * bytes_per_word) + 4;
        has_groups = may_group && columns % wide_group == 0 && that_fit >= wide_group;
        const std::uint64_t copies =
            std::min(divide_up(has_groups ? 32 * wide_group : 32, width), room / bytes_per_copy);
        slicing = {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(copies), clusters};

        const std::uint64_t slices = divide_up(columns, width);
        const std::uint64_t shared_bytes = copies * bytes_per_copy * clusters;
        const std::uint64_t blocks = std::max<std::uint64_t>(queue.units() / slices, 1);
        shape = line_of_blocks(std::min(blocks, divide_up(cells * width, std::uint64_t{8} * folding_threads)),
                               folding_threads, shared_bytes);
        shape.grid[1] = static_cast<std::uint32_t>(slices);
    }
};

class GpuWorker final : public RowsWorker {
public:
    GpuWorker(core::Queue& queue, const Tactic& tactic) : queue_(queue), tactic_(tactic) {}

    void begin(const Pass& pass, bool /*sees_all*/) override {
        pass_ = &pass;
        labeller_.reset();
        uploaded_.reset();
        picks_.assign(summary_size(pass).picks, {});
    }

    void add(Chunk& chunk, core::Progress& /*progress*/) override {
        start();
        if (pass_->question == Question::draw || pass_->question == Question::potentials) {
            draw(chunk);
            return;
        }
        const std::uint32_t k = pass_->centre_count();
        auto* sums = pointer_to<std::int64_t>(*summary_);
        const TableView table = pass_->grid.table_at(sums, k, uploaded_->exponents);
        if (pass_->question == Question::means && labeller().add(chunk, table)) {
            return;
        }
        const Resident labels = labels_of(chunk);
        if (pass_->question != Question::survey) {
            add_terms(chunk, labels, table, pass_->grid, nullptr);
        }
        if (pass_->question == Question::describe) {
            const Grid& grid = pass_->grid_of_squares;
            add_terms(chunk, labels, grid.table_at(sums + pass_->grid.words_for(k), k, uploaded_->exponents_of_squares),
                      grid, uploaded_->centres.values);
        }
        if (pass_->question != Question::means) {
            const std::uint32_t columns = pass_->form.columns();
            const Folding folding(queue_, chunk.count, k, columns, extreme_count * sizeof(std::uint64_t));
            launch_on(chunk, "find_extremes", folding.shape, labels.address(), folding.slicing, columns, peaks(),
                      pass_->question == Question::survey ? sums : nullptr);
        }
    }

    void label(const Chunk& chunk, const Resident& labels, heddle_type type, core::Progress& /*progress*/) override {
        start();
        if (type == HEDDLE_TYPE_INT32) {
            labeller().label(chunk, labels);
        } else {
            general().launch("narrow_labels", threads_for(chunk.count, usual_threads), {labels.memory()},
                             labels_of(chunk).address(), chunk.count, labels.address());
        }
    }

    Summary finish() override {
        Summary summary = Summary::empty_for(*pass_);
        if (uploaded_ != nullptr) {
            const auto sums = std::as_writable_bytes(std::span(summary.sums));
            download(0, sums);
            download(sums.size(), std::as_writable_bytes(std::span(summary.peaks)));
        }
        summary.picks = std::move(picks_);
        return summary;
    }

    /// A large table takes the host longer to fetch and divide than the GPU took to fill it.
    std::vector<double> finish_as_means(const Pass& pass) override {
        if (pass.centres.size() < 1024) {
            return Worker::finish_as_means(pass);
        }
        const auto memory = queue_.allocate(std::span(pass.centres).size_bytes(), core::Residence::host);
        general().launch(
            "find_means", threads_for(pass.centres.size(), usual_threads), {},
            pass.grid.table_at(pointer_to<std::int64_t>(*summary_), pass.centre_count(), uploaded_->exponents),
            pass.centre_count(), pass.form.bands, memory->address());
        std::vector<double> means(pass.centres.size());
        queue_.wait();
        std::memcpy(means.data(), memory->host(), std::span(means).size_bytes());
        return means;
    }

private:
    /// At the first chunk, since a pass may find all of them in other processes.
    void start() {
        if (uploaded_ == nullptr) {
            const SummarySize size = summary_size(*pass_);
            summary_ = zeroed(queue_, 8 * std::max<std::uint64_t>(size.sums + size.peaks, 1));
            uploaded_ = std::make_unique<UploadedPass>(queue_, *pass_);
        }
    }

    std::uint64_t* peaks() const { return pointer_to<std::uint64_t>(*summary_, summary_size(*pass_).sums); }
    CudaKernels general() const { return {queue_, general_files(), pass_->form.type}; }

    void download(std::uint64_t offset, std::span<std::byte> bytes) {
        if (!bytes.empty()) {
            queue_.download(*summary_, offset, bytes);
        }
    }

    /// The chunk's rows are the first argument.
    template <class... Arguments>
    void launch_on(const Chunk& chunk, const char* name, const core::LaunchShape& shape, Arguments... arguments) const {
        general().launch(name, shape, {chunk.values.memory(), chunk.weights.memory()}, chunk.rows(pass_->form),
                         arguments...);
    }

    GpuLabeller& labeller() {
        if (labeller_ == nullptr) {
            labeller_ = labeller_for(queue_, tactic_, *pass_, *uploaded_);
        }
        return *labeller_;
    }

    Resident labels_of(const Chunk& chunk) {
        const Resident labels(queue_.allocate(chunk.count * sizeof(std::int32_t), core::Residence::device));
        labeller().label(chunk, labels);
        return labels;
    }

    void add_terms(const Chunk& chunk, const Resident& labels, const TableView& table, const Grid& grid,
                   const double* centres) {
        const std::uint64_t places = grid.has_float32_terms ? busy_places<float> : busy_places<double>;
        const Folding folding(queue_, chunk.count, pass_->centre_count(), table.columns, places * sizeof(std::int32_t),
                              grid.has_float32_terms);
        if (grid.has_float32_terms) {
            launch_on(chunk, folding.has_groups ? "add_float32_groups" : "add_float32_terms", folding.shape,
                      labels.address(), folding.slicing, table);
        } else {
            launch_on(chunk, "add_float64_terms", folding.shape, labels.address(), folding.slicing, table, centres);
        }
    }

    /// With a row of blocks for each of `height` jobs.
    core::LaunchShape striding(const Chunk& chunk, std::uint32_t height) const {
        const std::uint64_t blocks = std::max(8 * queue_.units() / height, 1U);
        core::LaunchShape shape =
            line_of_blocks(std::min(divide_up(chunk.count, usual_threads), blocks), usual_threads);
        shape.grid[1] = height;
        return shape;
    }

    void draw(Chunk& chunk) {
        if (const CatchingUp step = chunk.catch_up_with(*pass_, queue_); step.update != Update::none) {
            const Resident labels = step.update == Update::from_label ? labels_of(chunk) : Resident();
            launch_on(chunk, "update_nearest", striding(chunk, 1), uploaded_->centres, step, labels.address(),
                      chunk.nearest.address());
        }
        if (pass_->question == Question::potentials) {
            launch_on(chunk, "add_potentials", striding(chunk, pass_->candidate_count()), uploaded_->candidates,
                      chunk.nearest.address(), pass_->units_per_mass, summary_->address());
            return;
        }
        const core::LaunchShape shape = striding(chunk, pass_->races.count);
        std::vector<Leader> leaders(std::size_t{shape.grid[0]} * shape.grid[1]);
        const auto memory = queue_.allocate(std::span(leaders).size_bytes(), core::Residence::device);
        launch_on(chunk, "run_races", shape, chunk.first, pass_->races, chunk.nearest.address(), memory->address(),
                  peaks());
        queue_.download(*memory, 0, std::as_writable_bytes(std::span(leaders)));
        for (std::size_t index = 0; index < leaders.size(); ++index) {
            if (Leader& leader = picks_[index / shape.grid[0]].leader; leader.is_beaten_by(leaders[index])) {
                leader = leaders[index];
            }
        }
        chunk.fill_in_rows(picks_, pass_->form, queue_);
    }

    core::Queue& queue_;
    Tactic tactic_;
    const Pass* pass_ = nullptr;
    std::unique_ptr<UploadedPass> uploaded_;
    std::unique_ptr<GpuLabeller> labeller_;
    std::shared_ptr<core::Memory> summary_;  ///< The sums, and then the peaks.
    std::vector<Pick> picks_;
};

}  // namespace

std::unique_ptr<RowsWorker> worker_on_gpu(core::Queue& queue, const Tactic& tactic) {
    return std::make_unique<GpuWorker>(queue, tactic);
}

void pack_on_gpu(core::Queue& queue, std::span<const BandView> views, heddle_type type, std::uint32_t count,
                 const Resident& rows) {
    CudaKernels(queue, general_files(), type)
        .launch("pack", threads_for(count * views.size(), usual_threads), {},
                copy_of(queue, std::as_bytes(views))->address(), static_cast<std::uint32_t>(views.size()), count,
                rows.address());
}

}  // namespace heddle::algorithms::kmeans::bands
