#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <span>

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
        "algorithms/kmeans/passes/shapes.cuh",
#include "embedded/algorithms/kmeans/passes/shapes.cuh.inc"
    },
});

constexpr std::uint64_t directory_bytes = Lookup::slots * sizeof(Entry);
constexpr std::uint64_t cells_per_thread = 16;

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
        const std::uint64_t bin_bytes = cells.element.type == HEDDLE_TYPE_FLOAT64 ? sizeof(CachedBin<std::uint64_t>)
                                                                                  : sizeof(CachedBin<std::uint32_t>);
        const std::uint64_t that_fit = (queue_.device().info().max_shared_bytes - directory_bytes) / bin_bytes;
        const auto most_slots =
            static_cast<std::uint32_t>(std::bit_floor(std::min<std::uint64_t>(that_fit, tactic_.most_cached_bins)));
        const std::uint32_t slots = std::min(std::bit_ceil(table.bins()), most_slots);

        const DeviceTable device_table = upload(table);
        const auto memory = zeroed(queue_, table.bins() * sizeof(Tally));
        for_each_launch(cells, [&](const CellView& view, std::uint64_t) {
            kernels_.launch(table.bins() <= slots ? "tally_few_bins" : "tally_many_bins",
                            shape_for(view, tally_threads, tactic_.tally_blocks_per_unit, slots * bin_bytes),
                            {cells.values.memory(), cells.mask.memory()}, view, device_table.lookup, slots,
                            memory->address());
        });
        std::vector<Tally> tallies(table.bins());
        queue_.download(*memory, 0, std::as_writable_bytes(std::span(tallies)));
        return tallies;
    }

    std::uint64_t gather(const ResidentCells& cells, const WindowTable& table, const ResidentCells& into) override {
        std::uint64_t found = 0;
        const DeviceTable device_table = upload(table);
        const auto counter = zeroed(queue_, sizeof found);
        for_each_launch(cells, [&](const CellView& view, std::uint64_t) {
            kernels_.launch("gather", shape_for(view, stream_threads, 24), {cells.values.memory(), cells.mask.memory()},
                            view, device_table.lookup, into.values.address(), into.count, counter->address());
        });
        queue_.download(*counter, 0, std::as_writable_bytes(std::span(&found, 1)));
        return found;
    }

    void label(const ResidentCells& cells, const Labelling& labelling, const Resident& labels,
               heddle_type type) override {
        const auto memory = copy_of(queue_, std::as_bytes(std::span(&labelling, 1)));
        const bool is_narrow = type == HEDDLE_TYPE_UINT8;
        for_each_launch(cells, [&](const CellView& view, std::uint64_t first) {
            kernels_.launch(is_narrow ? "label_uint8" : "label_int32", shape_for(view, stream_threads, 24),
                            {cells.values.memory(), cells.mask.memory(), labels.memory()}, view, memory->address(),
                            static_cast<std::byte*>(labels.address()) + (first * (is_narrow ? 1 : 4)));
        });
    }

private:
    struct DeviceTable {
        std::shared_ptr<core::Memory> memory;
        Lookup lookup;
    };

    DeviceTable upload(const WindowTable& table) {
        Lookup lookup = table.lookup();
        const auto windows = std::as_bytes(std::span(table.windows()));
        std::vector<std::byte> bytes(directory_bytes + windows.size());
        std::memcpy(bytes.data(), lookup.directory, directory_bytes);
        std::ranges::copy(windows, bytes.begin() + directory_bytes);
        const auto memory = copy_of(queue_, bytes);
        lookup.directory = std::bit_cast<const Entry*>(memory->address());
        lookup.windows = std::bit_cast<const Window*>(memory->address() + directory_bytes);
        return {memory, lookup};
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
