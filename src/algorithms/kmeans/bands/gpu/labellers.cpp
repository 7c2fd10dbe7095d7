#include "algorithms/kmeans/bands/gpu/labellers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "algorithms/kmeans/bands/gpu/files.hpp"
#include "algorithms/kmeans/bands/gpu/shapes.cuh"

namespace heddle::algorithms::kmeans::bands {
namespace {

class FusedLabeller final : public GpuLabeller {
public:
    FusedLabeller(core::Queue& queue, const Tactic& tactic, const Pass& pass, const UploadedPass& uploaded)
        : tactic_(tactic),
          pass_(pass),
          uploaded_(uploaded),
          units_(queue.units()),
          // In fours, so that a range of k needs few compiles.
          centres_(static_cast<std::uint32_t>(divide_up(pass.most_centres, 4) * 4)),
          // A pass with no grid only labels, and takes the kernel that its fit will most likely need.
          has_float32_terms_(pass.grid.places == 0 ? pass.form.type == HEDDLE_TYPE_FLOAT32 && !pass.form.is_weighted
                                                   : pass.grid.has_float32_terms),
          bytes_per_copy_(4 * (centres_ + 1) * (1 + (places() * pass.form.columns()))),
          copies_(std::bit_floor(std::min(32U, usual_shared_bytes / bytes_per_copy_))),
          kernels_(queue, fused_files(), pass.form.type,
                   {fmt::format("BANDS={}", pass.form.bands), fmt::format("CENTRES={}", centres_),
                    fmt::format("WEIGHTED={:d}", pass.form.is_weighted), fmt::format("COPIES={}", copies_),
                    has_float32_terms_ ? "TERM=float" : "TERM=double"}) {
        const Frame& frame = uploaded.frame;
        const auto index_bits = static_cast<std::uint32_t>(std::bit_width(centres_ - 1));
        sieve_.margin = frame.float32_margin(index_bits);
        sieve_.marks = {~0U << index_bits};
        double greatest_norm = 0;
        for (std::uint32_t centre = 0; centre < centres_; ++centre) {
            const double norm = place_centre(pass.centres_view(), frame.view(sieve_.margin), centre,
                                             [&](std::uint32_t band, float g) { sieve_.centres[centre][band] = g; });
            sieve_.constants[centre] = centre < pass.centre_count() ? sieve_.margin.constant_for(norm) : worst_score;
            greatest_norm = std::max(greatest_norm, norm);
        }
        sieve_.widest_margin = WidestMargin::of(sieve_.margin, static_cast<float>(greatest_norm));
        fill(sieve_.narrow);
        fill(sieve_.wide);
    }

    void label(const Chunk& chunk, const Resident& labels) override {
        kernels_.launch("label_fused", line_of_blocks(blocks_for(chunk, tactic_.cells_per_block), usual_threads),
                        {chunk.values.memory(), labels.memory()}, chunk.rows(pass_.form), sieve_, uploaded_.norms,
                        uploaded_.centres, labels.address());
    }

    bool add(const Chunk& chunk, const TableView& table) override {
        const std::uint32_t most_cells = std::min(tactic_.cells_per_block, most_digits_in_word * copies_);
        kernels_.launch(
            "add_fused",
            line_of_blocks(blocks_for(chunk, most_cells), usual_threads, std::uint64_t{bytes_per_copy_} * copies_),
            {chunk.values.memory(), chunk.weights.memory()}, chunk.rows(pass_.form), sieve_, uploaded_.norms,
            uploaded_.centres, table);
        return true;
    }

private:
    /// Every GPU has this much for a block, and a recent one for several.
    static constexpr std::uint32_t usual_shared_bytes = 47 * 1024;

    std::uint32_t places() const { return has_float32_terms_ ? busy_places<float> : busy_places<double>; }

    template <class Real>
    void fill(FusedBands<Real>& bands) const {
        std::ranges::copy(uploaded_.frame.origin, bands.origin);
        std::ranges::copy(uploaded_.frame.gains, bands.gains);
        const TableView table{.exponents = pass_.grid.exponents.data()};
        for (std::uint32_t place = 0; place < busy_places<Real>; ++place) {
            for (std::uint32_t column = 0; column < pass_.grid.exponents.size(); ++column) {
                bands.rounders[place][column] = rounder_for<Real>(table.exponent(place, column));
            }
        }
    }

    std::uint64_t blocks_for(const Chunk& chunk, std::uint32_t most_cells) const {
        const auto row_bytes = static_cast<std::uint32_t>(pass_.form.bands * core::type_size(pass_.form.type));
        const std::uint32_t tile = usual_threads * fused_batch_for(row_bytes);
        const std::uint64_t tiles = divide_up(chunk.count, tile);
        return std::max(divide_up(tiles, most_cells / tile), std::min(tiles, std::uint64_t{8} * units_));
    }

    const Tactic& tactic_;
    const Pass& pass_;
    const UploadedPass& uploaded_;
    std::uint32_t units_;
    std::uint32_t centres_;
    bool has_float32_terms_;
    std::uint32_t bytes_per_copy_;
    std::uint32_t copies_;
    CudaKernels kernels_;
    FusedSieve sieve_{};
};

/// Room on the GPU for centres that a kernel places.
struct Placing {
    Placing(core::Queue& queue, std::uint32_t centres, std::uint32_t tile, std::uint64_t bytes_per_centre) {
        const std::uint64_t tiles = divide_up(centres, tile);
        count = tiles * tile;
        memory = queue.allocate(count * (8 + bytes_per_centre), core::Residence::device);
        placed = {pointer_to<float>(*memory, 2 * count), pointer_to<float>(*memory), pointer_to<float>(*memory, count),
                  static_cast<std::uint32_t>(tiles)};
    }

