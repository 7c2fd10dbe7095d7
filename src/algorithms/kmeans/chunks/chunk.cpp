#include "algorithms/kmeans/chunks/chunk.hpp"

#include <cmath>
#include <utility>

#include "algorithms/kmeans/bands/gpu/worker.hpp"
#include "core/buffer.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// A GPU's kernels load so many bytes of a row at once.
constexpr std::uint64_t row_alignment = 16;

void pack_on_host(const std::vector<BandView>& views, heddle_type type, std::uint64_t count, void* rows,
                  std::uint32_t threads) {
    // Few enough rows to stay in the cache while one band after another is written.
    const std::uint64_t step = std::max<std::uint64_t>(16, 8192 / views.size());
    core::parallel_for(divide_up(count, step), threads, [&](std::uint64_t task, std::uint32_t) {
        const std::uint64_t first = task * step;
        const std::uint64_t length = std::min(step, count - first);
        if (type == HEDDLE_TYPE_FLOAT32) {
            read_rows(views, first, length, static_cast<float*>(rows) + (first * views.size()));
        } else {
            read_rows(views, first, length, static_cast<double*>(rows) + (first * views.size()));
        }
    });
}

bool is_in_form(const Form& form, const Stack& stack) {
    const Layer& layer = stack.layers.front();
    const bool has_marks = layer.cells.mask || std::isfinite(layer.cells.nodata.value_or(not_a_number()));
    return !form.has_rows ||
           (stack.layers.size() == 1 && (!layer.is_planar || layer.bands == 1) && layer.cells.type() == form.type &&
            !has_marks && layer.scale == 1 && layer.offset == 0 && form.least.empty());
}

bool is_reachable(const core::Queue& queue, const core::Array& array) {
    return is_cpu(queue) || (array.buffer != nullptr && array.buffer->address() % row_alignment == 0);
}

}  // namespace

bands::CatchingUp Chunk::catch_up_with(const Pass& pass, core::Queue& queue) {
    if (nearest.address() == nullptr) {
        nearest = Resident(queue.allocate(count * sizeof(double), core::Residence::device));
    }
    const bool is_related = std::exchange(lineage, pass.lineage) == pass.lineage;
    const std::uint32_t known = std::exchange(known_centres, pass.centre_count());
    if (is_related && known == known_centres) {
        return {bands::Update::none, 0};
    }
    if (is_related && known != 0 && known + 1 == known_centres) {
        return {bands::Update::with_centre, known};
    }
    return {known_centres == 0 ? bands::Update::no_centres : bands::Update::from_label, 0};
}

void Chunk::fill_in_rows(std::vector<Pick>& picks, const Form& form, core::Queue& queue) const {
    for (Pick& pick : picks) {
        const auto read = [&]<class Value>(std::vector<Value> row) {
            const std::uint64_t bytes = row.size() * sizeof(Value);
            values.read(queue, (pick.leader.cell - first) * bytes, row.data(), bytes);
            pick.row.assign(row.begin(), row.end());
        };
        if (pick.leader.cell - first < count) {
            form.type == HEDDLE_TYPE_FLOAT32 ? read(std::vector<float>(form.bands))
                                             : read(std::vector<double>(form.bands));
        }
    }
}

std::uint64_t bytes_per_cell(const Form& form) {
    const std::uint64_t beside = form.has_rows ? (form.is_weighted ? 24 : 16) : 1;
    return (form.bands * core::type_size(form.type)) + beside;
}

Loader::Loader(core::Queue& queue, const Form& form, const Stack& stack, bool may_borrow)
    : queue_(queue), form_(form), stack_(stack), may_borrow_(may_borrow) {
    if (is_cpu(queue) || stack.is_on_host()) {
        return;
    }
    // One device packs all of a row.
    for (Layer& layer : stack_.layers) {
        upload_if_on_host(layer.cells.values);
        if (layer.cells.mask) {
            upload_if_on_host(*layer.cells.mask);
        }
    }
    if (stack_.weights) {
        upload_if_on_host(*stack_.weights);
    }
}

void Loader::upload_if_on_host(core::Array& array) {
    if (array.buffer == nullptr) {
        core::upload(uploads_.emplace_back(core::create_buffer(queue_.shared_from_this(), array.element, array.count)),
                     array);
        array = {.buffer = &uploads_.back(), .element = array.element, .count = array.count};
    }
}

bool Loader::can_borrow(const core::Queue& queue, const Form& form, const Stack& stack) {
    return is_in_form(form, stack) && is_reachable(queue, stack.layers.front().cells.values);
}

Resident Loader::take(const core::Array& array, std::uint64_t first, std::uint64_t count) const {
    const std::uint64_t offset = first * array.element.size;
    const std::uint64_t bytes = count * array.element.size;
    if (may_borrow_ && is_reachable(queue_, array)) {
        return Resident::output(queue_, array).after(offset);
    }
    const Resident copy(queue_.allocate(bytes, core::Residence::device));
    if (array.buffer == nullptr) {
        queue_.upload(*copy.memory(), 0, {array.host + offset, bytes});
    } else {
        queue_.copy(*array.buffer->memory, array.buffer->offset + offset, *copy.memory(), 0, bytes);
    }
    return copy;
}

Resident Loader::pack(const std::vector<BandView>& views, heddle_type type, std::uint32_t count) const {
    const std::uint64_t bytes = count * views.size() * core::type_size(type);
    const Resident rows(queue_.allocate(bytes, core::Residence::device));
    if (is_cpu(queue_)) {
        pack_on_host(views, type, count, rows.address(), queue_.units());
    } else if (stack_.is_on_host()) {
        const auto packed = std::make_unique_for_overwrite<std::byte[]>(bytes);  // NOLINT(*-c-arrays)
        pack_on_host(views, type, count, packed.get(), core::hardware_threads());
        queue_.upload(*rows.memory(), 0, {packed.get(), bytes});
    } else {
        bands::pack_on_gpu(queue_, views, type, count, rows);
    }
    return rows;
}

Chunk Loader::load(std::uint64_t first, std::uint32_t count) const {
    Chunk chunk{.first = first, .count = count};
    const Cells& cells = stack_.layers.front().cells;
    if (is_in_form(form_, stack_)) {
        chunk.values = take(cells.values, first * form_.bands, std::uint64_t{count} * form_.bands);
        chunk.mask = cells.mask ? take(*cells.mask, first, count) : Resident();
    } else {
        std::vector<BandView> views = bands_of(stack_, first);
        for (std::size_t band = 0; band < form_.least.size(); ++band) {
            views[band].least = form_.least[band];
            views[band].greatest = form_.greatest[band];
        }
        chunk.values = pack(views, form_.type, count);
    }
    if (form_.is_weighted) {
        chunk.weights = pack({weights_of(stack_, first)}, HEDDLE_TYPE_FLOAT64, count);
    }
    return chunk;
}

}  // namespace heddle::algorithms::kmeans
