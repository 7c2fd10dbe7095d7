#include "cuda/staging.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/thread_pool.hpp"

namespace heddle::cuda {
namespace {

constexpr std::size_t slot_bytes = std::size_t{2} << 20;
constexpr std::size_t smallest_piece = std::size_t{256} << 10;
// One thread already overlaps an upload's pieces, and more gain nothing below this.
constexpr std::size_t upload_bytes_per_thread = std::size_t{1} << 20;
// On an H200, a download takes 40% longer with 8 threads, and 4% less with 16.
constexpr std::uint32_t most_threads = 12;
// Each thread fills one slot while the link empties another.
constexpr std::size_t enough_slots = std::size_t{2} * most_threads;

}  // namespace

Staging::Slot::Slot(Context& context) : copied(context, event_untimed) {
    context.check(context.api().cuMemHostAlloc(&memory, slot_bytes, 0), "pin host memory for a copy");
}

void Staging::take_slot(const Stream& stream, Slots& taken) {
    std::unique_lock lock(mutex_);
    auto slot = std::ranges::find_if(slots_, [](const Slot& held) { return held.copied.mark().is_known_finished(); });
    if (slot == slots_.end() && !slots_.empty() && slots_.front().copied.is_done()) {
        slot = slots_.begin();
    }
    if (slot == slots_.end() && slot_count_ >= enough_slots) {
        // Never another stream's: its copy may stand behind a long kernel.
        slot = std::ranges::find(slots_, &stream, [](const Slot& held) { return held.copied.mark().stream; });
    }
    if (slot != slots_.end()) {
        taken.splice(taken.end(), slots_, slot);
        return;
    }
    lock.unlock();
    taken.emplace_back(context_);
    lock.lock();
    ++slot_count_;
}

template <class Copy>
void Staging::for_each_piece(const Stream& stream, std::size_t bytes, std::size_t bytes_per_thread, const Copy& copy) {
    const auto useful = static_cast<std::uint32_t>(std::min<std::size_t>(bytes / bytes_per_thread, most_threads));
    const std::uint32_t threads = useful <= 1 ? 1 : std::min(useful, core::hardware_threads());
    const std::size_t piece = std::clamp(std::bit_floor(bytes / most_threads), smallest_piece, slot_bytes);
    core::parallel_for((bytes + piece - 1) / piece, threads, [&](std::uint64_t index, std::uint32_t /*worker*/) {
        const Context::Scope scope(context_);
        Slots taken;
        const auto give_back = [&] {
            const std::scoped_lock lock(mutex_);
            slots_.splice(slots_.end(), taken);
        };
        try {
            take_slot(stream, taken);
            Slot& slot = taken.front();
            if (!slot.copied.mark().is_known_finished()) {
                slot.copied.wait();
            }
            copy(slot, index * piece, std::min(piece, bytes - (index * piece)));
        } catch (...) {
            give_back();
            throw;
        }
        give_back();
    });
}

void Staging::upload(Stream& stream, Address destination, std::span<const std::byte> source) {
    for_each_piece(
        stream, source.size(), upload_bytes_per_thread, [&](Slot& slot, std::size_t first, std::size_t bytes) {
            std::memcpy(slot.memory, source.data() + first, bytes);
            context_.check(context_.api().cuMemcpyHtoDAsync(destination + first, slot.memory, bytes, stream.handle()),
                           "upload an array");
            stream.count_work();
            slot.copied.record(stream);
        });
}

void Staging::download(Stream& stream, Address source, std::span<std::byte> destination) {
    for_each_piece(stream, destination.size(), smallest_piece, [&](Slot& slot, std::size_t first, std::size_t bytes) {
        context_.check(context_.api().cuMemcpyDtoHAsync(slot.memory, source + first, bytes, stream.handle()),
                       "download an array");
        stream.count_work();
        slot.copied.record(stream);
        slot.copied.wait();
        std::memcpy(destination.data() + first, slot.memory, bytes);
    });
}

}  // namespace heddle::cuda
