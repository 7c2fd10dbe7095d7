#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <ranges>
#include <span>
#include <utility>

#include "algorithms/cells/cuda_kernels.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/kmeans/passes/shapes.cuh"

namespace heddle::algorithms::kmeans {
namespace {

constexpr auto files = std::to_array<EmbeddedFile>({
    {
        "heddle/kmeans.cu",
#include "embedded/algorithms/kmeans/passes/kernels.cu.inc"
    },
    {
        "algorithms/kmeans/passes/bins.cuh",
#include "embedded/algorithms/kmeans/passes/bins.cuh.inc"
    },
    {
        "algorithms/kmeans/passes/bin_cache.cuh",
#include "embedded/algorithms/kmeans/passes/bin_cache.cuh.inc"
    },
    {
        "algorithms/kmeans/passes/sifting.cuh",
#include "embedded/algorithms/kmeans/passes/sifting.cuh.inc"
    },
    {
        "algorithms/kmeans/passes/striding.cuh",
#include "embedded/algorithms/kmeans/passes/striding.cuh.inc"
    },
    {
        "algorithms/kmeans/passes/shapes.cuh",
#include "embedded/algorithms/kmeans/passes/shapes.cuh.inc"
    },
});

constexpr std::uint64_t directory_bytes = Lookup::slots * sizeof(Entry);
constexpr std::uint64_t cells_per_thread = 16;

constexpr Labelling no_thresholds{};

/// Labels that were written before the cuts were final.
struct Draft {
    Labelling labelling;
    std::vector<Window> windows;
    ResidentCells gathered;
    Resident positions;

    /// Whether all the cells that `final` labels otherwise were gathered.
    bool can_become(const Labelling& final) const {
        const auto is_covered = [&](std::uint32_t cut) {
            const auto [below, last] = std::minmax(labelling.thresholds[cut], final.thresholds[cut]);
            const auto window = std::ranges::lower_bound(windows, last, {}, &Window::last);
            return below == last || (window != windows.end() && window->first <= below + 1);
        };
        return final.count == labelling.count && std::ranges::all_of(std::views::iota(0U, final.count), is_covered);
    }
};

LabelView view_of(const Labels& labels, std::uint64_t first = 0) {
    const bool is_narrow = labels.type == HEDDLE_TYPE_UINT8;
    return {labels.values.after(first * (is_narrow ? 1 : 4)).address(), is_narrow};
}

class GpuPasses final : public DevicePasses {
public:
    GpuPasses(core::Queue& queue, const Tactic& tactic, heddle_type cell_type, core::Progress& progress)
        : queue_(queue), tactic_(tactic), kernels_(queue, files, cell_type), progress_(progress) {}

    std::vector<std::uint64_t> sample(const ResidentCells& cells) override {
        std::vector<std::uint64_t> keys(sample_size);
        const auto memory = queue_.allocate(std::span(keys).size_bytes(), core::Residence::host);
        kernels_.launch("sample", line_of_blocks(sample_size / stream_threads, stream_threads),
                        {cells.values.memory(), cells.mask.memory()}, cells.view(), memory->address());
        queue_.wait();
        std::memcpy(keys.data(), memory->host(), std::span(keys).size_bytes());
        return keys;
    }

    std::vector<Tally> tally(const ResidentCells& cells, const WindowTable& table) override {
        foreseen_.reset();
        const bool is_wide = cells.element.type == HEDDLE_TYPE_FLOAT64;
        const std::uint64_t bin_bytes = is_wide ? sizeof(CachedBin<std::uint64_t>) : sizeof(CachedBin<std::uint32_t>);
        const std::uint32_t threads = is_wide ? tally_threads<std::uint64_t> : tally_threads<std::uint32_t>;
        const std::uint64_t that_fit = (queue_.device().info().max_shared_bytes - directory_bytes) / bin_bytes;
        const auto most_slots =
            static_cast<std::uint32_t>(std::bit_floor(std::min<std::uint64_t>(that_fit, tactic_.most_cached_bins)));
        const std::uint32_t slots = std::min(std::bit_ceil(table.bins()), most_slots);

        const DeviceTable device_table = upload(&table, table.lookup(), no_thresholds);
        // One more, whose count is what the last gathering found. To read that apart, the host would wait twice.
        const auto memory = zeroed(queue_, (table.bins() + 1) * sizeof(Tally));
        const auto [counter, due] = std::exchange(unchecked_, {});
        if (counter != nullptr) {
            queue_.copy(*counter, 0, *memory, table.bins() * sizeof(Tally), sizeof due);
        }
        for_each_launch(cells, [&](const CellView& view, std::uint64_t) {
            kernels_.launch(table.bins() <= slots ? "tally_few_bins" : "tally_many_bins",
                            shape_for(view, threads, tactic_.tally_blocks_per_unit, slots * bin_bytes),
                            {cells.values.memory(), cells.mask.memory()}, view, device_table.lookup, slots,
                            table.grouped_bins(), memory->address());
        });
        std::vector<Tally> tallies(table.bins() + 1);
        queue_.download(*memory, 0, std::as_writable_bytes(std::span(tallies)));
        check_unchanged(tallies.back().count == due);
        tallies.pop_back();
        return tallies;
    }