    std::uint64_t count;
    std::shared_ptr<core::Memory> memory;
    PlacedCentres placed{};
};

class PlainLabeller final : public GpuLabeller {
public:
    PlainLabeller(core::Queue& queue, const Pass& pass, const UploadedPass& uploaded)
        : form_(pass.form),
          centres_(uploaded.centres),
          frame_{uploaded.origin, uploaded.gains, uploaded.frame.float32_margin()},
          placing_(queue, centres_.count, plain_tile, form_.bands * sizeof(float)),
          kernels_(queue, general_files(), form_.type) {
        kernels_.launch("place_plainly", threads_for(placing_.count, usual_threads), {}, centres_, frame_,
                        placing_.placed);
    }

    void label(const Chunk& chunk, const Resident& labels) override {
        kernels_.launch("label_plainly", threads_for(chunk.count, usual_threads),
                        {chunk.values.memory(), labels.memory()}, chunk.rows(form_), placing_.placed, frame_, centres_,
                        labels.address());
    }

private:
    const Form& form_;
    CentresView centres_;
    FrameView frame_;
    Placing placing_;
    CudaKernels kernels_;
};

class TensorLabeller final : public GpuLabeller {
public:
    TensorLabeller(core::Queue& queue, const Pass& pass, const UploadedPass& uploaded)
        : queue_(queue),
          form_(pass.form),
          centres_(uploaded.centres),
          margin_(uploaded.frame.float16_margin(tensor_index_bits)),
          placing_(queue, centres_.count, tensor_tile, std::uint64_t{2} * Slabs::of(form_.bands).bands()),
          frame_(queue.allocate(2 * sizeof(double) * Slabs::of(form_.bands).bands(), core::Residence::device)),
          kernels_(queue, tensor_files(), form_.type, {fmt::format("BANDS={}", form_.bands)}) {
        kernels_.launch("place_for_tensors", threads_for(32 * placing_.count, usual_threads), {}, centres_,
                        FrameView{uploaded.origin, uploaded.gains, margin_}, placing_.placed, frame_->address());
    }

    void label(const Chunk& chunk, const Resident& labels) override {
        const auto doubts = queue_.allocate(chunk.count * sizeof(Doubt), core::Residence::device);
        const auto count = zeroed(queue_, sizeof(std::uint32_t));
        const core::LaunchShape shape = threads_for(chunk.count, usual_threads);
        kernels_.launch("label_on_tensors", shape, {chunk.values.memory(), labels.memory()}, chunk.rows(form_),
                        placing_.placed, frame_->address(), margin_, Marks{~0U << tensor_index_bits}, labels.address(),
                        doubts->address(), count->address());
        kernels_.launch("settle_doubts", line_of_blocks(std::min(shape.grid[0], 16 * queue_.units()), usual_threads),
                        {chunk.values.memory(), labels.memory()}, chunk.rows(form_), placing_.placed, frame_->address(),
                        centres_, labels.address(), doubts->address(), count->address());
    }

private:
    core::Queue& queue_;
    const Form& form_;
    CentresView centres_;
    Margin margin_;
    Placing placing_;
    std::shared_ptr<core::Memory> frame_;
    CudaKernels kernels_;
};

}  // namespace

UploadedPass::UploadedPass(core::Queue& queue, const Pass& pass) : frame(pass) {
    std::array<float, most_fused_centres> own_norms{};
    for (std::uint32_t centre = 0; pass.centre_count() <= own_norms.size() && centre < pass.centre_count(); ++centre) {
        own_norms[centre] =
            static_cast<float>(place_centre(pass.centres_view(), frame.view({}), centre, [](std::uint32_t, float) {}));
    }
    // The widest types first, so that each part is aligned. Many centres go by themselves, which spares a copy.
    const bool goes_alone = pass.centres.size() > 4096;
    const std::uint64_t start = goes_alone ? std::span(pass.centres).size_bytes() : 0;
    std::vector<std::byte> bytes;
    const auto append = [&](const auto& values) {
        const std::span more = std::as_bytes(std::span(values));
        bytes.insert(bytes.end(), more.begin(), more.end());
        return start + bytes.size() - more.size();
    };
    const std::array offsets{goes_alone ? 0 : append(pass.centres),
                             append(pass.factors),
                             append(pass.candidates),
                             append(frame.origin),
                             append(frame.gains),
                             append(pass.grid.exponents),
                             append(pass.grid_of_squares.exponents),
                             append(own_norms)};
    memory = queue.allocate(start + bytes.size(), core::Residence::device);
    if (goes_alone) {
        queue.upload(*memory, 0, std::as_bytes(std::span(pass.centres)));
    }
    queue.upload(*memory, start, bytes);

    const auto* offset = offsets.begin();
    const auto place = [&]<class T>(const T*& pointer) {
        pointer = std::bit_cast<const T*>(memory->address() + *offset++);
    };
    centres = pass.centres_view();
    place(centres.values);
    place(centres.factors);
    candidates = {nullptr, centres.factors, pass.candidate_count(), centres.bands};
    place(candidates.values);
    place(origin);
    place(gains);
    place(exponents);
    place(exponents_of_squares);
    place(norms);
}

std::unique_ptr<GpuLabeller> labeller_for(core::Queue& queue, const Tactic& tactic, const Pass& pass,
                                          const UploadedPass& uploaded) {
    switch (tactic.labeller) {
        case Labeller::fused: return std::make_unique<FusedLabeller>(queue, tactic, pass, uploaded);
        case Labeller::tensor: return std::make_unique<TensorLabeller>(queue, pass, uploaded);
        case Labeller::plain: break;
    }
    return std::make_unique<PlainLabeller>(queue, pass, uploaded);
}

}  // namespace heddle::algorithms::kmeans::bands