    void gather(const ResidentCells& cells, const WindowTable& table, const ResidentCells& into) override {
        Labels labels{};
        Resident positions;
        // With their positions, the gathered cells take no more room than a copy may.
        const std::uint64_t bytes = into.count * (cells.element.size + sizeof(std::uint32_t));
        if (foreseen_ && cells.count <= most_cells_per_launch &&
            bytes <= cells.count * cells.element.size / least_shrinking) {
            if (auto memory = allocate_if_possible(queue_, into.count * sizeof(std::uint32_t))) {
                positions = Resident(std::move(memory));
                labels = foreseen_->second;
                draft_ = {foreseen_->first, table.windows(), into, positions};
            }
        }
        const DeviceTable device_table =
            upload(&table, table.lookup(), positions.memory() != nullptr ? draft_->labelling : no_thresholds);
        sift(cells, device_table, labels,
             {into.values.address(), static_cast<std::uint32_t*>(positions.address()), into.count, device_table.found});
        unchecked_ = {device_table.memory, into.count};
    }

    void foresee(const Labelling& likely, const Labels& labels) override { foreseen_ = {likely, labels}; }

    void label(const ResidentCells& cells, const Labelling& labelling, const Labels& labels) override {
        if (draft_ && draft_->can_become(labelling)) {
            mend(*draft_, labelling, labels);
            return;
        }
        const KeyRange busy = labelling.count == 0
                                  ? KeyRange{}
                                  : KeyRange{labelling.thresholds[0], labelling.thresholds[labelling.count - 1]};
        sift(cells, upload(nullptr, slots_over(busy), labelling), labels, {});
    }

private:
    struct DeviceTable {
        std::shared_ptr<core::Memory> memory;
        std::uint64_t* found;     ///< Zero, and first in the memory.
        std::uint64_t labelling;  ///< Its address.
        Lookup lookup;
    };

    /// All in one copy, since each costs a round of the driver.
    DeviceTable upload(const WindowTable* table, Lookup lookup, const Labelling& labelling) {
        std::vector<std::byte> bytes(sizeof(std::uint64_t));
        const auto append = [&](const auto& items) {
            const auto added = std::as_bytes(std::span(items));
            bytes.insert(bytes.end(), added.begin(), added.end());
            return bytes.size() - added.size();
        };
        const std::uint64_t labelling_at = append(std::span(&labelling, 1));
        const std::uint64_t directory_at = table == nullptr ? 0 : append(std::span(lookup.directory, Lookup::slots));
        const std::uint64_t windows_at = table == nullptr ? 0 : append(table->windows());
        const auto memory = copy_of(queue_, bytes);
        if (table != nullptr) {
            lookup.directory = std::bit_cast<const Entry*>(memory->address() + directory_at);
            lookup.windows = std::bit_cast<const Window*>(memory->address() + windows_at);
        }
        return {memory, std::bit_cast<std::uint64_t*>(memory->address()), memory->address() + labelling_at, lookup};
    }

    void sift(const ResidentCells& cells, const DeviceTable& table, const Labels& labels, const Gathering& into) {
        for_each_launch(cells, [&](const CellView& view, std::uint64_t first) {
            kernels_.launch("sift_cells", shape_for(view, stream_threads, 20),
                            {cells.values.memory(), cells.mask.memory(), labels.values.memory()}, view, table.lookup,
                            table.labelling, view_of(labels, first), into);
        });
    }

    void mend(const Draft& draft, const Labelling& labelling, const Labels& labels) {
        const std::array both{draft.labelling, labelling};
        const auto memory = copy_of(queue_, std::as_bytes(std::span(both)));
        const Gathering gathered{draft.gathered.values.address(),
                                 static_cast<std::uint32_t*>(draft.positions.address()), draft.gathered.count, nullptr};
        kernels_.launch("mend_labels", shape_for(draft.gathered.view(), stream_threads, 16), {labels.values.memory()},
                        gathered, memory->address(), view_of(labels));
    }

    core::LaunchShape shape_for(const CellView& view, std::uint32_t threads, std::uint64_t blocks_per_unit,
                                std::uint64_t shared_bytes = 0) const {
        const std::uint64_t needed = divide_up(view.count, threads * cells_per_thread);
        return line_of_blocks(std::min(needed, blocks_per_unit * queue_.units()), threads, shared_bytes);
    }

    /// Calls launch(view, its first cell).
    template <class Launch>
    void for_each_launch(const ResidentCells& cells, const Launch& launch) {
        for (std::uint64_t first = 0; first < cells.count; first += most_cells_per_launch) {
            if (first != 0) {
                queue_.wait();
                progress_.report(static_cast<double>(first) / static_cast<double>(cells.count));
            }
            launch(cells.view(first, most_cells_per_launch), first);
        }
    }

    core::Queue& queue_;
    Tactic tactic_;
    CudaKernels kernels_;
    core::Progress& progress_;
    std::optional<std::pair<Labelling, Labels>> foreseen_;
    std::optional<Draft> draft_;
    std::pair<std::shared_ptr<core::Memory>, std::uint64_t> unchecked_;  ///< A gathering's counter, and its due count.
};

}  // namespace

std::span<const EmbeddedFile> cuda_files() {
    return files;
}

void compile_passes(core::Queue& queue, heddle_type cell_type) {
    const CudaKernels kernels(queue, files, cell_type);
}

std::unique_ptr<DevicePasses> passes_on_gpu(core::Queue& queue, const Tactic& tactic, heddle_type cell_type,
                                            core::Progress& progress) {
    return std::make_unique<GpuPasses>(queue, tactic, cell_type, progress);
}

}  // namespace heddle::algorithms::kmeans
